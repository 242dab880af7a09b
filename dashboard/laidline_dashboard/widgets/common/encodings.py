"""Ask for the encoding of a text file, where it is not Unicode."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from laidline.errors import Remedy, TableError
from laidline.tables.formats.encodings import USUAL, Doubt
from laidline_dashboard.widgets.common.messages import plain

T = TypeVar("T")


def _box(key: str) -> None:
    st.selectbox(
        "Encoding",
        USUAL,
        None,
        lambda name: f"{USUAL[name]} ({name})",
        key,
        placeholder="Choose another",
        width=340,
    )


def read_asking(
    read: Callable[[str | None], T], doubt_of: Callable[[T], Doubt | None], key: str
) -> tuple[T, str | None]:
    """Return what `read` gives in the encoding that the user has chosen, if any, and its name."""
    key = f"encoding.{key}"
    chosen: str | None = st.session_state.get(key)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    try:
        result = read(chosen)
    except TableError as error:
        if chosen or error.remedy is Remedy.NAME_ENCODING:
            with row:
                _box(key)
        raise
    doubt = doubt_of(result)
    with row:
        if chosen or doubt:
            _box(key)
        if doubt:
            st.markdown(plain(doubt.sentence), width="stretch")
    return result, chosen
