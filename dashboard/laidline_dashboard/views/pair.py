"""Two papers side by side: why they match or do not, and whether they are the very same sheet."""

from dataclasses import replace

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.geometry import Box, Scale
from laidline.domain.listing import Listing
from laidline.domain.surface import Segment, Surface
from laidline.errors import LaidlineError, UnknownScaleError
from laidline.figures.plates import Picture
from laidline.imaging.display import thumbnail
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures, pictures, surfaces
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.pair_distances import (
    Pair,
    distances_of,
    sentence,
    show_distances,
)
from laidline_dashboard.widgets.common.pickers import collection_label
from laidline_dashboard.widgets.common.surfaces import marked_pictures, measures
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.common.viewer import viewer
from laidline_dashboard.widgets.surface import same_sheet
from laidline_dashboard.widgets.teach import answer_buttons

VIEWER_HEIGHT_PX = 350


def _show_fields(pair: Pair) -> None:
    labels = {
        name: listing.label(name) for listing, _ in pair for name in listing.collection.fields
    }
    rows = []
    alike = []
    for name, label in labels.items():
        if any(listing.setting(name).hidden for listing, _ in pair):
            continue
        cells = [
            listing.captions_of(listing.records[sample.record]).get(name, "")
            for listing, sample in pair
        ]
        if cells[0] != cells[1]:
            rows.append([label, *cells])
        elif cells[0]:
            alike.append(label)
    if rows:
        header = ["Catalogue", *(sample.record for _, sample in pair)]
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


def _show_surfaces(ctx: Context, pair: Pair, turn: int) -> list[list[Segment]] | None:
    """Show the measures and return the rulings' strokes, or say why not and return None."""
    (home, first), (references, second) = pair
    try:
        query = captures.capture_of_sample(ctx, references, home, first, Scale())
    except UnknownScaleError:
        st.info(
            "The two cannot be compared until both collections have a scale. "
            "Set it under Collections → Describe."
        )
        return None
    except LaidlineError as error:
        st.info(f"The two cannot be compared. {plain(error.cause)}")
        return None
    with st.spinner("Measuring the surfaces"):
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


def _have_one_magnification(one: Listing, other: Listing) -> bool:
    """Return whether the viewer can match the two: by their scales, or as images of one rig."""
    return bool(one.window_mm and other.window_mm) or one.collection.frame == other.collection.frame


def _show_names(pair: Pair) -> None:
    for column, (listing, sample) in zip(st.columns(2), pair, strict=True):
        collection = plain(collection_label(listing.collection))
        label = f"**{plain(sample.record)}** {plain(sample.view)} · {collection}"
        with column:
            pages.link("sample", label, c=listing.collection.name, s=str(sample.key))


def _show_likeness(ctx: Context, pair: Pair) -> None:
    (listing, first), (other, second) = pair
    is_one_collection = listing.collection.key == other.collection.key
    is_one_record = is_one_collection and first.record == second.record
    by_record = not is_one_record and not url.get("views")
    over_views = by_record and (listing.has_views or other.has_views)
    distances = distances_of(ctx, pair, by_record)
    usual = distances.ready[0].forward if distances.ready else None

    left, right = st.columns([11, 9], gap="medium")
    with left:
        shown = _in_shared_view(pair) if over_views else pair
    with right:
        if usual:
            st.markdown(sentence(pair, usual))
        keys = {side: str(sample.key) for side, (_, sample) in zip("ab", shown, strict=True)}
        pages.link("pair", "Are they the very same sheet?", q=same_sheet.SAME, **keys)
        marks = _show_surfaces(ctx, shown, usual.turn if usual else 0)
    with left:
        _show_names(shown)
        viewer(ctx, shown, "pair", VIEWER_HEIGHT_PX, marks=marks or ())
        if not _have_one_magnification(listing, other):
            st.caption("A scale is not known, so the two magnifications may differ.")
        elif over_views and usual:
            st.caption("The distances are over all the views that the two share.")
        if marks is not None:
            show_distances(ctx, pair, distances)
        _show_fields(pair)
        with st.container(horizontal=True, vertical_alignment="center"):
            if ctx.may(Role.EDITOR) and is_one_collection and not is_one_record:
                with st.popover("How alike do you find them?"):
                    answer_buttons.rate_pair(ctx, listing, shown[0][1].file, shown[1][1].file)
            name = listing.collection.name
            pages.link("browse", f"Browse {plain(name)}", **pages.as_left("browse", name))


def show(ctx: Context) -> None:
    """Draw the page for the two samples that the address names, or ask for two captures."""
    if url.get("a") and url.get("b") and url.get("q") != same_sheet.SAME:
        _show_likeness(ctx, [ctx.locate(url.number(side)) for side in "ab"])
        return
    url.put("q", same_sheet.SAME)  # or choosing a second stored capture would change the question
    same_sheet.of_any_two(ctx)
