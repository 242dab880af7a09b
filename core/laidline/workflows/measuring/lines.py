"""The laid and chain lines of one whole photograph, with what a person has marked on it."""

import math
from dataclasses import replace

import numpy as np

from laidline.cache import derived
from laidline.domain.lines import Lines, Markings
from laidline.domain.surface import Segment
from laidline.errors import LaidlineError, Remedy, UnknownScaleError
from laidline.imaging.scales import check_scale
from laidline.workflows.measuring.photographs import Whole

LEAST_AREA_PX = 64
MOST_CHAIN_LINES = 200


def scale_by_ruler(marked: Segment, length_mm: float) -> float:
    """Return the µm a pixel, from two places on a ruler and the length between them."""
    um_per_px = 1000 * length_mm / max(math.dist(marked[:2], marked[2:]), 1e-9)
    check_scale(um_per_px)
    return um_per_px


def _part(image: Whole, area: Segment) -> tuple[slice, slice]:
    """Return the rows and columns of `image.grey` between two corners in the file's pixels."""
    corners = np.clip(np.reshape(area, (2, 2)) / image.shrink, 0, image.grey.shape[::-1])
    (left, top), (right, bottom) = np.sort(corners, axis=0).round().astype(int).tolist()
    if min(right - left, bottom - top) < LEAST_AREA_PX:
        raise LaidlineError(
            f"That area is under {LEAST_AREA_PX * image.shrink} pixels across. Mark a larger one."
        )
    return slice(top, bottom), slice(left, right)


@derived
def _found(image: Whole, area: Segment | None) -> Lines:
    from laidline.surface.lines import find_lines  # SciPy is slow to import
    from laidline.surface.paper import find_paper

    um_per_px = image.grey_um_per_px
    if um_per_px is None:
        raise UnknownScaleError("the image's scale is not known.", Remedy.STATE_SCALE)
    if area is None:
        found = find_lines(image.grey, find_paper(image.grey, um_per_px), um_per_px)
        return found.enlarged(image.shrink)
    rows, columns = _part(image, area)
    grey = image.grey[rows, columns]
    found = find_lines(grey, np.ones(grey.shape, bool), um_per_px)
    return found.enlarged(image.shrink, columns.start * image.shrink, rows.start * image.shrink)


def measure(image: Whole, markings: Markings) -> Lines:
    """Return the lines, in the pixels of the file. Chain lines that were set by hand stay."""
    check_scale(markings.um_per_px)
    found = _found(replace(image, um_per_px=markings.um_per_px or image.um_per_px), markings.area)
    if markings.chain_lines is None:
        return found
    if len(markings.chain_lines) > MOST_CHAIN_LINES:
        raise LaidlineError(f"A sheet may have at most {MOST_CHAIN_LINES} chain lines.")
    return found.with_chain_lines(markings.chain_lines)
