"""Find the records whose views seem swapped."""

import streamlit as st

from laidline.domain.listing import Item, Listing
from laidline.workflows.collections import relabel
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common import grid, pickers
from laidline_dashboard.widgets.common.messages import done, plain


def check_views(ctx: Context, listing: Listing) -> None:
    if not listing.has_views or len(listing.samples) > MAX_CHECKED:
        st.info(
            "This looks for swapped sides and orientations in collections of up to "
            f"{MAX_CHECKED:,} images, named as in 17a_rr.tif."
        )
        return
    if (space := pickers.space(ctx, listing)) is None:
        return
    with st.spinner("Trying other orders of views"):
        found = relabel.suggested_swaps(space)
    st.markdown(
        "These records would fit the others clearly better with other labels. Look before "
        "you agree: of two captures of one sheet that disagree, only one need be wrong."
        if found
        else "No record's views seem swapped."
    )
    for number, (id, better) in enumerate(list(found.items())[:20]):
        pictures, button = st.columns([2, 1.5], vertical_alignment="center")
        with pictures:
            own = [Item(listing.records[id], sample) for sample in listing.samples_of[id]]
            badges = [
                f"→ {better[s.key]}" if s.key in better else "" for s in listing.samples_of[id]
            ]
            grid.grid(
                [grid.card(listing, item, 0, badge=b) for item, b in zip(own, badges, strict=True)],
                f"swap.{number}",
                4,
            )
        if button.button(f"Relabel {plain(id)}", f"relabel.{number}"):
            relabel.relabel(ctx, listing.collection.name, better)
            done("Relabelled.")


MAX_CHECKED = 4000
