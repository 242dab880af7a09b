"""Open an image file as upright grey, at its full bit depth."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, TypeAlias

import numpy as np
import pyvips
from numpy.typing import NDArray
from PIL import BmpImagePlugin, Jpeg2KImagePlugin

from laidline.errors import ImageError
from laidline.imaging import tiff

Source: TypeAlias = Path | bytes

MAX_BYTES = 500_000_000
MAX_PIXELS = 250_000_000
FORMATS = "TIFF, PNG, JPEG, BMP, WebP or JPEG 2000"

# libvips also opens SVG and PDF, and remembers a file by its name after the file has changed.
pyvips.operation_block_set("VipsForeignLoad", True)
for _loader in ("Png", "Jpeg", "Webp"):
    pyvips.operation_block_set(f"VipsForeignLoad{_loader}", False)
pyvips.cache_set_max(0)

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_JPEG_2000 = (b"\x00\x00\x00\x0cjP  ", b"\xff\x4f\xff\x51")
_TIFF = (b"II*\x00", b"MM\x00*", b"II+\x00", b"MM\x00+")
_OTHERS = (b"\x89PNG", b"\xff\xd8\xff", b"RIFF")


def check_bytes(size: int) -> None:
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
    except ImageError:
        raise
    except Exception as error:  # a decoder fails on a damaged file in every way there is
        raise ImageError(
            "the file is damaged or cut short, or is compressed in an unusual way. "
            "Copy it again, or save it as a plain TIFF or PNG."
        ) from error


def _stream(source: Source) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def _by_libvips(source: Source) -> pyvips.Image:
    """Without `fail_on`, the missing end of a cut file would be silently black."""
    if isinstance(source, Path):
        opened = pyvips.Source.new_from_file(os.fsencode(source))
        image = pyvips.Image.new_from_source(opened, "", fail_on="error")
    else:
        image = pyvips.Image.new_from_buffer(source, "", fail_on="error")
    if image.get_n_pages() > 1:
        raise ImageError("the file is an animation. Save each frame as a file of its own.")
    return image.autorot()


class Photograph:
    """An opened image. Making one reads only the header; `grey` decodes."""

    def __init__(self, source: Source) -> None:
        self._source = source
        with _decoding():
            check_bytes(source.stat().st_size if isinstance(source, Path) else len(source))
            with _stream(source) as stream:
                self._start = stream.read(12)
                stream.seek(0)
                # Not `Image.open`, whose own pixel limit is lower than ours.
                if self._start.startswith(b"BM"):
                    size = BmpImagePlugin.BmpImageFile(stream).size
                elif self._start.startswith(_JPEG_2000):
                    size = Jpeg2KImagePlugin.Jpeg2KImageFile(stream).size
                elif self._start.startswith(_TIFF):
                    size = tiff.upright_size(stream)
                elif self._start.startswith(_OTHERS):
                    size = self._image.width, self._image.height
                else:
                    raise ImageError(f"the file is not a {FORMATS} image, whatever its name says.")
        _check_pixels(*size)
        self.width: int = size[0]
        self.height: int = size[1]

    @cached_property
    def _image(self) -> pyvips.Image:
        if self._start.startswith(_OTHERS):
            image = _by_libvips(self._source)
        elif self._start.startswith(_TIFF):
            with _stream(self._source) as stream:
                image = tiff.decode(stream)
        else:
            with _stream(self._source) as stream:
                if self._start.startswith(b"BM"):
                    pixels = np.asarray(BmpImagePlugin.BmpImageFile(stream).convert("RGB"))
                else:
                    from imagecodecs import jpeg2k_decode  # Pillow cuts 16-bit colour to 8 bits

                    pixels = jpeg2k_decode(stream.read())
            image = pyvips.Image.new_from_array(pixels)
        if image.interpretation == "cmyk" and image.get_typeof("icc-profile-data"):
            return image.icc_transform("srgb", embedded=True, depth=16)
        return image

    @property
    def _colours(self) -> int:
        if self._image.interpretation == "cmyk":
            return 4
        return 3 if self._image.bands >= 3 else 1

    @cached_property
    def _white(self) -> float:
        """The value of white. Cameras put 10 or 12 bits in 16, and floats follow no rule."""
        if self._image.format == "uchar":
            return 255.0
        if self._colours == 4 and self._image.format == "ushort":
            return 65535.0
        peak = float(self._image[: self._colours].max())
        if self._image.format == "ushort":
            return next(full for full in (255.0, 1023.0, 4095.0, 65535.0) if peak <= full)
        if not peak > 0:
            return 1.0
        fitting = (full for full in (1.0, 255.0, 1023.0, 4095.0, 65535.0) if 1 <= full / peak < 16)
        return next(fitting, peak)

    def _to_grey(self, pixels: NDArray[np.float32]) -> NDArray[np.float32]:
        if self._colours == 4:
            pixels = (self._white - pixels[..., :3]) * (1 - pixels[..., 3:4] / self._white)
        grey = pixels[..., 0] if self._colours == 1 else pixels[..., :3] @ _LUMA
        return grey / np.float32(self._white)

    def _region(
        self, left: int, top: int, width: int, height: int, shrink: int
    ) -> NDArray[np.float32]:
        region = self._image.crop(left, top, width, height)
        region = region.shrink(shrink, shrink) if shrink > 1 else region
        return np.atleast_3d(region.numpy()).astype(np.float32)

    def grey(
        self, left: int, top: int, width: int, height: int, shrink: int = 1
    ) -> NDArray[np.float32]:
        """A region for display, 0 for black and 1 for white."""
        with _decoding():
            return np.nan_to_num(self._to_grey(self._region(left, top, width, height, shrink)))

    def measured(self, left: int, top: int, side: int) -> NDArray[np.float32]:
        """A square for analysis. Refused unless each of its pixels is a real brightness."""
        with _decoding():
            pixels = self._region(left, top, side, side, shrink=max(side // 2048, 1))
            grey = self._to_grey(pixels)
        if not np.isfinite(grey).all():
            raise ImageError("the window holds pixels that are not numbers. Export it again.")
        if grey.min() < -0.25 * abs(grey.mean()):
            raise ImageError(
                "the image holds negative values, so it is not a plain photograph. "
                "Use the capture from before it was normalised."
            )
        if pixels.shape[2] > self._colours and pixels[..., -1].min() == 0 < pixels[..., -1].max():
            raise ImageError("part of the window is transparent. Use the unmasked capture.")
        return grey
