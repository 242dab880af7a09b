"""Ask for an image's scale, in whichever form the user knows it."""

import streamlit as st

from laidline.domain.geometry import StatedScaleChoice
from laidline.imaging.stated_scale import SCALE_RANGE_UM

UM_PER_PX = "µm a pixel"
FIELD_WIDTH = "Field width, mm"

_ANSWERS = {
    StatedScaleChoice.USE: "It is right: use it",
    StatedScaleChoice.IGNORE: "It is wrong: set it aside",
}


def scale_input(key: str, width_px: int | None, if_empty: str = "Not known") -> float | None:
    """Return the µm a pixel, once a number is given. `width_px` is the image's long side."""
    least, most = SCALE_RANGE_UM
    units = [UM_PER_PX, FIELD_WIDTH] if width_px else [UM_PER_PX]
    with st.container(horizontal=True, vertical_alignment="bottom", width="content"):
        value = st.number_input(
            "Scale",
            min_value=least,
            max_value=most,
            value=None,
            format="%g",
            key=f"{key}.value",
            placeholder=if_empty,
            width=170,
        )
        unit = st.selectbox(
            "Unit", units, key=f"{key}.unit", label_visibility="collapsed", width=160
        )
    if value and width_px and unit == FIELD_WIDTH:
        return 1000 * value / width_px
    return value


def stated_scale_choice(key: str) -> StatedScaleChoice:
    """Ask whether the scale that a file states is right, and return `ASK` until that is said."""
    answer = st.radio(
        "Is the scale that the file states right?",
        list(_ANSWERS),
        index=None,
        format_func=_ANSWERS.__getitem__,
        key=f"{key}.stated",
        horizontal=True,
    )
    return answer or StatedScaleChoice.ASK
