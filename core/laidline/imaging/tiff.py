"""TIFF through tifffile, which reads kinds that libvips does not: doubles, packed bits, zstd."""

import logging
import re
from typing import Any

import numpy as np
import pyvips
import tifffile
from numpy.typing import NDArray
from tifffile import EXTRASAMPLE, PHOTOMETRIC

from laidline.errors import ImageError
from laidline.imaging import stated_scale, tiff_pages, tone, vips
from laidline.imaging.picture import Header, Pixels, Source, opened, white_for_depth

MAX_EXTRA_CHANNELS = 4
IN_MEMORY_BYTES = 300_000_000

_COLOURS = {
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.PALETTE: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.YCBCR: 3,
    PHOTOMETRIC.SEPARATED: 4,
}
_TRANSPARENCY = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_JPEG = (tifffile.COMPRESSION.OJPEG, tifffile.COMPRESSION.JPEG)

logging.getLogger("tifffile").setLevel(logging.CRITICAL)  # we say what is wrong ourselves


def _colours(page: Any) -> int:
    """Return how many of a page's channels hold its picture."""
    if page.photometric not in _COLOURS:
        raise ImageError(
            "the file's colours are in Lab or raw form. Export it as a TIFF in RGB or grey."
        )
    colours = _COLOURS[page.photometric]
    if not colours <= page.samplesperpixel <= colours + MAX_EXTRA_CHANNELS:
        raise ImageError(f"the file holds {page.samplesperpixel} channels. Save one as grey.")
    return colours


def _orientation(page: Any) -> int:
    return int(page.tags.valueof("Orientation", 1))


def _declared_white(file: tifffile.TiffFile, page: Any) -> float | None:
    """Return the white of a 16-bit container whose tags say that it holds fewer bits."""
    if page.dtype != np.uint16 or page.photometric == PHOTOMETRIC.PALETTE:
        return None
    bits = int(page.bitspersample)
    largest = int(np.max(page.tags.valueof("MaxSampleValue", 0)))
    # Any other value is the brightest pixel of this picture, which says nothing about white.
    if largest >= 255 and largest == 2 ** largest.bit_length() - 1:
        bits = min(bits, largest.bit_length())
    significant = re.search(r'SignificantBits="(\d\d)"', file.ome_metadata or "")
    if significant:
        bits = min(bits, int(significant[1]))
    return white_for_depth(bits)


def _profile(file: tifffile.TiffFile, page: Any) -> bytes | None:
    """Return the page's ICC profile. A picture in a SubIFD often leaves it to the page above."""
    profile: bytes | None = page.iccprofile
    if profile is None and page.is_subifd:
        return file.pages.first.iccprofile
    return profile


def header(source: Source) -> Header:
    """Return what a TIFF says about its full picture."""
    with opened(source) as stream, tifffile.TiffFile(stream, name="image") as file:
        picture = tiff_pages.picture_in(file)
        page = picture.planes[0]
        is_sideways = _orientation(page) > 4
        return Header(
            width=page.imagelength if is_sideways else page.imagewidth,
            height=page.imagewidth if is_sideways else page.imagelength,
            curve=tone.of_profile(_profile(file, page)),
            stated_scale=stated_scale.of_tiff(file, page),
            has_display_copy=picture.has_display_copy,
        )


def _channels(page: Any) -> NDArray[Any]:
    """Return a page as (rows, columns, channels): its colours, then any declared transparency."""
    stored = page.asarray(out="memmap" if page.nbytes > IN_MEMORY_BYTES else None, maxworkers=1)
    if page.axes[0] == "S":
        stored = np.moveaxis(stored, 0, -1)
    stored = np.atleast_3d(stored)
    if page.photometric == PHOTOMETRIC.PALETTE:
        return np.asarray(page.colormap.T[stored[..., 0]])

    colours = _colours(page)
    alphas = [colours + n for n, kind in enumerate(page.extrasamples) if kind in _TRANSPARENCY]
    kept = [*range(colours), *alphas[:1]]
    if len(kept) < stored.shape[2]:
        stored = stored[..., kept]
    if stored.dtype == np.float16:
        return stored.astype(np.float32)
    if page.bitspersample < 8:
        return np.asarray(stored.astype(np.uint8) * (255 // (2**page.bitspersample - 1)))
    return stored


def _upright(channels: NDArray[Any], page: Any) -> pyvips.Image:
    image = pyvips.Image.new_from_array(channels).copy(interpretation="multiband")
    image.set_type(pyvips.GValue.gint_type, "orientation", _orientation(page))
    return image.autorot()


def _ycbcr(source: Source, page: Any) -> Pixels:
    """Return the pixels of YCbCr that is not inside a JPEG, which tifffile leaves unconverted."""
    if page.is_subsampled:  # tifffile cannot unpack it, and libvips gives it as RGB
        top_page, *under = page.treeindex
        image = vips.load(source, page=top_page, subifd=under[0] if under else -1)
        return Pixels(image=image.autorot()[:3], colours=3)
    luma = _upright(_channels(page), page)[0]
    fractions = page.tags.valueof("ReferenceBlackWhite")
    if not fractions:
        return Pixels(image=luma, colours=1)
    black = fractions[0] / fractions[1]
    span = fractions[2] / fractions[3] - black
    return Pixels(image=(luma - black).clamp(min=0, max=span), colours=1, white=span)


def pixels(source: Source) -> Pixels:
    """Decode a TIFF's full picture."""
    with opened(source) as stream, tifffile.TiffFile(stream, name="image") as file:
        planes = tiff_pages.picture_in(file).planes
        page = planes[0]
        if page.photometric == PHOTOMETRIC.YCBCR and page.compression not in _JPEG:
            return _ycbcr(source, page)
        channels = np.dstack(list(map(_channels, planes))) if planes[1:] else _channels(page)
        image = _upright(channels, page)
        if page.photometric == PHOTOMETRIC.SEPARATED:
            return vips.inks(image, _profile(file, page))
        return Pixels(
            image=image,
            colours=3 if planes[1:] or page.photometric == PHOTOMETRIC.PALETTE else _colours(page),
            white=_declared_white(file, page),
            white_is_zero=page.photometric == PHOTOMETRIC.MINISWHITE,
        )
