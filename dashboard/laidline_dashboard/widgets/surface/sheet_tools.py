"""A sheet with its lines drawn on it, and the tools that mark an area, a scale and chain lines."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from laidline.domain.lines import Lines, Markings
from laidline.domain.surface import Segment
from laidline.workflows.measuring import lines
from laidline_dashboard.widgets.common.component import component
from laidline_dashboard.widgets.common.grid import inline
from laidline_dashboard.widgets.common.scale import scale_input
from laidline_dashboard.widgets.surface.sources import Chosen

HEIGHT_PX = 500
RULER = "ruler"

_TOOLS = {
    "look": "Look",
    "chains": "Correct chain lines",
    "area": "Mark an area",
    RULER: "Set the scale",
}


def tool(chosen: Chosen, *, has_scale: bool) -> str:
    """Draw the choice of a tool. Without a scale, nothing else can be done first."""
    picked: str = st.segmented_control(
        "Tool",
        list(_TOOLS) if has_scale else [RULER],
        default="look" if has_scale else RULER,
        format_func=_TOOLS.__getitem__,
        required=True,
        key=f"lines.tool.{chosen.id}.{has_scale}",
        wrap=True,
        label_visibility="collapsed",
    )
    return picked


def _ruler_key(chosen: Chosen) -> str:
    return f"lines.ruler.{chosen.id}"


def given_scale(chosen: Chosen) -> float | None:
    """Ask for the scale, by the length that was marked on the ruler or as a number."""
    marked: Segment | None = st.session_state.get(_ruler_key(chosen))
    if marked is None:
        return scale_input(f"lines.scale.{chosen.id}", max(chosen.whole.size_px))
    length_mm = st.number_input(
        "The marked length, in mm", 0.001, value=None, format="%g", key=f"lines.mm.{chosen.id}"
    )
    return lines.scale_by_ruler(marked, length_mm) if length_mm else None


def _segment(places: list[float]) -> Segment:
    x1, y1, x2, y2 = map(float, places)
    return x1, y1, x2, y2


def sheet(
    chosen: Chosen,
    found: Lines | None,
    markings: Markings,
    picked: str,
    change: Callable[[Markings], None],
) -> None:
    """Draw the sheet. `change` is called with the new markings when the user makes some."""
    width, height = chosen.whole.size_px
    data = {
        "picture": inline(chosen.whole.picture()),
        "width": width,
        "height": height,
        "height_px": HEIGHT_PX,
        "tool": picked,
        "laid": found.laid_strokes if found else [],
        "chains": found.chain_lines if found else [],
        "new_chain": found and found.chain_line_like(width, height),
        "area": markings.area,
        "ruler": st.session_state.get(_ruler_key(chosen)) if picked == RULER else None,
    }

    def on_marked() -> None:
        match st.session_state["lines.sheet"].get("marked"):
            case {"what": "ruler", "places": places}:
                st.session_state[_ruler_key(chosen)] = _segment(places)
            case {"what": "area", "places": places}:
                change(replace(markings, area=_segment(places)))
            case {"what": "chains", "places": places}:
                change(replace(markings, chain_lines=[_segment(line) for line in places]))

    component("lines")(data=data, key="lines.sheet", on_marked_change=on_marked)
