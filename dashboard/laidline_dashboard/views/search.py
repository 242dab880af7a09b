"""Search: which paper is this, and does the likeness mean anything?"""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.capture import Capture
from laidline.domain.column_names import maker_field
from laidline.domain.finding import Finding, false_matches_expected
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.reports.results import result_rows
from laidline.workflows.context import Context
from laidline.workflows.identify import search
from laidline.workflows.measuring import captures
from laidline.workflows.measuring.spaces import Space
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import filters, pickers, selection, url
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import explained, plain
from laidline_dashboard.widgets.identify import (
    findings,
    queries,
    reporting,
    saving_uploads,
)

BY_SIZE, ANOTHER = "Tell from the image's size", "Another rig"


def _claim(listing: Listing) -> tuple[str, str]:
    date, maker = url.get("claimed_date"), url.get("claimed_maker")
    with st.popover(
        "Test a claim" + " (on)" * bool(date or maker), icon=":material/gavel:", key="claim"
    ):
        st.text_input(
            "Claimed date", placeholder="1935, c. 1935, 1930s", **url.bound("claimed_date", date)
        )
        field = maker_field(listing.collection.fields)
        makers = sorted({*(listing.column(field).labels[1:] if field else ()), maker} - {""})
        st.selectbox(
            "Claimed maker",
            makers,
            None,
            accept_new_options=True,
            **url.bound("claimed_maker", maker or None),
        )
    return date, maker


def _question(ctx: Context, listing: Listing) -> tuple[Question, str]:
    narrowing, claim = selection.narrowed(ctx, listing, filters.popover(listing)), _claim(listing)
    with st.popover("Options", icon=":material/tune:"):
        count = url.select(
            "Papers to show", "k", [6, 12, 24, 48], 6 if listing.collection.level else 12
        )
        as_it_is = url.switch(
            "Keep the image as it is", "no_turn", help="Else its quarter turns are tried too."
        )
        rigs = sorted({rig or captures.UNNAMED for rig, *_ in listing.rigs})
        rig = url.select(
            "Captured on",
            "rig",
            [BY_SIZE, *rigs, ANOTHER],
            help="A verdict holds only for a rig that was calibrated.",
        )
    return Question(
        filters=narrowing,
        count=count,
        turns=not as_it_is,
        claimed_date=claim[0],
        claimed_maker=claim[1],
    ), rig


def _actions(space: Space, sheet: Sequence[Capture], finding: Finding, key: int) -> None:
    for number, (query, shown) in enumerate(zip(sheet, finding.captures, strict=True)):
        movable = (
            query.sample is None
            and query.source is not None
            and max(query.width, query.height) > query.box.side
        )
        dirty = any(fault.name in ("marks", "picture content") for fault in shown.faults)
        if (
            movable
            and dirty
            and st.button("Use the cleanest window", f"clean.{key}.{number}")
            and query.source
        ):
            queries.adjust(query, centre=captures.cleanest_centre(query.source, query.box.side))
            st.rerun()
    if finding.better_views and st.button("Swap the views", f"swap.{key}"):
        for query, view in zip(sheet, finding.better_views, strict=True):
            queries.adjust(query, view=view)
        st.rerun()
    if (
        len(sheet) == 1
        and sheet[0].sample is None
        and (views := sorted(space.layout.known_views - {""}))
    ):
        own = sheet[0].view if sheet[0].view in views else None
        chosen = st.selectbox(
            "Its view",
            views,
            views.index(own) if own else None,
            key=f"view.{sheet[0].sha256}.{own}",
            placeholder="Not known",
        )
        if chosen != own:
            queries.adjust(sheet[0], view=chosen or "")
            st.rerun()


def show(ctx: Context) -> None:
    side, main = st.columns([1, 5.4], gap="medium")
    with side:
        listing = pickers.collection(ctx, "Reference papers")
        chosen = pickers.method(ctx, listing)
        st.caption(plain(chosen.about))
        question, rig = _question(ctx, listing)
    with main:
        found = queries.queries(ctx, listing) if listing.samples else []
        if rig != BY_SIZE:
            found = [captures.on_rig(listing, query, rig) for query in found]
        if (space := pickers.space(ctx, listing, chosen.name)) is None:
            return
        if not found:
            st.info(
                "Choose an image of a sheet in raking light. Several views of one sheet, named "
                "as in 17a_rr.tif and 17a_vr.tif, are searched together. An upload is not kept "
                "unless you save it."
            )
            return
        sheets = captures.by_sheet(found)
        with st.container():
            results = [search.finding_for(ctx, space, sheet, question) for sheet in sheets]
            if sum(result.verdict is not None for result in results) > 1:
                st.caption(false_matches_expected(results))
        for number, (sheet, result) in enumerate(zip(sheets, results, strict=True)):
            findings.show_finding(
                result,
                str(number),
                space.listing,
                folded=len(sheets) > 1,
                actions=partial(_actions, space, sheet, result, number),
            )
    with side, explained():
        reporting.report(ctx, results, sheets, question)
        download_csv("Results", "closest-papers", lambda: result_rows(results))
        if ctx.may(Role.EDITOR):
            saving_uploads.keep_uploads(ctx, listing)
            if listing.collection.level is None:
                pages.link(
                    "collections",
                    "Calibrate for verdicts",
                    c=listing.collection.name,
                    tab="Calibrate",
                )
