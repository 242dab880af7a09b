"""The two parts of a page: its controls, and its answer."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def controls_and_main(times_as_wide: float = 5.2) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Return a narrow column and a wide one. On a phone, `page.css` packs the first into rows."""
    side, main = st.columns([1, times_as_wide], gap="medium")
    return side.container(key="controls"), main
