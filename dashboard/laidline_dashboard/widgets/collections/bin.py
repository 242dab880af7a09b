"""The bin: restore what was deleted, or delete it for good."""

import streamlit as st

from laidline.domain.actors import Role
from laidline.workflows.collections import deletion
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import done, explained, plain

PAGE_SIZE = 100


def show(ctx: Context) -> None:
    """List the bin's entries, newest first, each with its button."""
    entries = deletion.binned(ctx)
    if not entries:
        st.info("The bin is empty. Whatever you delete waits here until the owner empties it.")
        return
    shown = url.number("shown", PAGE_SIZE)
    for entry in entries[:shown]:
        with st.container(border=True), explained():
            with st.container(horizontal=True, vertical_alignment="center"):
                when = entry.time[:16].replace("T", " ")
                st.markdown(plain(f"{entry.label} · {entry.who}, {when} UTC"), width="stretch")
                is_pressed = st.button("Restore", f"restore.{entry.key}")
            if is_pressed:
                deletion.restore(ctx, entry.key)
                done("Restored.")
    if len(entries) > shown:
        st.button("Show older ones", on_click=url.put, args=("shown", shown + PAGE_SIZE))
    if ctx.may(Role.OWNER):
        with st.popover("Empty the bin"):
            if st.button("Delete all of it for good", type="primary"):
                deletion.empty_bin(ctx)
                done("The bin is empty.")
