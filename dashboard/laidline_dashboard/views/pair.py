"""Two papers side by side at equal magnification, with the reasons why they match or do not."""

import math
from dataclasses import dataclass, replace
from typing import TypeAlias

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.finding import distance_text
from laidline.domain.geometry import Box, Scale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.domain.surface import Segment, Surface
from laidline.errors import LaidlineError
from laidline.figures.plates import Picture
from laidline.imaging.display import thumbnail
from laidline.jobs import control
from laidline.workflows.context import Context
from laidline.workflows.explore import compare
from laidline.workflows.explore.compare import PairRanks
from laidline.workflows.measuring import captures, methods, panels, pictures, spaces, surfaces
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import jobs, url
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.pickers import collection_label
from laidline_dashboard.widgets.common.surfaces import marked_pictures, measures
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.common.viewer import viewer
from laidline_dashboard.widgets.teach import rating

Pair: TypeAlias = list[tuple[Listing, Sample]]

VIEWER_HEIGHT_PX = 350


@dataclass(frozen=True, kw_only=True)
class _Distances:
    """How the two stand under each method that is ready, the default first."""

    collections: list[str]
    by_method: dict[str, PairRanks]
    unmeasured: list[str]
    """The quick methods that are not ready."""


def _distances(ctx: Context, pair: Pair, by_record: bool) -> _Distances | None:
    """Return None for two collections that cannot be ranked together."""
    (first, _), (second, _) = pair
    names = list(dict.fromkeys([first.collection.name, second.collection.name]))
    if len(names) > 1 and not panels.fit_together(first.collection, second.collection):
        return None
    default = methods.choice(ctx, None, first.collection).name
    by_method = {}
    unmeasured = []
    for method in dict.fromkeys([default, *methods.choices(ctx)]):
        if all(spaces.is_ready(ctx, name, method, names[0], at_once=0) for name in names):
            panel = panels.panel(ctx, names, method, by_record)
            ranks = compare.pair_ranks(ctx, panel, [sample.key for _, sample in pair])
            if not math.isnan(ranks.distance):
                by_method[method] = ranks
        elif not methods.choice(ctx, method).slow:
            unmeasured.append(method)
    return _Distances(collections=names, by_method=by_method, unmeasured=unmeasured)


def _rank_text(rank: int | None, candidates: int) -> str:
    return "same record" if rank is None else f"{rank:,} of {candidates:,}"


def _standing(pair: Pair, ranks: PairRanks) -> str:
    """Return where a search for the first paper puts the second, in a sentence."""
    first, second = (plain(sample.record) for _, sample in pair)
    if ranks.rank_of_second is None:
        return f"Both images are of {first}. They lie {distance_text(ranks.distance)} apart."
    place = "first" if ranks.rank_of_second == 1 else f"in place {ranks.rank_of_second:,}"
    turned = f", turned {90 * ranks.turn}° anticlockwise," if ranks.turn else ""
    return f"A search for {first}{turned} lists {second} {place} of {ranks.candidates:,}."


def _show_distances(ctx: Context, distances: _Distances | None, over_views: bool) -> None:
    if distances is None:
        st.info(
            "These two collections cannot be ranked together: they differ in scale or window, or "
            "only one is simulated. Search one of them for this paper to get a distance."
        )
        return
    header = ["Method", "Distance", "Right, in a search for left", "Left, in a search for right"]
    rows = [
        [
            method,
            distance_text(ranks.distance),
            _rank_text(ranks.rank_of_second, ranks.candidates),
            _rank_text(ranks.rank_of_first, ranks.candidates),
        ]
        for method, ranks in distances.by_method.items()
    ]
    if rows:
        table(header, rows, max_rows=5)
        if over_views:
            st.caption("The distances are over all the views that the two share.")
    elif not distances.unmeasured:
        st.info("The two share no view, so they have no distance.")
    with st.container(horizontal=True):
        if rows:
            download_csv("Distances", "pair", lambda: [header, *rows])
        if distances.unmeasured and st.button("Measure with the other quick methods"):
            work = {"collections": distances.collections, "names": distances.unmeasured}
            control.start(ctx, "methods", "Measuring with more methods", work)
    jobs.show_jobs(ctx, "methods", done=False)


