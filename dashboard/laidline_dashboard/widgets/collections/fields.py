"""A record's fields, with a form to change them and their history."""

from html import escape

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.listing import Item, Listing
from laidline.domain.records import Record
from laidline.domain.years import Years
from laidline.errors import ConflictError
from laidline.workflows.collections import edit, manage
from laidline.workflows.context import Context
from laidline_dashboard import state
from laidline_dashboard.widgets.common.messages import done, explained, plain


def _span(years: Years | None) -> str:
    if years is None or years.first == years.last:
        return ""
    return f" (taken as {years.first or '…'}–{years.last or '…'})"


@st.dialog("Edit fields", width="medium")
def _edit(collection: str, opened: Record) -> None:
    """`opened` is the record as it was when the form opened, so that a clash is noticed."""
    with explained():
        ctx = state.context()
        base = st.session_state.get("edit.base") or opened
        with st.form("edit", border=False):
            names, cells = ctx.collection(collection).fields, {}
            with st.grid(2):
                for name in names:
                    value = opened.fields.get(name, "")
                    box = st.text_area if "\n" in value else st.text_input
                    cells[name] = (
                        box(plain(name), value, key=f"edit.{opened.revision}.{name}") or ""
                    )
                new_name, new_value = st.text_input("New field"), st.text_input("Its value")
            if not st.form_submit_button("Save", type="primary"):
                return
        changed = {n: value for n, value in cells.items() if value != opened.fields.get(n, "")}
        try:
            edit.edit(ctx, collection, base, changed | ({new_name: new_value} if new_value else {}))
        except ConflictError as error:
            st.session_state["edit.base"] = now = ctx.listing(collection).records.get(
                opened.id, base
            )
            theirs = [
                f'{n} is now "{now.fields.get(n, "")}"'
                for n in {**base.fields, **now.fields}
                if now.fields.get(n) != base.fields.get(n)
            ]
            raise ConflictError(
                f"{error} {'; '.join(theirs)}. Save again to apply your changes over theirs."
            ) from error
        done("Saved.")


def record_fields(ctx: Context, listing: Listing, item: Item) -> None:
    collection, record, rows = listing.collection, item.record, []
    for name in (name for name in collection.fields if name in record.fields):
        note = _span(listing.years_of(record)) * (name == collection.columns.date)
        note += (
            " (computed)" if name in collection.computed else " (edited)" * (name in record.edited)
        )
        rows.append(
            f"<dt>{escape(name)}</dt><dd>{escape(record.fields[name])}<small>{note}</small></dd>"
        )
    for name in listing.scores if item.sample else ():
        rows.append(
            f"<dt>{escape(name)}</dt><dd>{listing.cell(item, name)}<small> of 100</small></dd>"
        )
    if rows:
        st.html(f'<dl class="fields">{"".join(rows)}</dl>')
    else:
        st.caption("No fields yet. Add a catalogue on the Collections page, or edit them here.")
    with st.container(horizontal=True):
        if ctx.may(Role.EDITOR) and st.button(
            "Edit fields", icon=":material/edit:", type="tertiary"
        ):
            st.session_state["edit.base"] = None
            _edit(collection.name, record)
        if record.revision > 1:
            with st.popover("History", icon=":material/history:", type="tertiary"):
                for entry in manage.changes(ctx, collection.name, record.id, 50):
                    st.text(f"{entry.time[:16].replace('T', ' ')} UTC · {entry.who} · {entry.what}")
