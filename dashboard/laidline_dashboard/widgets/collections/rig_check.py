"""Check the rig: several captures of one sheet, and one sentence on what to change."""

from collections.abc import Sequence

import streamlit as st

from laidline.analysis.rig_aspects import Reading
from laidline.domain.capture import Capture
from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.figures import repeatability
from laidline.workflows.admin import first_steps
from laidline.workflows.context import Context
from laidline.workflows.identify import rig_check
from laidline.workflows.identify.rig_check import LEAST_CAPTURES, MOST_CAPTURES, RigCheck
from laidline.workflows.measuring.spaces import Space
from laidline_dashboard.widgets.common import charts, grid, pickers, url
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.identify import queries, rig_uploads, second_rig

REGISTER = "Register a second rig"
_STATES = {True: "✓\N{NBSP}Good", False: "✗\N{NBSP}Change", None: "Unknown"}
_READING_HEADER = ("Capture", "Evenness", "Fine detail", "Tone", "Clipped", "Light axis", "Scale")


def _checked(ctx: Context, space: Space, sheet: Sequence[Capture]) -> RigCheck:
    """Return the check, which stays in this tab until its captures or the collection change."""
    collection = space.listing.collection
    captures = [(capture.name, capture.sha256, capture.box) for capture in sheet]
    asked = (collection.key, collection.revision, space.choice.name, captures)
    if st.session_state.get("rig.asked") != asked:
        with st.spinner("Checking the captures"):
            st.session_state["rig.check"] = rig_check.check(ctx, space, sheet)
        st.session_state["rig.asked"] = asked
    result: RigCheck = st.session_state["rig.check"]
    return result


def _cells(reading: Reading) -> list[str]:
    shares = (reading.evenness, reading.detail, reading.tone, reading.clipped)
    axis = "" if reading.light_degrees is None else f"{round(reading.light_degrees)}°"
    return [reading.name, *(f"{s:.0%}" for s in shares), axis, f"×{reading.magnification:.2f}"]


def _result(listing: Listing, sheet: Sequence[Capture], result: RigCheck) -> None:
    if result.to_change:
        st.warning(plain(result.sentence), icon=":material/build:")
    else:
        st.success(plain(result.sentence), icon=":material/check_circle:")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        rows = [[each.name, _STATES[each.is_good], each.seen] for each in result.aspects]
        table(["Checked", "Result", "What was seen"], rows, "rig-check", max_rows=14)
    with right:
        figure = repeatability.spread(result.between_captures, result.to_papers)
        charts.chart(
            figure,
            "rig-spread",
            lambda: repeatability.numbers(result.between_captures, result.to_papers),
        )
    cards = [queries.query_card(listing, capture) for capture in sheet]
    grid.grid(cards, "rig.captures", columns=6, selectable=False)
    with st.expander("Each capture"):
        table(_READING_HEADER, [_cells(reading) for reading in result.readings], "rig-captures")


def _check(ctx: Context, space: Space) -> None:
    listing = space.listing
    label = (
        f"{LEAST_CAPTURES} or more captures of one sheet. Lift it between them, and lay it the "
        "same way with another place under the lens."
    )
    sheet, _ = rig_uploads.captures(listing, label, "rig.sheet", MOST_CAPTURES)
    if not sheet:
        st.caption("Nothing that you upload here is kept. A sheet with a clear texture tells most.")
    elif len(sheet) < LEAST_CAPTURES:
        st.info(f"Add {counted(LEAST_CAPTURES - len(sheet), 'more capture')} of the same sheet.")
    else:
        _result(listing, sheet, _checked(ctx, space, sheet))
        first_steps.note(ctx, first_steps.Step.RIG, listing.collection)


def show(ctx: Context, listing: Listing) -> None:
    """Draw the part of the Collections page that checks and registers rigs."""
    space = pickers.space(ctx, listing)
    if space is None:
        return
    if url.get("rig_task") == REGISTER:
        second_rig.show(ctx, listing)
        st.button("Back to checking a rig", on_click=url.put, args=("rig_task", None))
    else:
        _check(ctx, space)
        st.button(REGISTER, on_click=url.put, args=("rig_task", REGISTER))
