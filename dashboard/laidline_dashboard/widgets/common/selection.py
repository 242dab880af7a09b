"""The selection, which follows the user from page to page, and what can be done with it."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.domain.text import counted
from laidline.workflows.collections import deleting, edit, selections
from laidline.workflows.context import Context
from laidline_dashboard import pages, state
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import done, explained

ALL, SELECTED, SAVED = "all", "selected", "saved:"
KEYS_IN_ADDRESS = 400


def _from_address() -> None:
    """A fresh tab takes its selection from the address that it was opened with."""
    if "selection" not in st.session_state:
        parts = url.get("only.keys").split(".")
        state.select(int(part) for part in parts if part.isdecimal() and len(part) < 18)


def narrowed(ctx: Context, listing: Listing, filters: Filters, width: int | None = None) -> Filters:
    """Offer to show only the selection, or a saved one."""
    _from_address()
    named = {SAVED + n: keys for n, keys in selections.saved(ctx, listing.collection.name).items()}
    sets = {SELECTED: state.selection(), **named} if state.selection() else named
    if not sets:
        return filters
    labels = {ALL: "Everything", SELECTED: "The selection"} | {
        n: n.removeprefix(SAVED) for n in named
    }
    chosen = url.select(
        "Show", "only", [ALL, *sets], format_func=labels.get, width=width or "stretch"
    )
    keys = sorted(state.selection()) if chosen == SELECTED else []
    if url.get("only.keys") != (text := ".".join(map(str, keys)) * (len(keys) <= KEYS_IN_ADDRESS)):
        url.put("only.keys", text)
    return replace(filters, samples=sets.get(chosen))


def _changes(ctx: Context, listing: Listing, keys: Sequence[int]) -> None:
    name = listing.collection.name
    ids = [listing.samples[listing.position(key)].record for key in keys]
    with st.form("selection.form", border=False), explained():
        label = st.text_input("Tag or name")
        with st.container(horizontal=True):
            if st.form_submit_button("Add tag"):
                edit.tag(ctx, name, ids, label)
                done(f"Tagged {counted(len(set(ids)), 'record')}.")
            if st.form_submit_button("Remove tag"):
                edit.tag(ctx, name, ids, label, remove=True)
                done("The tag is removed.")
            if st.form_submit_button("Save selection"):
                selections.save(ctx, name, label, keys)
                done(f'Saved. "{label}" is under Show.')
    if st.button(f"Move {counted(len(keys), 'image')} to the bin", icon=":material/delete:"):
        with explained():
            deleting.delete(ctx, name, keys)
            state.select(state.selection() - set(keys))
            done("Moved to the bin. To undo it, see Collections.")


def menu(ctx: Context, listing: Listing, shown: Positions) -> None:
    """`shown` are the positions that the page now shows, after its filters."""
    _from_address()
    keys, name = sorted(filter(listing.has, state.selection())), listing.collection.name
    with st.popover(
        f"Selection ({len(keys):,})", icon=":material/check_box:", key="selection.menu"
    ):
        samples = shown[shown < len(listing.samples)]
        with st.container(horizontal=True):
            every = (listing.samples[at].key for at in samples)
            st.button(f"Select all {len(samples):,}", on_click=state.select, args=(every,))
            st.button(
                "Select none", on_click=state.select, args=((),), disabled=not state.selection()
            )
        if not keys:
            st.caption("Tick the corner of any thumbnail to select it.")
        if len(state.selection()) == 2:
            a, b = sorted(state.selection())
            pages.link("pair", "Open these two side by side", a=str(a), b=str(b))
        if keys and ctx.may(Role.EDITOR):
            _changes(ctx, listing, keys)
        saved = url.get("only").removeprefix(SAVED)
        if ctx.may(Role.EDITOR) and saved in selections.saved(ctx, name):
            st.button(
                "Forget this saved selection", on_click=selections.forget, args=(ctx, name, saved)
            )
