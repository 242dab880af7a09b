"""A print's file: all that is claimed, measured, said and found about one object."""

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.listing import Item, Listing
from laidline.domain.records import Record
from laidline.errors import NotFoundError
from laidline.workflows.collections import deletion
from laidline.workflows.context import Context
from laidline.workflows.identify import particulars
from laidline.workflows.prints import work
from laidline_dashboard import pages
from laidline_dashboard.remedies import TO_RESTORE
from laidline_dashboard.widgets.collections import fields
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import explained, plain
from laidline_dashboard.widgets.prints import captures, entries, evidence, findings


def _print(ctx: Context) -> tuple[Listing, Record]:
    """Return the print that the address names: by its id, or by its key, which never changes."""
    named = ctx.find(url.get("c"))
    for collection in [named] if named else ctx.collections():
        prints = ctx.listing(collection.name)
        record = prints.by_key.get(url.get("p")) or (named and prints.records.get(url.get("r")))
        if record:
            return prints, record
    raise NotFoundError("That print is not here. It may be in the bin.")


def _heading(ctx: Context, prints: Listing, record: Record) -> None:
    name = prints.collection.name
    known = particulars.of_object(prints, record)
    about = ", ".join(filter(None, [known.artist, known.title]))
    title = plain(record.id) + (f" :gray[{plain(about)}]" if about else "")
    if prints.collection.simulated:
        title += " :gray-badge[:material/science: Simulated]"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(title, width="stretch")
        pages.link("browse", f"Back to {plain(name)}", **pages.as_left("browse", name))
        references = [each.collection.name for each in work.references_to_try(ctx, prints, record)]
        if len(references) > 1:
            chosen = st.selectbox(
                "References",
                references,
                format_func="Against {}".format,
                key=f"against.{record.key}",
                label_visibility="collapsed",
                width=230,
            )
            references = [chosen]
        if st.button("Search and report", type="primary", icon=":material/image_search:"):
            pages.go("search", c=references[:1], source="Sample", home=name, r=record.id)


def _delete(ctx: Context, prints: Listing, record: Record) -> None:
    name = prints.collection.name
    label = "Move the print to the bin"
    if st.button(label, f"delete.{record.key}", icon=":material/delete:", type="tertiary"):
        deletion.delete(ctx, name, ids=[record.id])
        st.toast(f"Moved to the bin, with its file. {TO_RESTORE}")
        pages.go("browse", **pages.as_left("browse", name))


def show(ctx: Context) -> None:
    """Draw the page. Each widget's key holds the print's, so nothing typed shows on another."""
    prints, record = _print(ctx)
    _heading(ctx, prints, record)
    left, right = st.columns([1.15, 1], gap="large")
    with left:
        fields.record_fields(ctx, prints, Item(record, None))
    layout = (
        (left, evidence.claims),
        (left, evidence.measurement),
        (left, captures.show),
        (left, entries.attachments),
        (right, findings.show),
        (right, findings.group),
        (right, entries.comments),
    )
    for column, draw in layout:
        with column, explained():
            draw(ctx, prints, record)
    if ctx.may(Role.EDITOR):
        with left, explained():
            _delete(ctx, prints, record)
