"""Pictures for the screen. Their contrast is stretched; what is analysed never is.

A report discloses what is done here, so keep `reports/sections/treatments.py` true of it.
"""

import io
import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.domain.arrays import Mask
from laidline.imaging.decode import Photograph
from laidline.imaging.window import Window, in_16_bits

THUMBNAIL_PX = 256
OVERVIEW_PX = 1200
WHOLE_PX = 2000
"""A folio still shows its laid lines at this length."""
TILE_PX = 1024

_JPEG_QUALITY = 88
_LEFT_OUT = "#a03ca0"
_TINT = 130


def _levels(grey: NDArray[np.float32]) -> tuple[float, float]:
    """Return the black and white points. The floor keeps a smooth paper from looking rough."""
    low, high = np.percentile(grey[::2, ::2], [0.3, 99.7])
    middle = float(low + high) / 2
    half = max(0.55 * float(high - low), 0.03 * middle, 1e-6)
    return middle - half, middle + half


def _encoded(image: Image.Image, kind: str) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, quality=_JPEG_QUALITY, compress_level=1)
    return file.getvalue()


def _stretched(grey: NDArray[np.float32], levels: tuple[float, float]) -> Image.Image:
    black, white = levels
    stretched = np.clip((grey - black) * (255 / (white - black)) + 0.5, 0, 255)
    return Image.fromarray(stretched.astype(np.uint8))


def thumbnail(window: Window, side_px: int = THUMBNAIL_PX) -> bytes:
    """Return a JPEG of a window, at least `side_px` across where the window is."""
    return _encoded(window_picture(window, side_px), "JPEG")


def window_picture(window: Window, side_px: int) -> Image.Image:
    """Return a window as it is shown, at least `side_px` across where the window is."""
    image = Image.fromarray(window.astype(np.float32)).reduce(max(len(window) // side_px, 1))
    # Without the lamp's fall-off, which would be all that showed of a smooth paper.
    ramp = np.linspace(-1, 1, image.width, dtype=np.float32)
    grey = np.asarray(image)
    grey = grey - ramp * (grey.mean(0) @ ramp) / (ramp @ ramp)
    grey = grey - ramp[:, None] * (grey.mean(1) @ ramp) / (ramp @ ramp)
    return _stretched(grey, _levels(grey))


def brought_back(window: Window, magnification: float) -> Window:
    """Return a window as it would look without a magnification, at the size of a thumbnail.

    A magnified window covers too little paper, so it is repeated to fill the square. Mirroring
    would turn its light.
    """
    side = min(len(window), THUMBNAIL_PX)
    margin = len(window) * max(1 - magnification, 0) / 2
    covered = round(side / max(magnification, 1))
    box = (margin, margin, len(window) - margin, len(window) - margin)
    image = Image.fromarray(window / np.float32(65535))
    grey = np.asarray(image.resize((covered, covered), Image.Resampling.LANCZOS, box))
    return in_16_bits(np.pad(grey, (0, side - covered), mode="wrap"))


def area_picture(area: Window, left_out: Mask) -> bytes:
    """Return a JPEG of a frame's area, tinted purple wherever it was left out."""
    grey = area.astype(np.float32)
    picture = _stretched(grey, _levels(grey[~left_out][None])).convert("RGB")
    picture.paste(_LEFT_OUT, mask=Image.fromarray(left_out * np.uint8(_TINT)))
    return _encoded(picture, "JPEG")


def whole_picture(grey: NDArray[np.float32]) -> bytes:
    """Return a JPEG of a whole image, at the contrast that suits its middle, where the paper is."""
    rows, columns = grey.shape
    middle = grey[rows // 3 : rows - rows // 3, columns // 3 : columns - columns // 3]
    # Half of it at its full range, or a ruler's pale marks would be lost in the white.
    whole_range = float(grey.min()), float(grey.max()) + 1e-6
    picture = Image.blend(_stretched(grey, _levels(middle)), _stretched(grey, whole_range), 0.5)
    picture.thumbnail((WHOLE_PX, WHOLE_PX), Image.Resampling.LANCZOS)
    return _encoded(picture, "JPEG")


class Zoomable:
    """A whole photograph as an overview, and as lossless tiles of its real pixels."""

    def __init__(self, photograph: Photograph) -> None:
        self._photograph = photograph

    @property
    def nbytes(self) -> int:
        """Roughly how much memory it takes once it has been shown."""
        return self._photograph.nbytes + 4 * OVERVIEW_PX**2

    @cached_property
    def _overview(self) -> NDArray[np.float32]:
        width, height = self._photograph.width, self._photograph.height
        shrink = math.ceil(max(width, height) / OVERVIEW_PX)
        return self._photograph.grey(0, 0, width, height, shrink)

    def overview(self) -> bytes:
        """Return a JPEG of the whole photograph, at most `OVERVIEW_PX` across."""
        return _encoded(_stretched(self._overview, _levels(self._overview)), "JPEG")

    def tile(self, column: int, row: int) -> bytes:
        """Return a PNG of one tile, `TILE_PX` across or less at the edges."""
        left, top = column * TILE_PX, row * TILE_PX
        width = min(TILE_PX, self._photograph.width - left)
        height = min(TILE_PX, self._photograph.height - top)
        grey = self._photograph.grey(left, top, width, height)
        return _encoded(_stretched(grey, _levels(self._overview)), "PNG")
