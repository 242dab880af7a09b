"""Which square of an image is its window, which part is its area, and how a window is cut."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.domain.geometry import Box, Frame
from laidline.domain.records import Sample
from laidline.errors import ImageError
from laidline.imaging.decode import Photograph

Window: TypeAlias = NDArray[np.uint16]
"""Grey at a collection's scale, 65535 for white."""

MIN_SIDE = 128
TILE_PX = 64
"""The sides of an area are whole tiles of this many reduced pixels."""
MOST_AREA_PX = 768
"""The longest side of an area: three windows, for a rig like the papers'."""
_CENTRED_WITHIN_PX = 2
_LEAST_SHARE_OF_A_RIG = 1 / 3
READING = 2
"""Raised whenever some kind of file comes to be read differently. It is part of a window's key."""
KEY_PREFIX = 12
"""This much of a key tells one image's windows apart. A window from a pack keeps only this."""


def check_size(width: int, height: int) -> None:
    """Refuse an image that is too small for any window."""
    if min(width, height) < MIN_SIDE:
        raise ImageError(
            f"the image is too small: {width}×{height} pixels, where the least is "
            f"{MIN_SIDE}×{MIN_SIDE}. Use the full capture."
        )


def window_choices(short_side: int) -> list[tuple[int, int]]:
    """Return the (window, reduction) pairs that fit an image, the usual one first."""
    unreduced = [(side, 1) for side in range(448, MIN_SIDE - 1, -64)]
    choices = [(1024, 4), (512, 2), *unreduced]
    return [(side, reduction) for side, reduction in choices if side <= short_side]


def frame_for(sizes: Iterable[tuple[int, int]], um_per_px: float | None) -> Frame | None:
    """Return the frame for the commonest size, the larger where two are as common.

    Whole sheets come in every size. So where no size is a rig's, the window fits the smaller too.
    """
    counts = Counter((max(size), min(size)) for size in sizes)
    if not counts:
        return None
    width, height = max(counts, key=lambda size: (counts[size], size[1], size[0]))
    fitted = height
    if counts[width, height] < _LEAST_SHARE_OF_A_RIG * counts.total():
        fitted = min(short for _, short in counts if short >= max(height / 2, MIN_SIDE))
    window_px, reduction = window_choices(fitted)[0]
    return Frame(width, height, window_px, reduction, um_per_px)


def box_around(centre: tuple[float, float], side: int, width: int, height: int) -> Box:
    """Return the square of `side` pixels that lies as near `centre` as an image's edges allow."""
    across, down = centre
    left = min(max(math.floor(across - side / 2), 0), width - side)
    top = min(max(math.floor(down - side / 2), 0), height - side)
    return Box(left, top, side)


def place(
    frame: Frame,
    width: int,
    height: int,
    um_per_px: float | None,
    centre: tuple[float, float] | None = None,
) -> Box:
    """Return the square that covers as much paper as the frame's window, near `centre`."""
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
    return box_around(centre or (width / 2, height / 2), side, width, height)


def area_shape(frame: Frame, width: int, height: int, box: Box) -> tuple[int, int] | None:
    """Return the rows and columns, once reduced, of the area around a window in an image.

    It is None if the image holds no more than the window, or if the window was moved off centre:
    whoever moved it had a reason to avoid the rest.
    """
    if math.dist(box.centre, (width / 2, height / 2)) > _CENTRED_WITHIN_PX:
        return None
    side = frame.window_px // frame.reduction
    rows, columns = (
        min(length * side // box.side // TILE_PX * TILE_PX, MOST_AREA_PX)
        for length in (height, width)
    )
    return (rows, columns) if rows * columns > side**2 else None


def area_key(window: str, series: str = "") -> str:
    """Return the name of the area around a window: as cut here, or in a series of packs."""
    return hashlib.sha256(f"area {window} {series}".encode()).hexdigest()[:32]


def window_key(sha256: str, box: Box, frame: Frame, reading: int = READING) -> str:
    """Return a name for a window that differs whenever its pixels may."""
    parts = [sha256, box.left, box.top, box.side, frame.window_px, frame.reduction]
    if reading > 1:
        parts.append(reading)
    return hashlib.sha256(repr(tuple(parts)).encode()).hexdigest()[:32]


def first_key(sample: Sample, frame: Frame) -> str:
    """Return the name that release 0.1 gave a sample's window."""
    return window_key(sample.sha256, sample.box, frame, reading=1)


def is_key_of(key: str, sha256: str, box: Box, frame: Frame) -> bool:
    """Return whether a key names this window. One that was always read rightly has an older key."""
    keys = [window_key(sha256, box, frame, reading) for reading in range(1, READING + 1)]
    return key[:KEY_PREFIX] in [each[:KEY_PREFIX] for each in keys]


def in_16_bits(grey: NDArray[np.float32]) -> Window:
    """Return grey from 0 to 1 as it is stored."""
    return np.asarray(np.clip(grey * 65535 + 0.5, 0, 65535), np.uint16)


def cut(photograph: Photograph, box: Box, frame: Frame) -> Window:
    """Return the unreduced window at the collection's scale, `frame.window_px` a side."""
    grey = photograph.measured(box.left, box.top, box.side)
    if np.ptp(grey) < 1 / 65535:
        raise ImageError("the image is blank: its window is one flat tone. Capture it again.")
    if len(grey) != frame.window_px:
        size = (frame.window_px, frame.window_px)
        grey = np.asarray(Image.fromarray(grey).resize(size, Image.Resampling.LANCZOS))
    return in_16_bits(grey)
