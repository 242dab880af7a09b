"""Browse: a collection as a paged grid."""

import math

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.positions import Mask, Positions
from laidline.domain.text import counted
from laidline.workflows.collections import export
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common import filters, grid, pickers, selection, surfaces, url
from laidline_dashboard.widgets.common.downloads import download_csv

COLUMNS = 8
ROWS = 3
CATALOGUE_ORDER = "Catalogue order"


def _ordered(listing: Listing, passing: Mask) -> Positions:
    """Draw the choice of an order, and return the passing items in it."""

    def words_for(name: str) -> str:
        return name if name == CATALOGUE_ORDER else f"Sorted by {listing.label(name)}"

    options = [CATALOGUE_ORDER, "id", *listing.visible_fields]
    by = url.select(
        "Sort by", "sort", options, format_func=words_for, label_visibility="collapsed", width=190
    )
    descending = url.switch("Reverse", "reverse")
    return listing.ordered(passing, None if by == CATALOGUE_ORDER else by, descending=descending)


def _summary(listing: Listing, passing: Mask) -> str:
    """Return Markdown that counts what passes the filters."""
    images = int(passing[: len(listing.samples)].sum())
    without = int(passing.sum()) - images
    text = f"**{counted(images, 'image')}**"
    if without and not listing.samples:
        text = f"**{counted(without, 'record')}**, without images"
    elif without:
        text += f" · {counted(without, 'record')} without one"
    if listing.collection.simulated:
        text += " :orange-badge[Simulated]"
    return text


def _page(listing: Listing, positions: Positions) -> None:
    size = COLUMNS * ROWS
    count = math.ceil(len(positions) / size)
    number = min(max(url.number("page", 1), 1), count)
    shown = positions[(number - 1) * size : number * size]
    cards = [grid.card(listing, listing.items[at]) for at in shown]
    grid.grid(cards, "browse", COLUMNS)
    if count > 1:
        st.container(horizontal_alignment="center").pagination(count, **url.bound("page", number))
    if any(card.glyph for card in cards):
        st.caption(grid.GLYPH_KEY)


def show(ctx: Context) -> None:
    """Draw the page: the filters on the left, and what passes them on the right."""
    side, main = st.columns([1, 4.4], gap="medium")
    with side:
        listing = pickers.collection(ctx)
        passing = listing.passing(selection.narrowed(ctx, listing, filters.panel(listing)))
    collection = listing.collection
    with main:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_summary(listing, passing), width="stretch")
            positions = _ordered(listing, passing)
            selection.menu(ctx, listing, positions)
            download_csv(
                "CSV",
                collection.name,
                lambda: export.catalogue_rows(listing, positions, with_hidden=False),
            )
        if len(positions):
            _page(listing, positions)
        elif listing.items:
            st.info("Nothing passes these filters. Clear one to see more.")
        else:
            pickers.invite_to_add(ctx, "This collection is empty.")
        surfaces.prepare_fields(ctx, listing)
