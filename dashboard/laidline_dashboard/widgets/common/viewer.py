"""Zoom and pan down to real pixels, with the analysed window marked."""

from collections.abc import Sequence

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.errors import LaidlineError
from laidline.imaging.display import TILE_PX
from laidline.workflows.context import Context
from laidline.workflows.measuring import pictures
from laidline_dashboard.widgets.common.component import component
from laidline_dashboard.widgets.common.grid import Card, grid, pictures_of, thumbnail_url
from laidline_dashboard.widgets.common.messages import plain


def viewer(
    ctx: Context, shown: Sequence[tuple[Listing, Sample]], key: str, height: int, points: int = 0
) -> list[tuple[float, float]]:
    """With `points`, gives that many places in the image once the user has clicked them."""
    try:
        for _, sample in shown:
            pictures.check_original(ctx, sample)
    except LaidlineError as error:
        st.warning(f"{plain(error)} Only the analysed window is shown.")
        grid([Card(thumbnail_url(*each)) for each in shown], key, 2)
        return []
    images = [
        {
            "pictures": pictures_of(listing, sample),
            "version": sample.sha256[:16],
            "width": sample.width,
            "height": sample.height,
            "um_per_px": listing.um_per_px(sample),
            **vars(sample.box),
        }
        for listing, sample in shown
    ]
    data = {"images": images, "height": height, "points": points, "tile_px": TILE_PX}
    result = component("viewer")(data=data, key=key, on_picked_change=lambda: None)
    return [(float(x), float(y)) for x, y in result.get("picked") or ()]