def _show_fields(pair: Pair) -> None:
    labels = {
        name: listing.label(name) for listing, _ in pair for name in listing.collection.fields
    }
    rows = []
    alike = []
    for name, label in labels.items():
        if any(listing.setting(name).hidden for listing, _ in pair):
            continue
        cells = [listing.records[sample.record].fields.get(name, "") for listing, sample in pair]
        if cells[0] != cells[1]:
            rows.append([label, *cells])
        elif cells[0]:
            alike.append(label)
    if rows:
        header = ["Fields that differ", *(sample.record for _, sample in pair)]
        table(header, rows, name="fields")
    if alike:
        st.caption(f"The same in the catalogue: {plain(', '.join(alike))}.")


def _marks_in_image(surface: Surface, window_px: int, box: Box) -> list[Segment]:
    """Return the strokes of a surface's ruling in the pixels of the image that it was cut from."""
    left, top, side = box.left, box.top, box.side
    return [
        (left + x1 * side, top + y1 * side, left + x2 * side, top + y2 * side)
        for x1, y1, x2, y2 in surface.ruling_marks(window_px)
    ]


def _show_surfaces(ctx: Context, pair: Pair, turn: int) -> list[list[Segment]]:
    """Show the two surfaces' measures, and return the strokes of their rulings."""
    (home, first), (references, second) = pair
    try:
        query = captures.capture_of_sample(ctx, references, home, first, Scale())
    except LaidlineError as error:
        st.info(f"The two cannot be measured at one scale. {plain(first.file)}: {plain(error)}")
        return []
    comparison = surfaces.compare(ctx, references, first.record, query.window, second, turn)
    if first.record == second.record:
        comparison = replace(comparison, first_name=first.file, second_name=second.file)

    def plate() -> list[Picture]:
        own = thumbnail(query.window, pictures.WINDOW_PX)
        theirs = pictures.window(ctx, references.collection.key, second.key)
        return marked_pictures(comparison, own, theirs)

    measures(comparison, "pair", pictures=plate)
    return [
        _marks_in_image(comparison.first, comparison.window_px, query.box),
        _marks_in_image(comparison.second, comparison.window_px, second.box),
    ]


def _in_shared_view(pair: Pair) -> Pair:
    """Return the two records in a view that they share, which the user chooses."""
    by_view = []
    for listing, sample in pair:
        own = {each.view: each for each in listing.samples_of[sample.record]}
        by_view.append(own | {sample.view: sample})
    shared = [view for view in by_view[0] if view in by_view[1]]
    if not shared:
        return pair
    asked = pair[0][1].view
    view = url.segments(
        "View",
        "view",
        shared,
        default=asked if asked in shared else None,
        label_visibility="collapsed",
        format_func=plain,
    )
    return [(listing, own[view]) for (listing, _), own in zip(pair, by_view, strict=True)]


def _show_names(pair: Pair) -> None:
    for column, (listing, sample) in zip(st.columns(2), pair, strict=True):
        collection = plain(collection_label(listing.collection))
        label = f"**{plain(sample.record)}** {plain(sample.view)} · {collection}"
        with column:
            pages.link("sample", label, c=listing.collection.name, s=str(sample.key))


def show(ctx: Context) -> None:
    """Draw the page for the two samples that the address names."""
    if not (url.get("a") and url.get("b")):
        st.info("Select two samples on any page, and open them from the Selection menu.")
        return
    pair = [ctx.locate(url.number(side)) for side in "ab"]
    (listing, first), (other, second) = pair
    is_one_collection = listing.collection.key == other.collection.key
    is_one_record = is_one_collection and first.record == second.record
    by_record = not is_one_record and not url.get("views")
    over_views = by_record and (listing.has_views or other.has_views)
    distances = _distances(ctx, pair, by_record)
    usual = next(iter(distances.by_method.values()), None) if distances else None

    left, right = st.columns([11, 9], gap="medium")
    with left:
        shown = _in_shared_view(pair) if over_views else pair
    with right:
        if usual:
            st.markdown(_standing(pair, usual))
        marks = _show_surfaces(ctx, shown, usual.turn if usual else 0)
    with left:
        _show_names(shown)
        viewer(ctx, shown, "pair", VIEWER_HEIGHT_PX, marks=marks)
        if distances is None and not (listing.window_mm and other.window_mm):
            st.caption("A scale is not known, so the two magnifications may differ.")
        _show_distances(ctx, distances, over_views)
        _show_fields(pair)
        with st.container(horizontal=True, vertical_alignment="center"):
            if ctx.may(Role.EDITOR) and is_one_collection and not is_one_record:
                with st.popover("How alike do you find them?"):
                    rating.rate_pair(ctx, listing, shown[0][1].file, shown[1][1].file)
            name = listing.collection.name
            pages.link("browse", f"Browse {plain(name)}", **pages.as_left("browse", name))
