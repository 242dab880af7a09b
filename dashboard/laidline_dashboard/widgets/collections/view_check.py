"""Find the records whose views seem swapped."""

from collections.abc import Mapping
from itertools import islice

import streamlit as st

from laidline.domain.listing import Item, Listing
from laidline.workflows.collections import relabel
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common import grid, pickers
from laidline_dashboard.widgets.common.messages import done, plain

MAX_CHECKED = 4000
MAX_SHOWN = 20


def _suggestion(ctx: Context, listing: Listing, id: str, better: Mapping[int, str]) -> None:
    samples = listing.samples_of[id]
    cards = []
    for sample in samples:
        badge = f"→ {better[sample.key]}" if sample.key in better else ""
        cards.append(grid.card(listing, Item(listing.records[id], sample), 0, badge=badge))
    pictures, button = st.columns([2, 1.5], vertical_alignment="center")
    with pictures:
        grid.grid(cards, f"swap.{samples[0].key}", 4)
    if button.button(f"Relabel {plain(id)}", f"relabel.{samples[0].key}"):
        relabel.relabel(ctx, listing.collection.name, better)
        done("Relabelled.")


def check_views(ctx: Context, listing: Listing) -> None:
    """Show the records that would fit better with their views relabelled, and offer to do so."""
    if not listing.has_views or len(listing.samples) > MAX_CHECKED:
        st.info(
            "This looks for swapped sides and orientations. It needs several views of each sheet, "
            f"named as in 17a_rr.tif, and works on up to {MAX_CHECKED:,} images."
        )
        return
    space = pickers.space(ctx, listing)
    if space is None:
        return
    with st.spinner("Trying other orders of views"):
        found = relabel.suggested_swaps(space)
    if not found:
        st.markdown("No record's views seem swapped.")
        return
    st.markdown(
        "These records would fit the others clearly better with other labels. Look before you "
        "agree: of two captures of one sheet that disagree, only one need be wrong."
    )
    for id, better in islice(found.items(), MAX_SHOWN):
        _suggestion(ctx, listing, id, better)
