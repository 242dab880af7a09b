"""The buttons under a query that mend it: another window, scale or view."""

from collections.abc import Sequence

import streamlit as st

from laidline.domain.capture import Capture
from laidline.domain.finding import Finding, QueryImage
from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.workflows.measuring import captures
from laidline.workflows.measuring.spaces import Space
from laidline.workflows.measuring.vectors import frame_of
from laidline_dashboard.widgets.common.scale import scale_input
from laidline_dashboard.widgets.identify import queries

_MENDED_BY_MOVING = ("marks", "picture content")


def _offer_cleanest_window(query: Capture, shown: QueryImage, key: str) -> None:
    has_room = max(query.width, query.height) > query.box.side
    is_dirty = any(fault.name in _MENDED_BY_MOVING for fault in shown.faults)
    if query.sample or query.source is None or not (has_room and is_dirty):
        return
    if st.button("Use the cleanest window", f"clean.{key}"):
        queries.adjust(query, centre=captures.cleanest_centre(query.source, query.box.side))
        st.rerun()


def _offer_views(space: Space, query: Capture, key: str) -> None:
    views = sorted(space.layout.known_views - {""})
    if not views or query.sample:
        return
    own = query.view if query.view in views else None
    chosen = st.selectbox(
        "Its view",
        views,
        views.index(own) if own else None,
        key=f"view.{key}.{query.sha256}.{own}",
        placeholder="Not known",
    )
    if chosen != own:
        queries.adjust(query, view=chosen or "")
        st.rerun()


def _offer_scale(listing: Listing, query: Capture, key: str) -> None:
    with st.popover("Give its scale"):
        if frame_of(listing).um_per_px is None:
            st.markdown("The references need a scale first, under Collections → Describe.")
            return
        um_per_px = scale_input(f"own.scale.{key}", max(query.width, query.height))
        if um_per_px and st.button("Search at this scale", f"rescale.{key}"):
            queries.give_scale(listing, query, Scale(um_per_px))


def query_actions(space: Space, sheet: Sequence[Capture], finding: Finding, key: str) -> None:
    """Draw whichever buttons could improve this search."""
    for number, (query, shown) in enumerate(zip(sheet, finding.captures, strict=True)):
        _offer_cleanest_window(query, shown, f"{key}.{number}")
        if finding.magnification and query.sample is None:
            _offer_scale(space.listing, query, f"{key}.{number}")
    if finding.better_views and st.button("Swap the views", f"swap.{key}"):
        for query, view in zip(sheet, finding.better_views, strict=True):
            queries.adjust(query, view=view)
        st.rerun()
    if len(sheet) == 1:
        _offer_views(space, sheet[0], key)
