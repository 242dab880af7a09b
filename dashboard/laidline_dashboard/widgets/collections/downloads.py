"""Download a collection's catalogue, or its measurements."""

import streamlit as st

from laidline.domain.listing import Listing
from laidline.tables.write import xlsx_bytes
from laidline.workflows.collections import export
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common import pickers
from laidline_dashboard.widgets.common.downloads import download, download_csv


def _vectors(ctx: Context, listing: Listing) -> None:
    st.markdown("The numbers that describe each image's texture, one row an image.")
    space = pickers.space(ctx, listing, pickers.method(ctx, listing, width=260).name)
    if space:
        file = f"{listing.collection.name}-{space.choice.name}.parquet"
        download("Parquet", file, lambda: export.vectors_parquet(space))


def show(ctx: Context, listing: Listing) -> None:
    """Offer the catalogue as CSV and Excel, and the vectors as Parquet."""
    name = listing.collection.name
    st.caption(
        "The catalogue, with your edits and any saved groups. It can be changed and added again."
    )
    with st.container(horizontal=True):
        download_csv("CSV", name, lambda: export.whole_catalogue(ctx, listing))
        download("Excel", f"{name}.xlsx", lambda: xlsx_bytes(export.whole_catalogue(ctx, listing)))
    if listing.samples:
        more = st.expander("For your own analysis", key="vectors", on_change="rerun")
        if more.open:
            with more:
                _vectors(ctx, listing)
