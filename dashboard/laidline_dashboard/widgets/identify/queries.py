"""Turn the chosen images into windows for one collection, asking about their scale if need be."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.capture import Capture
from laidline.domain.geometry import Scale, StatedScaleChoice
from laidline.domain.listing import Listing
from laidline.errors import ImageError, ScaleConflictError, UnknownScaleError
from laidline.imaging.display import thumbnail
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures
from laidline.workflows.measuring.vectors import frame_of
from laidline_dashboard import pages, remedies, state
from laidline_dashboard.turns import in_turn
from laidline_dashboard.widgets.common import grid
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.scale import scale_input, stated_scale_choice
from laidline_dashboard.widgets.identify import query_sources
from laidline_dashboard.widgets.identify.query_sources import EXAMPLE, SAMPLE, UPLOAD, Source

__all__ = [
    "EXAMPLE",
    "SAMPLE",
    "adjust",
    "cut",
    "give_scale",
    "given_scale",
    "queries",
    "query_card",
    "uploaded",
]


def _answers() -> dict[tuple[int, str], Scale]:
    """Return what the user has said of each image's scale, by collection and source."""
    answers: dict[tuple[int, str], Scale] = st.session_state.setdefault("scales", {})
    return answers


def given_scale(listing: Listing, source_id: str) -> Scale:
    """Return what the user has said about an image's scale, for searching this collection."""
    return _answers().get((listing.collection.key, source_id), Scale())


def adjust(query: Capture, **changes: object) -> None:
    """Remember another `view` or `centre` for this image."""
    st.session_state.setdefault("adjusted", {}).setdefault(query.sha256, {}).update(changes)


def _answer(listing: Listing, sources: Sequence[Source], scale: Scale) -> None:
    _answers().update({(listing.collection.key, source.id): scale for source in sources})
    st.rerun()


def give_scale(listing: Listing, query: Capture, scale: Scale) -> None:
    """Cut an image again at the scale that the user has now given, and draw the page afresh."""
    for (source_id, *_), capture in st.session_state["captures"][listing.collection.key].items():
        if capture.sha256 == query.sha256:
            _answers()[listing.collection.key, source_id] = scale
    st.rerun()


def _ask_about_scale(listing: Listing, waiting: Sequence[Source]) -> None:
    frame = frame_of(listing)
    name = listing.collection.name
    key = f"query.scale.{listing.collection.key}"
    names = ", ".join(source.name for source in waiting)
    with st.container(border=True):
        st.markdown(
            f"**{plain(names)}**: not the size of the images in {plain(name)} "
            f"({frame.width}×{frame.height}). Texture can only be compared at equal scale. Was it "
            "captured at the same magnification?"
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if st.button("Yes, the same scale", f"{key}.same", type="primary"):
                _answer(listing, waiting, Scale(same=True))
            if frame.um_per_px is not None:
                um_per_px = scale_input(key, None)
                if um_per_px and st.button("Use this scale", f"{key}.use"):
                    _answer(listing, waiting, Scale(um_per_px))
            elif state.context().may(Role.EDITOR):
                st.caption("If not, the references need a scale first. Your upload is kept.")
                pages.link("collections", "Set their scale", c=name, tab="Settings")
            else:
                st.caption("If not, ask an editor to set the references' scale.")


def _ask_who_is_right(listing: Listing, source: Source, error: ScaleConflictError) -> None:
    key = f"query.stated.{listing.collection.key}.{source.id}"
    given = given_scale(listing, source.id)
    with st.container(border=True):
        st.markdown(f"**{plain(source.name)}**: {plain(error.cause)}")
        choice = stated_scale_choice(key)
    if choice is not StatedScaleChoice.ASK:
        _answer(listing, [source], replace(given, stated=choice))


def _as_adjusted(listing: Listing, source: Source, scale: Scale) -> Capture:
    query = in_turn(source.cut, listing, scale)
    changes = st.session_state.get("adjusted", {}).get(query.sha256, {})
    if query.source is not None and query.sample is None and "centre" in changes:
        centre = changes["centre"]
        query = in_turn(captures.capture, listing, query.name, query.source, scale, centre)
    return replace(query, view=changes.get("view", query.view))


def cut(listing: Listing, sources: Sequence[Source]) -> list[Capture]:
    """Return each image's window for searching a collection, and show why any has none.

    An image is decoded once. Its window stays in this tab alone, and only while it is asked for.
    """
    by_collection = st.session_state.setdefault("captures", {})
    earlier = by_collection.get(listing.collection.key, {})
    adjustments = repr(st.session_state.get("adjusted"))
    found = {}
    waiting = []
    for source in sources:
        scale = given_scale(listing, source.id)
        asked = (source.id, listing.collection.frame, frozenset(listing.rigs), scale, adjustments)
        try:
            found[asked] = earlier.get(asked) or _as_adjusted(listing, source, scale)
        except ScaleConflictError as error:
            _ask_who_is_right(listing, source, error)
        except UnknownScaleError:
            waiting.append(source)
        except ImageError as error:
            _answers().pop((listing.collection.key, source.id), None)
            message = remedies.message(error.about(source.name))
            st.error(plain(message), icon=":material/broken_image:")
    if not sources:
        by_collection.clear()
    by_collection[listing.collection.key] = found
    if waiting:
        _ask_about_scale(listing, waiting)
    return list(found.values())


def uploaded(listing: Listing, label: str | None = None) -> list[Capture]:
    """Draw the box for uploads, and return their windows."""
    return cut(listing, query_sources.from_uploads(label))


def queries(
    ctx: Context, listing: Listing, first: str = UPLOAD, *, stored_examples: bool = False
) -> list[Capture]:
    """Draw the choice of a query, and return its windows."""
    choice = query_sources.choose(ctx, [listing], first, stored_examples=stored_examples)
    return cut(listing, choice.sources)


def query_card(listing: Listing, query: Capture) -> grid.Card:
    """Return the card that shows a query's window, with a scale bar if the scale is known."""
    picture = grid.inline(thumbnail(query.window))
    return grid.Card(image=picture, title=query.name, width_mm=listing.window_mm)
