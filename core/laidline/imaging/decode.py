"""Open an image file as upright grey in the tones of sRGB, at its full bit depth."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyvips
from numpy.typing import NDArray

from laidline.domain.geometry import StatedScale
from laidline.errors import ImageError
from laidline.imaging import formats, tone
from laidline.imaging.picture import Pixels, Source

__all__ = ["MAX_BYTES", "MAX_PIXELS", "Photograph", "Source", "check_bytes"]

MAX_BYTES = 500_000_000
MAX_PIXELS = 250_000_000

_USUAL_WHITES = (255.0, 1023.0, 4095.0, 65535.0)
_STRIP_ROWS = 32
_LARGEST_UNSHRUNK_PX = 2048


def check_bytes(size: int) -> None:
    """Refuse a file of this many bytes if it is empty or over the limit."""
    if size == 0:
        raise ImageError("the file is empty. Copy or export it again.")
    if size > MAX_BYTES:
        raise ImageError(f"the file is over the limit of {MAX_BYTES // 10**6} MB. Crop it first.")


def _check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ImageError(
            f"{width}×{height} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels. "
            "Crop it first."
        )


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise ImageError(f"the file cannot be opened ({error.strerror}).") from error
    except (ImageError, ImportError):
        raise
    except Exception as error:  # a decoder fails on a damaged file in every way there is
        raise ImageError(
            "the file is damaged or cut short, or is compressed in an unusual way. "
            "Copy it again, or save it as a plain TIFF or PNG."
        ) from error


def _white_of(pixels: Pixels, *, has_curve: bool) -> float:
    """Return white, for over 8 bits. Cameras put 10 or 12 bits in 16, and floats follow no rule."""
    image = pixels.image
    if image.format == "ushort" and pixels.colours == 4:
        return 65535.0
    peak = float(image[: pixels.colours].max())
    if pixels.white is not None and peak <= pixels.white:
        return pixels.white
    if image.format == "ushort":
        if has_curve:  # a declared curve spans all that the file can hold
            return 65535.0
        return min(white for white in _USUAL_WHITES if peak <= white)
    is_declared = has_curve or pixels.white_is_zero
    if not peak > 0 or (is_declared and peak <= 1):
        return 1.0
    fitting = [white for white in (1.0, *_USUAL_WHITES) if peak <= white < 16 * peak]
    return min(fitting, default=peak)


def _bands(region: pyvips.Image, shrink: int) -> NDArray[Any]:
    """Return a region's stored values as (rows, columns, bands)."""
    if shrink > 1:
        region = region.shrink(shrink, shrink)
    return np.atleast_3d(region.numpy())


def _check_is_brightness(grey: NDArray[np.float32]) -> None:
    if not np.isfinite(grey).all():
        raise ImageError("the window holds pixels that are not numbers. Export it again.")
    if grey.min() < -0.25 * abs(grey.mean()):
        raise ImageError(
            "the image holds negative values, so it is not a plain photograph. "
            "Use the capture from before it was normalised."
        )


class Photograph:
    """An opened image. Making one reads only the header, and its pixels are decoded on demand."""

    def __init__(self, source: Source) -> None:
        self._source = source
        with _decoding():
            check_bytes(source.stat().st_size if isinstance(source, Path) else len(source))
            self._reader = formats.reader_for(source)
            self._header = self._reader.header(source)
        self.width: int = self._header.width
        self.height: int = self._header.height
        self.stated_scale: StatedScale | None = self._header.stated_scale
        self.is_retoned: bool = self._header.curve is not None
        self.has_display_copy: bool = self._header.has_display_copy
        _check_pixels(self.width, self.height)

    @property
    def nbytes(self) -> int:
        """Roughly how much memory it takes once it is decoded."""
        return 6 * self.width * self.height

    @cached_property
    def _pixels(self) -> Pixels:
        return self._reader.pixels(self._source)

    @cached_property
    def _whole_white(self) -> float:
        return _white_of(self._pixels, has_curve=self._header.curve is not None)

    def _to_grey(
        self, pixels: Pixels, bands: NDArray[Any], curve: tone.ToneCurve | None
    ) -> NDArray[np.float32]:
        """A strip at a time stays in the processor's cache, which a whole frame would not."""
        grey = np.empty(bands.shape[:2], np.float32)
        for top in range(0, len(bands), _STRIP_ROWS):
            rows = slice(top, top + _STRIP_ROWS)
            grey[rows] = self._strip_to_grey(pixels, bands[rows].astype(np.float32), curve)
        return grey

    def _strip_to_grey(
        self, pixels: Pixels, bands: NDArray[np.float32], curve: tone.ToneCurve | None
    ) -> NDArray[np.float32]:
        white = 255.0 if pixels.image.format == "uchar" else self._whole_white
        colours = bands[..., : pixels.colours]
        if pixels.colours == 4:
            colours = (white - colours[..., :3]) * (1 - colours[..., 3:] / white)
        if pixels.white_is_zero:
            colours = white - colours
        if curve is not None:
            colours = tone.to_srgb(np.nan_to_num(colours / white), curve)
            white = 1.0
        grey = colours[..., 0] if pixels.colours == 1 else colours @ tone.LUMA
        return grey / np.float32(white)

    def grey(
        self, left: int, top: int, width: int, height: int, shrink: int = 1
    ) -> NDArray[np.float32]:
        """Return a region, as (rows, columns) with 0 for black and 1 for white."""
        with _decoding():
            bands = _bands(self._pixels.image.crop(left, top, width, height), shrink)
            grey = self._to_grey(self._pixels, bands, self._header.curve)
        return grey if np.isfinite(grey).all() else np.nan_to_num(grey)

    def measured(self, left: int, top: int, side: int) -> NDArray[np.float32]:
        """Return a square for analysis, as `grey` does, if each pixel is a real brightness.

        A square of 4,096 pixels or more is shrunk by a whole factor.
        """
        shrink = max(side // _LARGEST_UNSHRUNK_PX, 1)
        with _decoding():
            pixels = self._pixels
            bands = _bands(pixels.image.crop(left, top, side, side), shrink)
            grey = self._to_grey(pixels, bands, None)
        _check_is_brightness(grey)
        if bands.shape[2] > pixels.colours:
            opacity = bands[..., -1]
            if opacity.min() == 0 < opacity.max():
                raise ImageError("part of the window is transparent. Use the unmasked capture.")
        if self._header.curve is not None:
            return self._to_grey(pixels, bands, self._header.curve)
        return grey
