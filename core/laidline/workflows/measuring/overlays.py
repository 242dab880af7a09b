"""Lay two whole photographs over each other, to see whether they show the very same sheet."""

import math
from dataclasses import replace

from laidline.cache import derived
from laidline.domain.same_sheet import Overlay
from laidline.workflows.measuring.photographs import Whole


def _likely_zooms(first: Whole, second: Whole) -> list[float]:
    """With no scales, a smaller image may be a crop, or the whole frame in fewer pixels."""
    if first.grey_um_per_px and second.grey_um_per_px:
        return [first.grey_um_per_px / second.grey_um_per_px]
    as_a_crop = first.shrink / second.shrink
    as_a_frame = min(second.grey.shape) / min(first.grey.shape)
    return (
        [as_a_crop]
        if math.isclose(as_a_crop, as_a_frame, rel_tol=0.05)
        else [as_a_crop, as_a_frame]
    )


@derived
def lay_over(first: Whole, second: Whole) -> Overlay:
    """Return the overlay with its proof, and its placement in the pixels of the two files."""
    from laidline.surface import same_sheet  # SciPy is slow to import

    overlay = same_sheet.lay_over(
        first.grey,
        second.grey,
        _likely_zooms(first, second),
        um_per_px=first.grey_um_per_px,
        pictured=True,
    )
    if overlay.placement is None:
        return overlay
    across, down = overlay.placement.shift_px
    placement = replace(
        overlay.placement,
        shift_px=(across * second.shrink, down * second.shrink),
        zoom=overlay.placement.zoom * second.shrink / first.shrink,
    )
    return replace(overlay, placement=placement)
