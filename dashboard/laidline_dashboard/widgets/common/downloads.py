"""Download buttons. A file is made only when it is asked for."""

import base64
import re
import secrets
from collections.abc import Callable

import streamlit as st

from laidline.tables.write import Rows, csv_bytes
from laidline_dashboard.widgets.common.component import component

_ANY_BYTES = "application/octet-stream"
"""So that a browser never runs or shows a file, whatever its name."""


def _file_name(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name).strip(".-")


def download(label: str, name: str, make: Callable[[], bytes], key: str | None = None) -> None:
    """Show a button that downloads what `make` gives, as the page stood when it was drawn."""
    st.download_button(
        label,
        make,
        _file_name(name),
        mime=_ANY_BYTES,
        key=key,
        on_click="ignore",
        icon=":material/download:",
    )


def download_csv(label: str, name: str, rows: Callable[[], Rows], key: str | None = None) -> None:
    """Show a button that downloads a table as `name.csv`."""
    download(label, f"{name}.csv", lambda: csv_bytes(rows()), key)


def hand_over(name: str, content: bytes) -> None:
    """Make the browser download a file now.

    This follows an ordinary button where the file depends on what was typed beside it: a download
    button asks for its file before the server has heard the last of the typing.
    """
    file = {
        "id": secrets.token_hex(8),
        "name": _file_name(name),
        "base64": base64.b64encode(content).decode(),
    }
    component("handover")(data=file, height=0)
