"""Navigation. Every run of the dashboard starts here."""

from collections import defaultdict
from pathlib import Path

import streamlit as st

from laidline.jobs import control
from laidline_dashboard import hosting, pages, state
from laidline_dashboard.widgets.common.messages import explained

ASSETS = Path(__file__).with_name("assets")


def main() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"))
    st.html(ASSETS / "page.css")
    with explained():
        ctx, sections = state.context(), defaultdict(list)
        for name, entry in pages.PAGES.items():
            sections[entry.section or ""].append(pages.page(name, listed=ctx.may(entry.role)))
        current = st.navigation(sections, position="top")
        st.set_page_config(page_title=f"{current.title} · Laidline")
        control.note_use(ctx)
        try:
            current.run()
        finally:
            hosting.first_page_drawn.set()
