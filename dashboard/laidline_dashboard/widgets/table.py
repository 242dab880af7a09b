"""A table of text and numbers, with its download."""

from collections.abc import Sequence

import pyarrow as pa
import streamlit as st

from laidline.tables.text import unused
from laidline_dashboard.widgets.downloads import download_csv

SHOWN_ROWS = 2000
ROW_PX = 30


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    name: str | None = None,
    max_rows: int = 8,
) -> None:
    """With a `name`, a button downloads all of it."""
    columns: dict[str, list[object]] = {}
    for place, title in enumerate(header):
        columns[unused(title, columns)] = [row[place] for row in rows[:SHOWN_ROWS]]
    height = ROW_PX * min(max(len(rows), 1), max_rows) + 38
    st.dataframe(
        pa.table(columns), hide_index=True, height=height, row_height=ROW_PX, placeholder=""
    )
    if name:
        download_csv("CSV", name, lambda: [header, *rows], key=f"table.{name}")
