"""Collections: bring papers in, set them up, take them out."""

from collections.abc import Callable

import streamlit as st

from laidline.domain.listing import Listing
from laidline.workflows.collections import manage
from laidline.workflows.context import Context
from laidline_dashboard import pages
from laidline_dashboard.widgets.admin import packs
from laidline_dashboard.widgets.collections import (
    bin,
    exporting,
    field_settings,
    history,
    importing,
    rig_check,
    settings,
    view_check,
)
from laidline_dashboard.widgets.common import jobs, pickers, url
from laidline_dashboard.widgets.common.messages import explained
from laidline_dashboard.widgets.identify import calibrating

ADD = "Add"
SETTINGS = "Settings"
BIN = "Bin"
SECTIONS: dict[str, Callable[[Context, Listing], None]] = {
    ADD: importing.add_to,
    SETTINGS: settings.show,
    "Fields": field_settings.show,
    "Check the rig": rig_check.show,
    "Calibrate": calibrating.calibrate,
    "Check views": view_check.check_views,
    "Export": exporting.show,
    "Pass on": lambda ctx, listing: packs.pack_form(ctx, listing.collection.name),
    "History": history.show,
}
"""Each section that is about one collection. The bin is about them all."""


def _choose_collection(ctx: Context, section: str) -> Listing:
    importing.note_the_picker()
    with st.container(width=190, gap="xxsmall"):  # a credit goes under the picker
        listing = pickers.collection(ctx, width=190)
    name = listing.collection.name
    if section == ADD and ctx.actor.collections is None:
        st.button("New collection", icon=":material/add:", on_click=url.put, args=("new", 1))
    pages.link("browse", "Browse it", c=name)
    pages.link("search", "Search it", **pages.to_search(listing.collection))
    return listing


def _name_new_collection(ctx: Context, *, is_first: bool) -> str:
    suggestion = manage.FIRST_NAME if is_first else ""
    name = st.text_input("Name of the new collection", suggestion, width=220, live=True)
    is_free = bool(name.strip()) and ctx.find(name) is None
    if st.button("Make it empty", disabled=not is_free, type="tertiary"):
        with explained():
            url.put("c", manage.create(ctx, name).name)
            url.put("new", None)
            st.rerun()
    if not is_first:
        st.button("Cancel", on_click=url.put, args=("new", None), type="tertiary")
    return name


def show(ctx: Context) -> None:
    """Draw the row of sections, and the one that is chosen."""
    is_first = all(collection.simulated for collection in ctx.collections())
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        section = url.segments("Section", "tab", [*SECTIONS, BIN], label_visibility="collapsed")
    if section == BIN:
        with explained():
            bin.show(ctx)
    elif section == ADD and (url.get("new") or is_first):
        with bar:
            name = _name_new_collection(ctx, is_first=is_first)
        importing.add_to_new(ctx, name)
    else:
        with bar:
            listing = _choose_collection(ctx, section)
        name = listing.collection.name
        if section == SETTINGS:
            jobs.show_jobs(ctx, "frame", collection=name)
        if section != ADD:
            jobs.show_jobs(ctx, "add", done=False, collection=name)
        with explained():
            SECTIONS[section](ctx, listing)
