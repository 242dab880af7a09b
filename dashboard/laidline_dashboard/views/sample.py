"""One sample: its image, its fields and the closest papers."""

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.finding import distance_text
from laidline.domain.listing import Item, Listing
from laidline.domain.records import Record, Sample
from laidline.errors import NotFoundError
from laidline.workflows.collections import deletion
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures, derived_fields, measurements, ranking
from laidline_dashboard import pages
from laidline_dashboard.remedies import TO_RESTORE
from laidline_dashboard.widgets.collections import fields, sample_image
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.messages import explained, plain
from laidline_dashboard.widgets.surface import same_sheet

NEIGHBOURS = 8


def _item(listing: Listing) -> Item:
    """Return what the address names: a record by its id, or a sample by its key."""
    record = listing.records.get(url.get("r"))
    if record:
        samples = listing.samples_of.get(record.id)
        return Item(record, samples[0] if samples else None)
    if not url.get("s"):
        raise NotFoundError("That record is not in this collection. Choose a sample in Browse.")
    return listing.items[listing.position(url.number("s"))]


def _heading(listing: Listing, record: Record) -> None:
    name = listing.collection.name
    title = plain(record.id)
    if listing.collection.simulated:
        title += " :gray-badge[:material/science: Simulated]"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(title, width="stretch")
        if listing.collection.of_prints:
            pages.link("print", "The print's file", **pages.to_print(listing.collection, record))
        pages.link("browse", f"Back to {plain(name)}", **pages.as_left("browse", name))


def _closest_heading(listing: Listing, **own: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Closest papers** :gray[A lower number is more alike.]", width="stretch")
        where = {"home": listing.collection.name, "source": "Sample", **own}
        pages.link("search", "Search with this", **where | pages.to_search(listing.collection))


def _by_measurements(ctx: Context, listing: Listing, record: Record) -> None:
    """Show a record that has no image by its glyph, among those of its closest papers."""
    if glyph := measurements.glyph(listing, record):
        _closest_heading(listing, r=record.id)
        cards = [grid.Card(glyph=glyph, title=record.id, mark=grid.Mark.THIS)]
        for other, distance in measurements.closest(listing, record, NEIGHBOURS - 1):
            item = Item(other, next(iter(listing.samples_of.get(other.id, ())), None))
            cards.append(grid.card(listing, item, figure=distance_text(distance)))
        grid.grid(cards, "neighbours", 4)
        st.caption(grid.GLYPH_KEY)
    remedy = " Add one under Collections → Add, named after its id." if ctx.may(Role.EDITOR) else ""
    st.info(f"This record has no image yet.{remedy}")


def _neighbours(ctx: Context, listing: Listing, sample: Sample) -> None:
    space = pickers.space(ctx, listing)
    if space is None:
        return
    sheet = captures.sheet_of(ctx, listing, listing, sample.record)
    matches = ranking.rank(space, sheet).records(NEIGHBOURS)
    if not matches:
        st.caption("Add more papers to this collection to see the closest ones here.")
        return
    _closest_heading(listing, s=str(sample.key))
    cards = [
        grid.card(
            listing, Item(match.record, match.sample), 1, figure=distance_text(match.distance)
        )
        for match in matches
    ]
    grid.grid(cards, "neighbours", 4)


def _delete(ctx: Context, listing: Listing, record: Record, sample: Sample | None) -> None:
    name = listing.collection.name
    key = f"delete.{listing.collection.key}.{sample.key if sample else record.id}"
    if not st.button("Move to the bin", key, icon=":material/delete:", type="tertiary"):
        return
    with explained():
        if sample:
            deletion.delete(ctx, name, sample_keys=[sample.key])
        else:
            deletion.delete(ctx, name, ids=[record.id])
        st.toast(f"Moved to the bin. {TO_RESTORE}")
        pages.go("browse", **pages.as_left("browse", name))


def _other_views(listing: Listing, record: Record, shown: Sample) -> None:
    samples = listing.samples_of[record.id]
    if len(samples) > 1:
        marks = {shown.key: grid.Mark.THIS}
        cards = [grid.card(listing, Item(record, s), 0, mark=marks.get(s.key)) for s in samples]
        grid.grid(cards, "views", 6)


def show(ctx: Context) -> None:
    """Draw the page of the sample or record that the address names."""
    if not url.get("c"):
        pages.go("browse")
    listing = derived_fields.listing(ctx, url.get("c"))
    record, sample = _item(listing)
    if sample:
        pictures, facts = st.columns([1.25, 1], gap="medium")
    else:  # the record comes first, since on a phone its neighbours would hide it
        facts, pictures = st.columns([1, 1.25], gap="medium")
    with facts.container(key=None if sample else "all-fields"):
        _heading(listing, record)
        pickers.credit(listing.collection)
        fields.record_fields(ctx, listing, Item(record, sample))
        if sample:
            _neighbours(ctx, listing, sample)
        if ctx.may(Role.EDITOR):
            _delete(ctx, listing, record, sample)
    with pictures:
        if sample:
            sample_image.show(ctx, listing, sample)
            with st.container(horizontal=True):
                same_sheet.offer(listing.samples_of[record.id])
                pages.link("lines", "Laid and chain lines", s=str(sample.key))
            _other_views(listing, record, sample)
        else:
            _by_measurements(ctx, listing, record)
