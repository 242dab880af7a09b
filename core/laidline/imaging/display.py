"""Pictures for the screen. Their contrast is stretched; what is analysed never is."""

import io
import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.imaging.decode import Photograph
from laidline.imaging.window import Window

THUMBNAIL_PX = 256
OVERVIEW_PX = 1200
TILE_PX = 1024


def _levels(grey: NDArray[np.float32]) -> tuple[float, float]:
    """Black and white points. The floor keeps a smooth paper from looking rough."""
    low, high = np.percentile(grey[::2, ::2], [0.3, 99.7])
    middle = float(low + high) / 2
    half = max(0.55 * float(high - low), 0.03 * middle, 1e-6)
    return middle - half, middle + half


def _encoded(grey: NDArray[np.float32], levels: tuple[float, float], kind: str) -> bytes:
    stretched = np.clip((grey - levels[0]) * (255 / (levels[1] - levels[0])) + 0.5, 0, 255)
    file = io.BytesIO()
    Image.fromarray(stretched.astype(np.uint8)).save(file, kind, quality=88, compress_level=1)
    return file.getvalue()


def thumbnail(window: Window, side_px: int = THUMBNAIL_PX) -> bytes:
    """A JPEG of the window, at least `side_px` across where the window is."""
    image = Image.fromarray(window.astype(np.float32)).reduce(max(len(window) // side_px, 1))
    # Without the lamp's fall-off, which would be all that showed of a smooth paper.
    ramp = np.linspace(-1, 1, image.width, dtype=np.float32)
    grey = np.asarray(image)
    grey = grey - ramp * (grey.mean(0) @ ramp) / (ramp @ ramp)
    grey = grey - ramp[:, None] * (grey.mean(1) @ ramp) / (ramp @ ramp)
    return _encoded(grey, _levels(grey), "JPEG")


class Zoomable:
    """A whole photograph as an overview, and as lossless tiles of its real pixels."""

    def __init__(self, photograph: Photograph) -> None:
        self._photograph = photograph

    @cached_property
    def _overview(self) -> NDArray[np.float32]:
        width, height = self._photograph.width, self._photograph.height
        return self._photograph.grey(
            0, 0, width, height, math.ceil(max(width, height) / OVERVIEW_PX)
        )

    def overview(self) -> bytes:
        return _encoded(self._overview, _levels(self._overview), "JPEG")

    def tile(self, column: int, row: int) -> bytes:
        left, top = column * TILE_PX, row * TILE_PX
        width = min(TILE_PX, self._photograph.width - left)
        height = min(TILE_PX, self._photograph.height - top)
        grey = self._photograph.grey(left, top, width, height)
        return _encoded(grey, _levels(self._overview), "PNG")
