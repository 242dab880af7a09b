"""Which square of an image is analysed, and at what scale."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.domain.geometry import Box, Frame, Scale
from laidline.errors import ImageError, LaidlineError, Remedy, UnknownScaleError
from laidline.imaging.decode import Photograph

Window: TypeAlias = NDArray[np.uint16]

MIN_SIDE = 128
SCALE_RANGE_UM = (0.01, 10_000.0)


def check_size(width: int, height: int) -> None:
    if min(width, height) < MIN_SIDE:
        raise ImageError(
            f"the image is too small: {width}×{height} pixels, where the least is "
            f"{MIN_SIDE}×{MIN_SIDE}. Use the full capture."
        )


def check_scale(um_per_px: float | None) -> None:
    low, high = SCALE_RANGE_UM
    if um_per_px is not None and not low <= um_per_px <= high:
        raise LaidlineError(f"A scale must lie between {low:g} and {high:g} µm a pixel.")


def window_choices(short_side: int) -> list[tuple[int, int]]:
    """The (window, reduction) pairs that fit an image, the usual one first."""
    choices = [(1024, 4), (512, 2), *((side, 1) for side in range(448, MIN_SIDE - 1, -64))]
    return [choice for choice in choices if choice[0] <= short_side]


def frame_for(sizes: Iterable[tuple[int, int]], um_per_px: float | None) -> Frame | None:
    """The frame for the commonest size, the larger where two are as common."""
    counts = Counter((max(size), min(size)) for size in sizes)
    if not counts:
        return None
    width, height = max(counts, key=lambda size: (counts[size], size[1], size[0]))
    return Frame(width, height, *window_choices(height)[0], um_per_px)


def own_scale(frame: Frame, width: int, height: int, scale: Scale) -> float | None:
    """The image's µm a pixel where that is not the collection's, else None. Never a guess."""
    if scale.um_per_px is not None and frame.um_per_px is not None:
        alike = math.isclose(scale.um_per_px, frame.um_per_px, rel_tol=1e-3)
        return None if alike else scale.um_per_px
    if scale.same or frame.has_size(width, height):
        return None
    sizes = (
        f"the image is {width}×{height} pixels and the collection's are "
        f"{frame.width}×{frame.height}"
    )
    if scale.um_per_px is not None:
        raise UnknownScaleError(
            f"{sizes}. The collection's own scale is not known, so the image cannot be resampled "
            "to it.",
            Remedy.SET_COLLECTION_SCALE,
        )
    raise UnknownScaleError(f"{sizes}, so its scale is not known.", Remedy.STATE_SCALE)


def place(
    frame: Frame,
    width: int,
    height: int,
    um_per_px: float | None,
    centre: tuple[float, float] | None = None,
) -> Box:
    """The square that covers as much paper as the frame's window, as near `centre` as fits."""
    side = frame.window_px
    if um_per_px is not None and frame.um_per_px is not None:
        side = round(side * frame.um_per_px / um_per_px)
    if side > min(width, height):
        raise ImageError(
            f"the image is too small: {width}×{height} pixels, where the collection's window "
            f"needs {side}×{side}. Capture a larger area."
        )
    if side < frame.window_px / frame.reduction / 2:
        raise ImageError(
            f"at {um_per_px:g} µm a pixel the image is too coarse to show the texture that the "
            f"collection shows at {frame.um_per_px:g}. Check the scale, or magnify more."
        )
    x, y = centre or (width / 2, height / 2)
    left = min(max(math.floor(x - side / 2), 0), width - side)
    return Box(left, min(max(math.floor(y - side / 2), 0), height - side), side)


def window_key(sha256: str, box: Box, frame: Frame) -> str:
    """Differs whenever the image, the place, the scale or the reduction does."""
    parts = (sha256, box.left, box.top, box.side, frame.window_px, frame.reduction)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def cut(photograph: Photograph, box: Box, frame: Frame) -> Window:
    """The unreduced window at the collection's scale, 65535 for white."""
    grey = photograph.measured(box.left, box.top, box.side)
    if np.ptp(grey) < 1 / 65535:
        raise ImageError("the image is blank: its window is one flat tone. Capture it again.")
    if len(grey) != frame.window_px:
        size = (frame.window_px, frame.window_px)
        grey = np.asarray(Image.fromarray(grey).resize(size, Image.Resampling.LANCZOS))
    return np.asarray(np.clip(grey * 65535 + 0.5, 0, 65535), np.uint16)
