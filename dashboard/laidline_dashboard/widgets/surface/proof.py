"""What came of laying two captures over each other, with a blink, a wipe and a map to check it."""

import streamlit as st

from laidline.domain.same_sheet import MAP_CAPTION, PATTERN_CAUTION, Outcome, Overlay
from laidline.figures.overlay import proof_pictures
from laidline.figures.plates import bar_length_mm
from laidline_dashboard.widgets.common import charts
from laidline_dashboard.widgets.common.component import component
from laidline_dashboard.widgets.common.grid import inline

HEIGHT_PX = 400

_BOXES = {Outcome.SAME: st.success, Outcome.COPY: st.warning}


def show(overlay: Overlay, first_name: str, second_name: str, key: str) -> None:
    """Say what was found, and show its proof if it has one."""
    _BOXES.get(overlay.outcome, st.info)(f"**{overlay.headline}.** {overlay.explanation}")
    proof = overlay.proof
    if proof is None:
        return
    bar_mm = proof.width_mm and bar_length_mm(proof.width_mm / 2)
    data = {
        "pictures": [inline(each) for each in (proof.first, proof.second, proof.agreement)],
        "names": [first_name, second_name],
        "bar": bar_mm and proof.width_mm and [f"{bar_mm:g} mm", bar_mm / proof.width_mm],
        "map_caption": MAP_CAPTION,
        "height": HEIGHT_PX,
    }
    component("proof")(data=data, key=key)
    caution = PATTERN_CAUTION if overlay.outcome is Outcome.SAME else ""
    st.caption(f"{overlay.placement_text} Light and contrast are evened for display. {caution}")
    pictures = proof_pictures(proof, first_name, second_name)
    charts.plate_menu(lambda: pictures, "same-sheet", f"{key}.plate", label="Download the proof")
