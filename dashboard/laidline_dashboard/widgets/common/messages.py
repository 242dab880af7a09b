"""Show users' text as text. Nearly every label in Streamlit is read as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from laidline.domain.examination import local_time
from laidline.errors import LaidlineError
from laidline_dashboard import remedies

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and arrows after escapes are undone. These are how they begin.
_STARTS_OF_MARKUP = re.compile(
    r"""(
        \\[:@]              # http://…, :smile:, name@host
        | www
        | \\-(?=\\[->])     # -- and ->
        | \\[<>](?=\\[-=])  # <-, <= and >=
    )(?=\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Return Markdown that shows the text on one line, just as it is."""
    one_line = " ".join(str(text).split())
    escaped = _PUNCTUATION.sub(r"\\\g<0>", one_line)
    return _STARTS_OF_MARKUP.sub(rf"\1{_WORD_JOINER}", escaped)


def by_line(who: str, time: str) -> str:
    """Return Markdown that says who did something, and when."""
    return f":small[:gray[{plain(who)}, {local_time(time):%d %b %Y at %H:%M}]]"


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
