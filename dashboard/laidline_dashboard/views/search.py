"""Search: which paper is this, and does the likeness mean anything?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.capture import Capture
from laidline.domain.filters import Filters
from laidline.domain.finding import Finding, false_matches_expected
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.figures.plates import Picture
from laidline.reports.results import result_rows
from laidline.reports.sections.pictures import with_neighbours
from laidline.workflows.admin import first_steps
from laidline.workflows.context import Context
from laidline.workflows.identify import search
from laidline.workflows.identify.illustrations import illustrated
from laidline.workflows.identify.search import StoredRecord
from laidline.workflows.measuring import captures, measurements
from laidline.workflows.measuring.spaces import Space
from laidline_dashboard import pages
from laidline_dashboard.turns import in_turn
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.layout import controls_and_main
from laidline_dashboard.widgets.common.messages import explained, plain
from laidline_dashboard.widgets.identify import (
    findings,
    measurement_boxes,
    queries,
    query_sources,
    report_button,
    saving_uploads,
    subjects,
)
from laidline_dashboard.widgets.identify.query_actions import query_actions
from laidline_dashboard.widgets.identify.query_sources import Choice
from laidline_dashboard.widgets.identify.search_options import SearchOptions, search_options
from laidline_dashboard.widgets.identify.why import why


@dataclass(frozen=True, kw_only=True)
class _Result:
    """One finding, with what it was made from."""

    finding: Finding
    listing: Listing
    sheet: Sequence[Capture] = ()
    space: Space | None = None


def _with_measurements(question: Question, first: Listing, choice: Choice) -> Question:
    """Draw the boxes for measurements. The question holds only what is not in a print's record."""
    of_example = search.shared_values(first, choice.measured)
    recorded = measurements.stored_values(first, *choice.record) if choice.record else of_example
    return replace(question, measured=of_example | measurement_boxes.boxes(first, recorded))


def _sheets(listing: Listing, choice: Choice, rig: str | None) -> list[list[Capture]]:
    found = queries.cut(listing, choice.sources)
    if rig is not None:
        found = [captures.on_rig(listing, query, rig) for query in found]
    return [found] if choice.one_sheet and found else captures.by_sheet(found)


def _results_in(
    ctx: Context, listing: Listing, choice: Choice, options: SearchOptions, question: Question
) -> list[_Result]:
    """Search one collection: by the images if both sides have some, else by measurements."""
    if choice.sources and listing.samples:
        sheets = _sheets(listing, choice, options.rig)
        if (space := pickers.space(ctx, listing, options.method)) is None:
            return []
        return [
            _Result(
                finding=in_turn(search.finding_for, ctx, space, sheet, question),
                listing=space.listing,
                sheet=sheet,
                space=space,
            )
            for sheet in sheets
        ]
    recorded = measurements.stored_values(listing, *choice.record) if choice.record else {}
    if any((recorded | dict(question.measured)).values()):
        finding = search.finding_by_measurements(listing, question, choice.record)
        return [_Result(finding=finding, listing=listing)]
    if listing.samples:
        pickers.space(ctx, listing, options.method)  # measure it while an image is being chosen
    return []


def _results(
    ctx: Context, choice: Choice, options: SearchOptions, asked: Question
) -> list[_Result]:
    first, *others = options.references
    results = _results_in(ctx, first, choice, options, asked)
    for listing in others:
        shared = search.shared_values(listing, asked.measured)
        question = replace(asked, filters=Filters(), measured=shared)
        with explained():
            results += _results_in(ctx, listing, choice, options, question)
    return results


def _what_to_do(ctx: Context, listing: Listing) -> None:
    has_measurements = bool(measurements.measured(listing).names)
    if url.get("source") == query_sources.SAMPLE:
        st.info("Choose one above, to search with what is stored of it.")
    elif listing.samples:
        grid.get_ready()
        also = " Or type what you measured." if has_measurements else ""
        st.info(
            f"Choose an image of a sheet in raking light.{also} Several views of one sheet, named "
            "as in 17a_rr.tif and 17a_vr.tif, are searched together. An upload is not stored "
            "unless you keep it as a print."
        )
    elif has_measurements:
        st.info("These references have no images. Type what you measured on the print above.")
    else:
        pickers.invite_to_add(ctx, f"{plain(listing.collection.name)} has no images yet.")


def _pictures(ctx: Context, finding: Finding) -> list[Picture]:
    (with_pictures,) = illustrated(ctx, [finding])
    return list(with_neighbours(with_pictures))


def _show(ctx: Context, results: Sequence[_Result], *, name_collections: bool) -> None:
    found = [result.finding for result in results]
    with st.container():
        if sum(finding.verdict is not None for finding in found) > 1:
            st.caption(false_matches_expected(found))
    for number, result in enumerate(results):
        key = str(number)
        if name_collections:
            st.markdown(f"**In {plain(result.listing.collection.name)}**")
        actions = None
        explanation = None
        figure = None
        if result.space:
            figure = partial(_pictures, ctx, result.finding)
            actions = partial(query_actions, result.space, result.sheet, result.finding, key)
            explanation = partial(why, ctx, result.listing, result.sheet, result.finding, key)
        findings.show_finding(
            result.finding,
            key,
            result.listing,
            folded=len(results) > 1,
            actions=actions,
            explanation=explanation,
            pictures=figure,
        )


def _keep(
    ctx: Context, results: Sequence[_Result], question: Question, stored: StoredRecord | None
) -> None:
    found = [result.finding for result in results]
    subject = report_button.report(
        ctx, found, [result.sheet for result in results], question, stored
    )
    download_csv("Results", "closest-papers", lambda: result_rows(found))
    first = results[0].listing
    if stored and stored[0].collection.of_prints:
        pages.link("print", "The print's file", **pages.to_print(stored[0].collection, stored[1]))
    elif ctx.may(Role.EDITOR) and not stored and url.get("source") != query_sources.EXAMPLE:
        sheets = [result.sheet for result in results if result.listing is first]
        saving_uploads.keep(ctx, first, sheets, question, subject)
    first_steps.note(ctx, first_steps.Step.SEARCH, results[0].listing.collection)


def show(ctx: Context) -> None:
    """Draw the page."""
    side, main = controls_and_main()
    with side:
        options = search_options(ctx)
    first = options.references[0]
    with main:
        choice = query_sources.choose(ctx, options.references)
        subjects.follow(choice)
        question = _with_measurements(options.question, first, choice)
        results = []
        with st.container(), explained():  # a mistyped value is explained just under its box
            results = _results(ctx, choice, options, question)
            if not results and not (choice.sources and first.samples):
                _what_to_do(ctx, first)
        _show(ctx, results, name_collections=len(options.references) > 1)
    if results:
        with side, explained():
            _keep(ctx, results, question, choice.record)
