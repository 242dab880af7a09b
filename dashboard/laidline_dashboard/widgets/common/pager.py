"""Split a long list into pages. The page's number lives in the address."""

import math
from collections.abc import Sequence
from typing import TypeVar

import streamlit as st

from laidline_dashboard.widgets.common import url

T = TypeVar("T")


def _place(length: int, size: int) -> tuple[int, int]:
    count = max(math.ceil(length / size), 1)
    return min(max(url.number("page", 1), 1), count), count


def current(items: Sequence[T], size: int) -> Sequence[T]:
    """Return the items of the page that is open."""
    number, _ = _place(len(items), size)
    return items[(number - 1) * size : number * size]


def turner(length: int, size: int) -> None:
    """Draw the numbers of the pages, if there are several. `assets/paging.js` knows its key."""
    number, count = _place(length, size)
    if count > 1:
        with st.container(horizontal_alignment="center", key="paging"):
            st.pagination(count, **url.bound("page", number))
