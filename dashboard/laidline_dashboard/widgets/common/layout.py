"""The two parts of a page: its controls, and its answer."""

import streamlit as st

from laidline_dashboard.streamlit_private import Container


def controls_and_main(times_as_wide: float = 5.2) -> tuple[Container, Container]:
    """Return a narrow column and a wide one. On a phone, `page.css` packs the first into rows."""
    side, main = st.columns([1, times_as_wide], gap="medium")
    return side.container(key="controls"), main
