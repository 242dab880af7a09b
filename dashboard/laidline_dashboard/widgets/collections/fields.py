"""A record's fields, with a form to change them and their history."""

from html import escape

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.listing import Item, Listing
from laidline.domain.record_dates import reading_of, years_in
from laidline.domain.records import Record
from laidline.domain.text import find
from laidline.errors import ConflictError, LaidlineError
from laidline.workflows.collections import edit, manage
from laidline.workflows.context import Context
from laidline_dashboard import state
from laidline_dashboard.widgets.common.messages import done, explained, plain

_BASE = "edit.base"
"""The record as someone else left it, once the user has been told of their change."""
HISTORY_LINES = 50


def _shown_fields(listing: Listing) -> list[str]:
    visible = set(listing.visible_fields)
    return [name for name in listing.collection.fields if name in visible]


def _typed_cells(listing: Listing, opened: Record) -> dict[str, str] | None:
    """Draw the form, and once it is sent, return the cells that differ from the record."""
    cells = {}
    with st.form("edit", border=False):
        with st.grid(2):
            for name in _shown_fields(listing):
                value = opened.fields.get(name, "")
                box = st.text_area if "\n" in value else st.text_input
                key = f"edit.{listing.collection.key}.{opened.key}.{opened.revision}.{name}"
                typed = box(plain(listing.label(name)), value, key=key) or ""
                if typed != value:
                    cells[name] = typed
            new_name = st.text_input("New field").strip()
            new_value = st.text_input("Its value").strip()
        if not st.form_submit_button("Save", type="primary"):
            return None
    if new_name and not new_value:
        raise LaidlineError(f'Nothing was saved. Give "{new_name}" a value, or clear its name.')
    if new_value and not new_name:
        raise LaidlineError("Nothing was saved. Give the new field a name.")
    existing = find(new_name, opened.fields)
    if existing:
        raise LaidlineError(f'Nothing was saved. This record already has a field "{existing}".')
    return {**cells, new_name: new_value} if new_name else cells


def _what_others_changed(listing: Listing, base: Record, now: Record) -> str:
    changes = [
        f'{listing.label(name)} is now "{now.fields.get(name, "")}"'
        for name in _shown_fields(listing)
        if now.fields.get(name) != base.fields.get(name)
    ]
    return f"{'; '.join(changes)}. " if changes else ""


@st.dialog("Edit fields", width="medium")
def _edit(collection_key: int, opened: Record) -> None:
    """`opened` is the record as it was when the form opened, so that a clash is noticed."""
    with explained():
        ctx = state.context()
        listing = ctx.listing(manage.with_key(ctx, collection_key).name)
        cells = _typed_cells(listing, opened)
        if cells is None:
            return
        base = st.session_state.get(_BASE) or opened
        try:
            is_changed = edit.edit(ctx, listing.collection.name, base, cells)
        except ConflictError as error:
            now = listing.by_key.get(opened.key)
            if now is None:
                raise ConflictError(f'"{opened.id}" has been deleted.') from error
            st.session_state[_BASE] = now
            theirs = _what_others_changed(listing, base, now)
            raise ConflictError(
                f"{error} {theirs}Save again to apply your changes over theirs."
            ) from error
        done("Saved." if is_changed else "Nothing was changed.")


def _remarks(listing: Listing, record: Record, name: str) -> list[str]:
    """Return the small words after a value: its unit, how a date is read, and who wrote it."""
    collection = listing.collection
    value = record.fields[name]
    remarks = []
    unit = listing.setting(name).unit
    if unit and not value.endswith(unit):
        remarks.append(unit)
    columns = listing.shown_columns
    if name == next((part for part in columns.of_the_date if part in record.fields), None):
        years = reading_of(record.fields, columns)
        if years != value:
            is_read = years_in(record.fields, columns) is not None
            remarks.append(f"(read as {years})" if is_read else f"({years})")
    if name in collection.computed:
        remarks.append("(computed)")
    elif name in record.edited:
        remarks.append("(edited)")
    return remarks


def _line(label: str, value: str, remark: str) -> str:
    return f"<dt>{escape(label)}</dt><dd>{escape(value)} <small>{escape(remark)}</small></dd>"


def _lines(listing: Listing, item: Item) -> list[str]:
    record = item.record
    lines = []
    for name in listing.visible_fields:
        if name in record.fields:
            remark = " ".join(_remarks(listing, record, name))
            lines.append(_line(listing.label(name), record.fields[name], remark))
        elif name in listing.scores and listing.cell(item, name):
            remark = listing.setting(name).unit or "(from the image)"
            lines.append(_line(listing.label(name), listing.cell(item, name), remark))
    return lines


def record_fields(ctx: Context, listing: Listing, item: Item) -> None:
    """Show a record's visible fields under their labels, with its form and its history."""
    lines = _lines(listing, item)
    if lines:
        st.html(f'<dl class="fields">{"".join(lines)}</dl>')
    elif ctx.may(Role.EDITOR):
        st.caption("No fields yet. Add a catalogue under Collections → Add, or type them here.")
    with st.container(horizontal=True):
        if ctx.may(Role.EDITOR) and st.button(
            "Edit fields", icon=":material/edit:", type="tertiary"
        ):
            st.session_state[_BASE] = None
            _edit(listing.collection.key, item.record)
        changes = manage.changes(ctx, listing.collection.name, item.record.id, HISTORY_LINES)
        if changes:
            with st.popover("History", icon=":material/history:", type="tertiary"):
                for entry in changes:
                    st.text(f"{entry.time[:16].replace('T', ' ')} UTC · {entry.who} · {entry.what}")
