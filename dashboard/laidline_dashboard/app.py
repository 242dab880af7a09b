"""The menu. Every run of the dashboard starts here."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from laidline.domain.actors import OWNER
from laidline.errors import LaidlineError, Remedy
from laidline.jobs import pace
from laidline.workflows.admin import replacement
from laidline.workflows.context import Context
from laidline_dashboard import pages, server_settings, state
from laidline_dashboard.pages import PAGES, Section
from laidline_dashboard.widgets.admin import devices, restore_form
from laidline_dashboard.widgets.common import signing_in
from laidline_dashboard.widgets.common.messages import explained, plain

ASSETS = Path(__file__).with_name("assets")


def _menu(ctx: Context) -> dict[str, list[st.Page]]:
    """Return every page by its section. A sitting is listed by the first step that one may open."""
    sections: dict[str, list[st.Page]] = {section.value: [] for section in Section}
    for name, entry in PAGES.items():
        section = entry.section or Section.TOP
        sections[section].append(pages.page(name, listed=name in pages.steps(ctx, name)[:1]))
    return sections


def _style_of_open_section(ctx: Context, name: str) -> str:
    """Return the CSS that marks the section that holds a page. Streamlit marks only the page."""
    section = PAGES[name].section
    listed = [entry.section for entry in PAGES.values() if ctx.may(entry.role)]
    drop_downs = [each for each in Section if each is not Section.TOP and each in listed]
    if section not in drop_downs:
        return ""
    place = listed.count(Section.TOP) + drop_downs.index(section) + 1
    button = f'.rc-overflow-item:nth-child({place}) [data-testid="stTopNavSection"]'
    return f"{button} {{ background: var(--current-page); font-weight: 600; }}"


def _run_scripts() -> None:
    """Start what works unseen in the browser: its history, its typing, the watch on its link."""
    names = ("history.js", "typing.js", "paging.js")
    script = "\n".join((ASSETS / name).read_text("utf-8") for name in names)
    with st.container(key="scripts"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
        signing_in.attend()


@contextmanager
def _offering_to_restore() -> Iterator[None]:
    """Let the owner restore a workspace that no page can open. Unshared, only the owner gets in."""
    try:
        yield
    except LaidlineError as error:
        if error.remedy is not Remedy.RESTORE_BACKUP or server_settings.is_sharing():
            raise
        st.error(plain(error.cause), icon=":material/error:")
        restore_form.show(replacement.root_in_use(), OWNER, None)


def main() -> None:
    """Draw the menu and the page that the address names."""
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"))
    st.html(ASSETS / "page.css")
    _run_scripts()
    with explained(), _offering_to_restore():
        ctx = state.context()
        current = st.navigation(_menu(ctx), position="top")
        st.set_page_config(page_title=f"{current.title} · Laidline")
        style = _style_of_open_section(ctx, current.url_path or "home")
        if style:
            st.html(f"<style>{style}</style>")
        try:
            with pace.someone_waiting(ctx.workspace.files):
                current.run()
            devices.tell_of_failure()
        finally:
            server_settings.first_page_drawn.set()
