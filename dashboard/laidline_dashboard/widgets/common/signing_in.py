"""What a page does about the link with which it was opened."""

from pathlib import Path

import streamlit as st

from laidline_dashboard import server_settings
from laidline_dashboard.access import STILL_OWNER_PARAMETER

_SCRIPT = Path(__file__).parents[2] / "assets" / "revoked.js"


def attend() -> None:
    """Watch for the link's being revoked, and tell an owner who opened a colleague's link."""
    if not server_settings.is_sharing():
        return
    st.html(f"<script>{_SCRIPT.read_text('utf-8')}</script>", unsafe_allow_javascript=True)
    if STILL_OWNER_PARAMETER in st.query_params:
        del st.query_params[STILL_OWNER_PARAMETER]
        st.toast(
            "That link works, and you are still the owner here. To see what your colleague "
            "sees, open it in a private window.",
            duration="long",
        )
