"""TIFF through tifffile, which reads kinds that libvips does not: doubles, packed bits, zstd."""

import logging
from collections.abc import Sequence
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
import pyvips
import tifffile
from tifffile import PHOTOMETRIC

from laidline.errors import ImageError

MAX_PAGES = 64
IN_MEMORY_BYTES = 300_000_000

logging.getLogger("tifffile").setLevel(logging.CRITICAL)  # we say what is wrong ourselves


def _full_page(file: tifffile.TiffFile) -> Any:
    """The one real picture. A page of half its size or less is a preview."""
    pages: Sequence[Any] = list(islice(file.pages, MAX_PAGES + 1))
    sides = [max(page.imagewidth, page.imagelength) for page in pages]
    full = [page for page, side in zip(pages, sides, strict=True) if side > max(sides) / 2]
    if not full:
        raise ValueError("no pages")
    if len(full) > 1 or len(pages) > MAX_PAGES or full[0].imagedepth > 1:
        count = max(len(file.pages), full[0].imagedepth)
        raise ImageError(f"the file holds {count} pages. Save each page as a file of its own.")
    ends = map(sum, zip(full[0].dataoffsets, full[0].databytecounts, strict=True))
    if max(ends) > file.filehandle.size:
        raise ValueError("cut short")
    return full[0]


def _orientation(page: Any) -> int:
    return int(page.tags.valueof("Orientation", 1))


def upright_size(stream: BinaryIO) -> tuple[int, int]:
    with tifffile.TiffFile(stream, name="image") as file:
        page = _full_page(file)
        if page.samplesperpixel > 5:
            raise ImageError(f"the file holds {page.samplesperpixel} channels. Save one as grey.")
        size = page.imagewidth, page.imagelength
        return size[::-1] if _orientation(page) > 4 else size


def decode(stream: BinaryIO) -> pyvips.Image:
    with tifffile.TiffFile(stream, name="image") as file:
        page = _full_page(file)
        pixels = page.asarray(out="memmap" if page.nbytes > IN_MEMORY_BYTES else None, maxworkers=1)
        pixels = np.moveaxis(pixels, 0, -1) if page.axes[0] == "S" else pixels
        kind, profile, orientation = page.photometric, page.iccprofile, _orientation(page)
        if kind == PHOTOMETRIC.PALETTE:
            pixels = page.colormap.T[pixels]
        elif pixels.dtype == np.float16:
            pixels = pixels.astype(np.float32)
        elif page.bitspersample < 8:
            pixels = pixels.astype(np.uint8) * (255 // (2**page.bitspersample - 1))
        from_jpeg = kind == PHOTOMETRIC.YCBCR and page.compression in (6, 7)
        if kind > PHOTOMETRIC.SEPARATED and not from_jpeg:
            raise ImageError("the file's colours are in Lab or raw form. Save it as RGB or grey.")
        white = 1.0 if pixels.dtype.kind == "f" else 2 ** max(page.bitspersample, 8) - 1
    image = pyvips.Image.new_from_array(np.atleast_3d(pixels))
    if kind == PHOTOMETRIC.MINISWHITE:
        image = (white - image[0]).cast(image.format)
    image = image.copy(interpretation="cmyk" if kind == PHOTOMETRIC.SEPARATED else "multiband")
    image.set_type(pyvips.GValue.gint_type, "orientation", orientation)
    if profile:
        image.set_type(pyvips.GValue.blob_type, "icc-profile-data", profile)
    return image.autorot()
