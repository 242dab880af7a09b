"""A table of text and numbers, with its download.

Not `st.dataframe`, whose own download would let a cell run as a formula.
"""

from collections.abc import Sequence
from html import escape

import streamlit as st

from laidline_dashboard.widgets.common.downloads import download_csv

SHOWN_ROWS = 500
ROW_PX = 27


def _row(cells: Sequence[object], tag: str) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    name: str | None = None,
    max_rows: int = 8,
) -> None:
    """With a `name`, a button downloads all of it."""
    body = "".join(_row(row, "td") for row in rows[:SHOWN_ROWS])
    if len(rows) > SHOWN_ROWS:
        body += _row([f"…and {len(rows) - SHOWN_ROWS:,} more"], "td")
    height = ROW_PX * (max_rows + 1.5)
    st.html(
        '<div class="table" style="max-height: '
        f'{height}px"><table>{_row(header, "th")}{body}</table></div>'
    )
    if name:
        download_csv("CSV", name, lambda: [header, *rows], key=f"table.{name}")
