"""A collection's history, and the undoing of an import."""

from contextlib import suppress

import streamlit as st

from laidline.domain.listing import Listing
from laidline.errors import NotAllowedError
from laidline.jobs import control
from laidline.workflows.collections import import_undo, manage
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.common.table import table

IMPORTS_WITHOUT_SCROLLING = 5


def _when(time: str) -> str:
    return time[:16].replace("T", " ")


def _undo(ctx: Context, name: str, key: int, job: str) -> None:
    sentence = import_undo.undo(ctx, name, key)
    with suppress(NotAllowedError):  # it had no job, or that is gone or is someone else's
        control.dismiss(ctx, job)
    done(sentence)


def _imports(ctx: Context, name: str) -> None:
    st.markdown("**Imports**")
    imports = import_undo.undoable(ctx, name)
    if not imports:
        st.caption("No import can be undone. The next one will be listed here.")
    refusal = st.container()
    is_long = len(imports) > IMPORTS_WITHOUT_SCROLLING
    with st.container(height=440 if is_long else "content", border=False):
        for each in imports:
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                facts = plain(f"{each.who}, {_when(each.time)} UTC")
                st.markdown(f"{plain(each.label)}  \n:gray[{facts}]", width="stretch")
                with st.popover("Undo", key=f"undo.ask.{each.key}"):
                    st.markdown(
                        "What it added goes to the bin, and what it changed goes back. "
                        "Edits made by hand since then are kept."
                    )
                    is_pressed = st.button("Undo this import", f"undo.{each.key}", type="primary")
            if is_pressed:
                with refusal, explained():
                    _undo(ctx, name, each.key, each.job)


def show(ctx: Context, listing: Listing) -> None:
    """Show the imports that can be undone, beside the latest changes of every kind."""
    name = listing.collection.name
    left, right = st.columns([1, 1.7], gap="medium")
    with left:
        _imports(ctx, name)
    with right:
        st.markdown("**All changes**")
        rows = [
            (_when(entry.time), entry.who, entry.record, entry.what)
            for entry in manage.changes(ctx, name)
        ]
        table(["When (UTC)", "Who", "Record", "What"], rows, "history", max_rows=14)
