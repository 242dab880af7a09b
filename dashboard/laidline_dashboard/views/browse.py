"""Browse: a collection as a paged grid."""

import math
from dataclasses import replace

import streamlit as st

from laidline.domain.arrays import Mask, Positions
from laidline.domain.labels import abridged
from laidline.domain.listing import Item, Listing
from laidline.domain.measurements import with_unit
from laidline.domain.numbers import numbers
from laidline.domain.text import counted
from laidline.workflows.collections import export
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common import (
    filters,
    grid,
    pager,
    pickers,
    selection,
    surfaces,
    url,
)
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.layout import controls_and_main

COLUMNS = 8
CARDS_A_PAGE = 96
_LONGEST_BADGE = 30
CATALOGUE_ORDER = "Catalogue order"


def _ordered(listing: Listing, passing: Mask) -> tuple[Positions, str | None]:
    """Draw the choice of an order, and return the passing items in it, and its field."""

    def words_for(name: str) -> str:
        return name if name == CATALOGUE_ORDER else f"Sorted by {listing.label(name)}"

    options = [CATALOGUE_ORDER, "id", *listing.visible_fields]
    by = url.select(
        "Sort by", "sort", options, format_func=words_for, label_visibility="collapsed", width=220
    )
    descending = url.switch("Reverse", "reverse")
    field = None if by == CATALOGUE_ORDER else by
    return listing.ordered(passing, field, descending=descending), field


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
        text += " :gray-badge[:material/science: Simulated]"
    return text


def _card(listing: Listing, item: Item, by: str | None) -> grid.Card:
    """Return an item's card, which also says what it is sorted by."""
    card = grid.card(listing, item)
    if by is None or by in ("id", *listing.headline):
        return card
    value = listing.cell(item, by)
    if math.isfinite(numbers([value])[0]):
        value = with_unit(value, listing.setting(by).unit)
    return replace(card, badge=abridged([value], _LONGEST_BADGE)[0] or "(blank)")


def _page(listing: Listing, positions: Positions, by: str | None) -> None:
    shown = pager.current(positions.tolist(), CARDS_A_PAGE)
    cards = [_card(listing, listing.items[at], by) for at in shown]
    if any(card.glyph for card in cards):
        st.caption(grid.GLYPH_KEY)
    grid.grid(cards, "browse", COLUMNS)
    pager.turner(len(positions), CARDS_A_PAGE)


def show(ctx: Context) -> None:
    """Draw the page: the filters on the left, and what passes them on the right."""
    side, main = controls_and_main(4.4)
    with side:
        listing = pickers.collection(ctx)
        passing = listing.passing(selection.narrowed(ctx, listing, filters.panel(listing)))
    collection = listing.collection
    with main:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_summary(listing, passing), width="stretch")
            positions, by = _ordered(listing, passing)
            selection.menu(ctx, listing, positions)
            download_csv(
                "CSV",
                collection.name,
                lambda: export.catalogue_rows(listing, positions, with_hidden=False),
            )
        if len(positions):
            _page(listing, positions, by)
        elif listing.items:
            st.info("Nothing passes these filters. Clear one to see more.")
        else:
            pickers.invite_to_add(ctx, "This collection is empty.")
        surfaces.prepare_fields(ctx, listing)
