"""Choose the fields that date a stored collection, with a preview of what that changes."""

from dataclasses import replace

import streamlit as st

from laidline.domain.collection import Columns
from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.workflows.collections import date_change
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import done, plain
from laidline_dashboard.widgets.common.table import table


def _box(listing: Listing, label: str, current: str | None) -> str:
    options = ["", *listing.collection.fields]
    return st.selectbox(
        label,
        options,
        options.index(current) if current and current in options else 0,
        format_func=url.distinct(options, lambda name: listing.label(name) or "None"),
        key=f"role.{label}.{listing.collection.key}.{current}",
        width=190,
    )


def _chosen(listing: Listing, offered: Columns) -> Columns:
    with st.container(horizontal=True):
        words = _box(listing, "Date of the paper", offered.words)
        approximate = _box(listing, "Marks it as approximate", offered.approximate)
    with st.container(horizontal=True):
        first = _box(listing, "First year", offered.first_year)
        last = _box(listing, "Last year", offered.last_year)
    dates = Columns(date=words, first_year=first, last_year=last)
    return replace(offered.dated_by(dates), approximate=approximate)


def show(ctx: Context, listing: Listing) -> None:
    """Draw the boxes. If better fields are known, they are filled in, and wait to be accepted."""
    collection = listing.collection
    now = collection.columns
    proposal = date_change.proposal(listing)
    if proposal:
        st.markdown(f"**{plain(proposal.sentence)}**")
    wanted = _chosen(listing, proposal.better if proposal else now)
    is_changed = wanted != replace(now.dated_by(now), approximate=now.approximate or "")
    if is_changed:
        changes = date_change.changes(date_change.cells_of(listing), now, wanted)
        st.caption(
            plain(
                f"Filters, claims and reports will read the date from {wanted.date_in_words}. "
                f"That changes {counted(len(changes), 'date')}."
            )
        )
        parts = (*now.of_the_date, *wanted.of_the_date)
        if changes and not any(listing.setting(name).hidden for name in parts):
            table(date_change.HEADER, changes, max_rows=4)
    with st.container(horizontal=True):
        if st.button("Change", f"roles.{collection.key}", disabled=not is_changed):
            date_change.set_columns(ctx, collection.name, wanted)
            done("The roles are changed.")
        if proposal and st.button("Keep the present date", f"roles.keep.{collection.key}"):
            date_change.set_columns(ctx, collection.name, now)
            done("The date stays as it is.")
