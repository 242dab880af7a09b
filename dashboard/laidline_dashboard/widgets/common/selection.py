"""The selection, which follows the user from page to page, and what can be done with it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.arrays import Positions
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.domain.text import counted
from laidline.workflows.collections import deletion, edit, saved_groups, selections
from laidline.workflows.context import Context
from laidline_dashboard import pages, state
from laidline_dashboard.remedies import TO_RESTORE
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import done, explained, plain

ALL = "all"
SELECTED = "selected"
SAVED = "saved:"
"""In the address, this stands before the name of a saved selection."""
GROUP = "group:"
"""And this before the number of a saved group."""
KEYS_IN_ADDRESS = 400

ByCollection = Mapping[str, Sequence[Sample]]


def _take_from_address() -> None:
    """Give a fresh tab the selection in the address that it was opened with."""
    if "selection" not in st.session_state:
        parts = url.get("only.keys").split(".")
        state.select(int(part) for part in parts if url.is_number(part))


def _put_in_address(keys: frozenset[int]) -> None:
    text = ".".join(map(str, sorted(keys))) if len(keys) <= KEYS_IN_ADDRESS else ""
    if url.get("only.keys") != text:
        url.put("only.keys", text)


def narrowed(ctx: Context, listing: Listing, filters: Filters, width: int | None = None) -> Filters:
    """Offer to show only a selection or a saved group, and return the filters with that choice."""
    _take_from_address()
    labels = {ALL: "Everything"}
    samples = {}
    if state.selection():
        labels[SELECTED] = "The selection"
        samples[SELECTED] = state.selection()
    for name, keys in selections.saved(ctx, listing.collection.name).items():
        labels[SAVED + name] = name
        samples[SAVED + name] = keys
    for group in saved_groups.groups(ctx, listing):
        if len(group.members) > 1 or group.given_name:
            option = f"{GROUP}{group.number}"
            labels[option] = f"{group.name} ({len(group.members):,})"
            samples[option] = frozenset(s.key for id in group.ids for s in listing.samples_of[id])
    if not samples:
        return filters
    chosen = url.select(
        "Show", "only", list(labels), format_func=labels.get, width=width or "stretch"
    )
    _put_in_address(state.selection() if chosen == SELECTED else frozenset())
    return replace(filters, samples=samples.get(chosen))


def _selected_samples(ctx: Context) -> ByCollection:
    """Return the selected samples, by the name of their collection."""
    keys = sorted(state.selection())
    found = {}
    for collection in ctx.collections() if keys else ():
        listing = ctx.listing(collection.name)
        samples = [listing.samples[listing.position(key)] for key in keys if listing.has(key)]
        if samples:
            found[collection.name] = samples
    return found


def _tag(ctx: Context, selected: ByCollection, label: str, *, remove: bool) -> None:
    records = 0
    for collection, samples in selected.items():
        ids = list(dict.fromkeys(sample.record for sample in samples))
        edit.tag(ctx, collection, ids, label, remove=remove)
        records += len(ids)
    done("The tag is removed." if remove else f"Tagged {counted(records, 'record')}.")


def _tag_or_save(ctx: Context, selected: ByCollection) -> None:
    with st.form("selection.form", border=False), explained():
        label = st.text_input("Tag or name")
        with st.container(horizontal=True):
            adds = st.form_submit_button("Add tag")
            removes = st.form_submit_button("Remove tag")
            saves = st.form_submit_button("Save selection")
        if adds or removes:
            _tag(ctx, selected, label, remove=removes)
        if saves:
            selections.save(ctx, next(iter(selected)), label, state.selection())
            done(f'Saved. "{label}" is under Show.')


def _bin_buttons(ctx: Context, listing: Listing, selected: ByCollection) -> None:
    """Offer the bin for each collection on its own, since not all of them need be on the screen."""
    for collection, samples in selected.items():
        what = counted(len(samples), "image")
        if list(selected) != [listing.collection.name]:
            what += f" of {plain(collection)}"
        if st.button(f"Move {what} to the bin", icon=":material/delete:"):
            keys = [sample.key for sample in samples]
            with explained():
                deletion.delete(ctx, collection, keys)
                state.select(state.selection() - set(keys))
                done(f"Moved to the bin. {TO_RESTORE}")


def _forget_button(ctx: Context, collection: str) -> None:
    shown = url.get("only")
    name = shown.removeprefix(SAVED)
    is_saved = shown.startswith(SAVED) and name in selections.saved(ctx, collection)
    if is_saved and st.button("Forget this saved selection"):
        selections.forget(ctx, collection, name)
        done(f'"{name}" is forgotten. Its images stay.')


def menu(ctx: Context, listing: Listing, shown: Positions, also: Sequence[int] = ()) -> None:
    """Draw the selection's menu.

    `shown` are the positions in `listing` that the page shows after its filters, and `also` are
    the keys of the samples that it shows of other collections.
    """
    _take_from_address()
    selected = _selected_samples(ctx)
    keys = [sample.key for samples in selected.values() for sample in samples]
    pictured = shown[shown < len(listing.samples)]

    def select_all() -> None:
        state.select([*(listing.samples[at].key for at in pictured), *also])

    label = f"Selection ({len(keys):,})"
    with st.popover(label, icon=":material/check_box:", key="selection.menu"):
        with st.container(horizontal=True):
            st.button(f"Select all {len(pictured) + len(also):,}", on_click=select_all)
            st.button("Select none", on_click=state.select, args=((),), disabled=not keys)
        if not keys:
            st.caption("Tick the corner of any thumbnail to select it.")
        elif list(selected) != [listing.collection.name]:
            counts = [f"{len(samples):,} in {name}" for name, samples in selected.items()]
            st.markdown(plain(f"Selected: {', '.join(counts)}."))
        if len(keys) == 2:
            pages.link("pair", "Open these two side by side", a=str(keys[0]), b=str(keys[1]))
        if ctx.may(Role.EDITOR):
            if keys:
                _tag_or_save(ctx, selected)
                _bin_buttons(ctx, listing, selected)
            _forget_button(ctx, listing.collection.name)
