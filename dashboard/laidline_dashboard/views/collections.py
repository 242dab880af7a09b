"""Collections: add papers, describe them, check them, and pass them on or take them back."""

from collections.abc import Callable

import streamlit as st

from laidline.domain.listing import Listing
from laidline.workflows.collections import manage
from laidline.workflows.context import Context
from laidline_dashboard import pages
from laidline_dashboard.widgets.admin import packs
from laidline_dashboard.widgets.collections import (
    bin,
    downloads,
    field_settings,
    history,
    import_form,
    rig_check,
    settings,
    view_check,
)
from laidline_dashboard.widgets.common import jobs, pickers, url
from laidline_dashboard.widgets.common.messages import explained
from laidline_dashboard.widgets.identify import calibration_panel

ADD = "Add"
BIN = "Bin"
PASS_ON = "Pass on"
JOBS = {
    ADD: {ADD: ADD},
    "Describe": {"Settings": "The collection", "Fields": "Its fields"},
    "Check": {
        "Check the rig": "The rig",
        "Calibrate": "Verdicts and twins",
        "Check views": "Swapped views",
    },
    "Pass on or take back": {PASS_ON: PASS_ON, "History": "History and undo", BIN: BIN},
}
"""Each job's parts: the name of each in the address, and its label."""
_PICKER_PX = 220


def _pass_on(ctx: Context, listing: Listing) -> None:
    left, right = st.columns([1.7, 1], gap="large")
    with left:
        st.subheader("To another lab")
        packs.pack_form(ctx, listing.collection.name)
    with right:
        st.subheader("As a spreadsheet")
        downloads.show(ctx, listing)


_PARTS: dict[str, Callable[[Context, Listing], None]] = {
    ADD: import_form.add_to,
    "Settings": settings.show,
    "Fields": field_settings.show,
    "Check the rig": rig_check.show,
    "Calibrate": calibration_panel.calibrate,
    "Check views": view_check.check_views,
    PASS_ON: _pass_on,
    "History": history.show,
}
"""What draws each part that is about one collection. The bin is about them all."""


def _choose_collection(ctx: Context, part: str) -> Listing:
    import_form.note_the_picker()
    with st.container(width=_PICKER_PX, gap="xxsmall"):  # a credit goes under the picker
        listing = pickers.collection(ctx, width=_PICKER_PX, label_visibility="collapsed")
    if part == ADD:
        if ctx.actor.collections is None:
            st.button("New collection", icon=":material/add:", on_click=url.put, args=("new", 1))
        pages.link("browse", "Browse it", c=listing.collection.name)
        pages.link("search", "Search it", **pages.to_search(listing.collection))
    return listing


def _name_new_collection(ctx: Context, *, is_first: bool) -> str:
    suggestion = manage.FIRST_NAME if is_first else ""
    label = "Name of the new collection"
    st.markdown(label)
    name = st.text_input(
        label, suggestion, width=_PICKER_PX, live=True, label_visibility="collapsed"
    )
    is_free = bool(name.strip()) and ctx.find(name) is None
    if st.button("Make it empty", disabled=not is_free, type="tertiary"):
        with explained():
            url.put("c", manage.create(ctx, name).name)
            url.put("new", None)
            st.rerun()
    if not is_first:
        st.button("Cancel", on_click=url.put, args=("new", None), type="tertiary")
    return name


def _job(ctx: Context, parts: dict[str, str]) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    which = bar.container(horizontal=True, vertical_alignment="center", width="content")
    part = ADD
    if len(parts) > 1:
        with bar:
            part = url.segments(
                "Part", "tab", list(parts), format_func=parts.get, label_visibility="collapsed"
            )
    is_first = all(collection.simulated for collection in ctx.collections())
    if part == BIN:
        which.selectbox(
            BIN, ["All collections"], disabled=True, label_visibility="collapsed", width=_PICKER_PX
        )
        bin.show(ctx)
    elif part == ADD and (url.get("new") or is_first):
        with which:
            name = _name_new_collection(ctx, is_first=is_first)
        import_form.add_to_new(ctx, name)
    else:
        with which:
            listing = _choose_collection(ctx, part)
        if part != ADD:
            jobs.show_jobs(ctx, "add", done=False, collection=listing.collection.name)
        _PARTS[part](ctx, listing)


def _open_first_part() -> None:
    url.put("tab", next(iter(JOBS[st.session_state["job"]])))


def show(ctx: Context) -> None:
    """Draw the row of jobs, and the one part that is open. The address holds only the part."""
    if url.get("tab") == "Export":  # it is now on one screen with the pack
        url.put("tab", PASS_ON)
    job = next((job for job, parts in JOBS.items() if url.get("tab") in parts), ADD)
    st.session_state["job"] = job
    tabs = st.tabs(list(JOBS), key="job", on_change=_open_first_part)
    with tabs[list(JOBS).index(job)]:
        _job(ctx, JOBS[job])
