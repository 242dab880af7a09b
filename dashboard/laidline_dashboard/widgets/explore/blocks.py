"""The trail of heatmap blocks that the user has opened, as the address keeps it.

A step reads `row-column.count.method`, where several rows or columns read `first_last`. It names
the method under which the block was clicked, so the block keeps its papers under any other, and
the number of units that were then shown, so it lapses when a filter changes the rows.
"""

import re
from collections.abc import Callable

import numpy as np
import streamlit as st

from laidline.domain.arrays import Positions
from laidline.workflows.explore import bands
from laidline.workflows.explore.bands import Bands, Order
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.explore.scope import Scope

_ROWS = r"([0-9]{1,3}(?:_[0-9]{1,3})?)"
_STEP = re.compile(rf"{_ROWS}-{_ROWS}(?:\.([0-9]{{1,9}})\.(.+))?")


def _text_of(rows: range) -> str:
    return f"{rows[0]}_{rows[-1]}" if len(rows) > 1 else str(rows[0])


def _rows_in(text: str) -> range:
    ends = [int(end) for end in text.split("_")]
    return range(min(ends), max(ends) + 1)


def open_block(panel: Panel, rows: Bands, down: range, across: range) -> None:
    """Add a step to the trail."""
    count = sum(map(len, rows.members))
    step = f"{_text_of(down)}-{_text_of(across)}.{count}.{panel.method}"
    url.put("open", [*st.query_params.get_all("open"), step])


def close_all() -> None:
    """Return to the whole heatmap."""
    url.put("open", None)


def opened(
    scope: Scope, panel: Panel, order: Order, whole_of: Callable[[Panel], Positions]
) -> Positions | None:
    """Return the panel's units in the block that is open, or None if none is.

    `whole_of` gives the units of a panel's whole heatmap.
    """
    block: tuple[Panel, Positions] | None = None
    for text in st.query_params.get_all("open"):
        step = _STEP.fullmatch(text)
        if step is None:
            break
        row, column, count, method = step.groups()
        source = scope.panel(method) if method in scope.methods else panel
        if source is None:
            break
        units = bands.same_papers(*block, source) if block else whole_of(source)
        if len(units) < 2 or len(units) != int(count or len(units)):
            break
        members = bands.bands(source, units, order).members
        chosen = {*_rows_in(row), *_rows_in(column)}
        if max(chosen) >= len(members):
            break
        block = source, np.sort(np.concatenate([members[at] for at in chosen]))
    return bands.same_papers(*block, panel) if block else None
