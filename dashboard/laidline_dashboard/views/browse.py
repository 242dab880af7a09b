"""Browse: a collection as a paged grid."""

import math

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.domain.text import counted
from laidline.workflows.collections import export
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common import filters, grid, pickers, selection, url
from laidline_dashboard.widgets.common.downloads import download_csv

COLUMNS, ROWS = 8, 3
CATALOGUE_ORDER = "Catalogue order"


def _page(listing: Listing, positions: Positions) -> None:
    size = COLUMNS * ROWS
    count = math.ceil(len(positions) / size)
    number = min(max(url.number("page", 1), 1), count)
    shown = positions[(number - 1) * size : number * size]
    grid.grid([grid.card(listing, listing.items[at]) for at in shown], "browse", COLUMNS)
    if count > 1:
        st.container(horizontal_alignment="center").pagination(count, **url.bound("page", number))


def show(ctx: Context) -> None:
    side, main = st.columns([1, 4.4], gap="medium")
    with side:
        listing = pickers.collection(ctx)
        chosen = selection.narrowed(ctx, listing, filters.panel(listing))
    with main:
        with st.container(horizontal=True, vertical_alignment="center"):
            summary = st.empty()
            options = [CATALOGUE_ORDER, "id", *listing.fields]
            by = url.select(
                "Sort by",
                "sort",
                options,
                label_visibility="collapsed",
                width=190,
                format_func=lambda name: name if name == CATALOGUE_ORDER else f"Sorted by {name}",
            )
            descending = url.switch("Reverse", "reverse")
            passing = listing.passing(chosen)
            positions = listing.ordered(
                passing, None if by == CATALOGUE_ORDER else by, descending=descending
            )
            selection.menu(ctx, listing, positions)
            download_csv(
                "CSV", listing.collection.name, lambda: export.catalogue_rows(listing, positions)
            )
        images = int(passing[: len(listing.samples)].sum())
        without = f" · {counted(len(positions) - images, 'record')} without one" * (
            len(positions) > images
        )
        badge = " :orange-badge[Simulated]" * listing.collection.simulated
        summary.markdown(f"**{counted(images, 'image')}**{without}{badge}", width="stretch")
        if len(positions):
            _page(listing, positions)
        elif listing.items:
            st.info("Nothing passes these filters. Clear one to see more.")
        else:
            pickers.invite_to_add(ctx, "This collection is empty.")
