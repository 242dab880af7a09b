"""A table of text and numbers, with its download.

It is not `st.dataframe`, whose own download would let a cell run as a formula.
"""

from collections.abc import Sequence
from html import escape

import streamlit as st

from laidline_dashboard.widgets.common.downloads import download_csv

SHOWN_ROWS = 500
ROW_PX = 27


def _row(cells: Sequence[object], tag: str) -> str:
    inside = "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)
    return f"<tr>{inside}</tr>"


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    name: str | None = None,
    max_rows: int = 8,
) -> None:
    """Draw a table that scrolls past `max_rows`. With a `name`, a button downloads all of it."""
    lines = [_row(header, "th"), *(_row(row, "td") for row in rows[:SHOWN_ROWS])]
    if len(rows) > SHOWN_ROWS:
        lines.append(_row([f"…and {len(rows) - SHOWN_ROWS:,} more"], "td"))
    height_px = ROW_PX * (max_rows + 1.5)  # the header, and half a row to show that there are more
    content = f"<table>{''.join(lines)}</table>"
    st.html(f'<div class="table" style="max-height: {height_px}px">{content}</div>')
    if name:
        download_csv("CSV", name, lambda: [header, *rows], key=f"table.{name}")
