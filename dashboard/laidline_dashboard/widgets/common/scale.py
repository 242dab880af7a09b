"""Ask for an image's scale, in whichever form the user knows it."""

import streamlit as st

UM_PER_PX, FIELD_WIDTH = "µm a pixel", "Field width, mm"


def scale_input(key: str, width_px: int | None) -> float | None:
    """µm a pixel, once a number is given. `width_px` is the long side of the image."""
    with st.container(horizontal=True, vertical_alignment="bottom", width="content"):
        units = [UM_PER_PX, FIELD_WIDTH] if width_px else [UM_PER_PX]
        value = st.number_input(
            "Scale",
            0.01,
            10_000.0,
            None,
            format="%g",
            key=f"{key}.value",
            placeholder="Not known",
            width=170,
        )
        unit = st.selectbox(
            "Unit", units, key=f"{key}.unit", label_visibility="collapsed", width=160
        )
    if value and width_px and unit == FIELD_WIDTH:
        return 1000 * value / width_px
    return value
