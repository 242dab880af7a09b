"""How much of a query's frame is compared with a collection."""

from collections.abc import Sequence

import numpy as np

from laidline.cache import derived
from laidline.domain.capture import Capture
from laidline.domain.finding import AreaUsed
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.imaging import display, window
from laidline.imaging.window import TILE_PX, Window
from laidline.methods.base import Method, Windows, fingerprint, measured_parts, reads_area
from laidline.store.files import has_no_original
from laidline.workflows.context import Context
from laidline.workflows.measuring import cuts
from laidline.workflows.measuring.vectors import frame_of

_LEAST_CLEAR_SHARE = 0.5
"""With less than this share of the usual area, a query is more like a window than like a frame."""


@derived
def _usual_tiles(listing: Listing) -> int:
    frame = frame_of(listing)
    shapes = (
        sample.area and window.area_shape(frame, sample.width, sample.height, sample.box)
        for sample in listing.samples
    )
    sizes = sorted(shape[0] * shape[1] if shape else 0 for shape in shapes)
    return sizes[len(sizes) // 2] // TILE_PX**2


@derived
def _came_without_pixels(listing: Listing) -> bool:
    return any(sample.area and has_no_original(sample) for sample in listing.samples)


def is_known(listing: Listing, part: Method) -> bool:
    """Say whether a method's vectors are truly of the areas. A pack brings only some methods'."""
    return fingerprint(part) in listing.collection.carried or not _came_without_pixels(listing)


def usual_tiles(listing: Listing, method: Method) -> int:
    """Return the size of the area that a method reads of most references, or 0 for the window."""
    parts = [part for part in measured_parts(method) if reads_area(part)]
    if parts and all(is_known(listing, part) for part in parts):
        return _usual_tiles(listing)
    return 0


def _trimmed(area: Window | None, tiles: int, window_px: int) -> Window | None:
    """Cut an area down evenly to about so many tiles. It is None if only the window is left."""
    if area is None:
        return None
    while area.size > max(tiles * TILE_PX**2, window_px**2):
        margin = slice(TILE_PX // 2, -TILE_PX // 2)
        area = area[margin] if len(area) > area.shape[1] else area[:, margin]
    return area if area.size > window_px**2 else None


def windows_of(listing: Listing, method: Method, sheet: Sequence[Capture]) -> Windows:
    """Return a sheet's windows, each with as much of its frame as a search of a collection uses.

    That is never more than the references usually have, since the limits were set on that much.
    """
    frame = frame_of(listing)
    tiles = usual_tiles(listing, method)
    side = frame.window_px // frame.reduction
    pixels = np.stack([capture.window for capture in sheet])
    areas = [_trimmed(capture.area, tiles, side) for capture in sheet]
    whole = Windows(pixels, frame.reduction, areas)
    if all(area is None for area in areas):
        return whole
    if any(clear.tiles >= _LEAST_CLEAR_SHARE * tiles for clear in whole.clear_areas()):
        return whole
    return Windows(pixels, frame.reduction, [None] * len(sheet))


def used(one: Windows) -> AreaUsed | None:
    """Describe the area of a single window for the user, or return None if it is used alone."""
    (area,) = one.areas
    if area is None:
        return None
    (clear,) = one.clear_areas()
    (levelled,) = one.levelled()
    return AreaUsed(
        picture=display.area_picture(area, clear.left_out),
        windows=clear.tiles * TILE_PX**2 / levelled.grey.size,
        left_out=float(clear.left_out.mean()),
    )


def of_stored(ctx: Context, listing: Listing, sample: Sample) -> AreaUsed | None:
    """Describe the area of one of a collection's samples, if its pixels are here."""
    return used(cuts.load(ctx.workspace.files, frame_of(listing), [sample], areas=True))
