"""A sample's image, with the tools that move its window and set its scale."""

import math
from collections.abc import Sequence

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.workflows.collections import reframe
from laidline.workflows.context import Context
from laidline.workflows.measuring import areas, captures
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.common.scale import scale_input
from laidline_dashboard.widgets.common.viewer import viewer

LOOK = "Look"
MOVE = "Move the window"
MEASURE = "Set the scale"
_HINTS = {
    LOOK: "",
    MOVE: "Click where its centre should be.",
    MEASURE: "Click both ends of a known length, or type the scale below.",
}
_CLICKS = {LOOK: 0, MOVE: 1, MEASURE: 2}
HEIGHT_PX = 440


def _tool(ctx: Context, listing: Listing, sample: Sample) -> str:
    came_without_image = sample.linked and not sample.source
    if not ctx.may(Role.EDITOR) or came_without_image:
        return LOOK
    with st.container(horizontal=True, vertical_alignment="center"):
        tool = st.segmented_control(
            "Tool", list(_HINTS), default=LOOK, required=True, label_visibility="collapsed"
        )
        st.caption(_HINTS[tool])
        is_pressed = tool == MOVE and st.button("Find the cleanest", type="tertiary")
    if is_pressed:
        with explained():
            reframe.move_window(ctx, listing.collection.name, sample.key, None)
            done("The window is in the cleanest place.")
    return tool


def _given_scale(sample: Sample, marked_px: float | None) -> float | None:
    """Return the µm a pixel that the user gives, by a marked length or as a number."""
    if not marked_px:
        return scale_input(f"sample.scale.{sample.key}", max(sample.width, sample.height))
    label = f"The {marked_px:.0f} pixels marked are, in mm"
    length_mm = st.number_input(label, 0.001, value=None, format="%g", width=230)
    return 1000 * length_mm / marked_px if length_mm else None


def _set_scale(
    ctx: Context, listing: Listing, sample: Sample, points: Sequence[tuple[float, float]]
) -> None:
    key = f"marked.{sample.key}"
    if points:
        st.session_state[key] = math.dist(*points)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        um_per_px = _given_scale(sample, st.session_state.get(key))
        is_unlike_the_rest = sample.um_per_px is not None
        for_all = st.button("Set for the collection", disabled=not um_per_px or is_unlike_the_rest)
        for_one = st.button("For this image only", disabled=not um_per_px or not listing.window_mm)
    if not um_per_px or not (for_all or for_one):
        return
    if for_all:
        reframe.set_frame(ctx, listing.collection.name, um_per_px, wait_s=3)
    else:
        reframe.set_sample_scale(ctx, listing.collection.name, sample.key, um_per_px)
    st.session_state.pop(key, None)
    done(f"The scale is {um_per_px:.4g} µm a pixel.")


def _facts(listing: Listing, sample: Sample) -> str:
    facts = [sample.file, f"{sample.width}×{sample.height}"]
    um_per_px = listing.um_per_px(sample)
    source = listing.collection.scale_source
    if um_per_px is None:
        facts.append("scale not known")
    elif source and sample.um_per_px is None:
        facts.append(f"{um_per_px:.4g} µm a pixel, from the collection's {source}")
    else:
        facts.append(f"{um_per_px:.4g} µm a pixel")
    if sample.rig:
        facts.append(f"rig: {sample.rig}")
    facts.append("contrast stretched for display")
    return " · ".join(facts)


def _area(ctx: Context, listing: Listing, sample: Sample) -> None:
    opened = st.expander("What a search compares of it", key="area", on_change="rerun")
    if not opened.open:
        return
    if used := areas.of_stored(ctx, listing, sample):
        opened.image(used.picture)
        opened.caption(used.sentence)
    else:
        opened.caption("Its whole frame, as the lab that passed it on measured it.")


def show(ctx: Context, listing: Listing, sample: Sample) -> None:
    """Draw the image in its viewer, with what is known and what is doubtful about its capture."""
    tool = _tool(ctx, listing, sample)
    points = viewer(ctx, [(listing, sample)], "viewer", HEIGHT_PX, _CLICKS[tool])
    with explained():
        if tool == MEASURE:
            _set_scale(ctx, listing, sample, points)
        elif points:
            reframe.move_window(ctx, listing.collection.name, sample.key, points[0])
            done("The window is moved.")
    for fault in captures.faults_of_stored(ctx, listing, [sample])[0]:
        st.warning(plain(fault.text))
    st.caption(plain(_facts(listing, sample)))
    if sample.area:
        _area(ctx, listing, sample)
