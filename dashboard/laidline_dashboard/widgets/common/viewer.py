"""Zoom and pan down to real pixels, with the analysed window marked."""

from collections.abc import Sequence

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.domain.surface import Segment
from laidline.errors import LaidlineError
from laidline.imaging.display import TILE_PX
from laidline.imaging.window import READING
from laidline.workflows.context import Context
from laidline.workflows.measuring import pictures
from laidline_dashboard.widgets.common.component import component
from laidline_dashboard.widgets.common.grid import pictures_of
from laidline_dashboard.widgets.common.messages import plain


def _can_show_whole(ctx: Context, sample: Sample) -> bool:
    try:
        return pictures.has_original(ctx, sample)
    except LaidlineError as error:
        st.warning(f"{plain(error)} Only the analysed window is shown.")
        return False


def viewer(
    ctx: Context,
    shown: Sequence[tuple[Listing, Sample]],
    key: str,
    height: int,
    points: int = 0,
    marks: Sequence[Sequence[Segment]] = (),
) -> list[tuple[float, float]]:
    """Show one image, or two at equal magnification and locked together.

    With `points`, it returns that many places in the image once the user has clicked them.
    `marks` holds the strokes of each image's ruling, in that image's pixels.
    """
    scales = [listing.um_per_px(sample) for listing, sample in shown]
    first_side_px = shown[0][1].box.side
    images = []
    for number, (listing, sample) in enumerate(shown):
        is_whole = _can_show_whole(ctx, sample)
        unit_px: float = sample.box.side
        um_per_px = scales[number]
        if scales[0] and um_per_px:
            unit_px = first_side_px * scales[0] / um_per_px
        images.append(
            {
                "pictures": pictures_of(listing, sample),
                "version": f"{sample.sha256[:16]}-{READING}" if is_whole else sample.window[:16],
                "whole": is_whole,
                "width": sample.width,
                "height": sample.height,
                "um_per_px": um_per_px,
                "unit_px": unit_px,
                "marks": marks[number] if marks else [],
                **vars(sample.box),
            }
        )
        if not is_whole:
            points = 0
    data = {"images": images, "height": height, "points": points, "tile_px": TILE_PX}
    result = component("viewer")(data=data, key=key, on_picked_change=lambda: None)
    return [(float(x), float(y)) for x, y in result.get("picked") or ()]
