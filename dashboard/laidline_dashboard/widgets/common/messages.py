"""Show users' text as text. Nearly every label in Streamlit is read as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from laidline.errors import LaidlineError
from laidline_dashboard import remedies


def plain(text: object) -> str:
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Links, emoji and arrows are found after escapes are undone; a word joiner hides them.
    return re.sub(
        r"(\\[:@]|www|\\-(?=\\[->])|\\[<>](?=\\[-=]))(?=\S)", "\\1\u2060", escaped, flags=re.I
    )


@contextmanager
def explained() -> Iterator[None]:
    """Show an expected failure in place, and carry on below."""
    try:
        yield
    except LaidlineError as error:
        st.error(plain(remedies.message(error)), icon=":material/error:")


def done(text: str) -> None:
    """Draw the page afresh, and confirm what was done."""
    st.toast(plain(text), icon=":material/check:")
    st.rerun()
