"""Download buttons. A file is made only when it is asked for."""

import re
from collections.abc import Callable

import streamlit as st

from laidline.tables.write import Rows, csv_bytes


def download(label: str, name: str, make: Callable[[], bytes], key: str | None = None) -> None:
    safe_name = re.sub(r"[^\w.-]+", "-", name).strip(".-")
    st.download_button(
        label, make, safe_name, key=key, on_click="ignore", icon=":material/download:"
    )


def download_csv(label: str, name: str, rows: Callable[[], Rows], key: str | None = None) -> None:
    download(label, f"{name}.csv", lambda: csv_bytes(rows()), key)
