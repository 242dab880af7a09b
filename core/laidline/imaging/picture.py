"""What the reader of each file format gives: first a header, and on demand the pixels."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TypeAlias

import pyvips

from laidline.domain.geometry import StatedScale
from laidline.imaging.tone import ToneCurve

Source: TypeAlias = Path | bytes
"""An image file on the disk, or its content."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Header:
    """What a file says about its picture, without decoding it."""

    width: int
    height: int
    """Both are those of the upright picture."""
    curve: ToneCurve | None = None
    """Brings the stored values to sRGB. None if they are sRGB, or the file does not say."""
    stated_scale: StatedScale | None = None
    has_display_copy: bool = False
    """Whether a page of 8 bits was left aside for a deeper one."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Pixels:
    """An upright picture as it is stored: its colour bands, and after them any transparency."""

    image: pyvips.Image
    colours: int
    """1 for grey, 3 for RGB or 4 for CMYK."""
    white: float | None = None
    """The largest value that a band can hold, if the file declares it."""
    white_is_zero: bool = False


def opened(source: Source) -> BinaryIO:
    """Return a stream over a file's bytes."""
    if isinstance(source, Path):
        return source.open("rb")
    return io.BytesIO(source)


def content_of(source: Source) -> bytes:
    """Return all of a file's bytes."""
    if isinstance(source, Path):
        return source.read_bytes()
    return source


def white_for_depth(bits: int) -> float | None:
    """Return the white of a declared bit depth.

    A depth of 16 declares nothing, since cameras leave it standing over 10 or 12 bits.
    """
    return 2.0**bits - 1 if bits < 16 else None
