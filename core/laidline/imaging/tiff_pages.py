"""Find the one picture among a TIFF's pages, and the bytes that hold it."""

import math
import re
from dataclasses import dataclass
from itertools import chain, islice, pairwise, repeat
from typing import Any

import numpy as np
import tifffile
from tifffile import COMPRESSION, PHOTOMETRIC

from laidline.errors import ImageError

MAX_PAGES = 64

_FAIL_WHEN_CUT = (
    COMPRESSION.LZW,
    COMPRESSION.ADOBE_DEFLATE,
    COMPRESSION.DEFLATE,
    COMPRESSION.PACKBITS,
    COMPRESSION.ZSTD,
)
"""The decoder of a JPEG, unlike these, makes up the pixels that it lacks."""


@dataclass(frozen=True)
class Picture:
    """The pages that hold a file's picture: one, or one each for red, green and blue."""

    planes: list[Any]
    has_display_copy: bool


def _too_many_pages(count: int) -> ImageError:
    return ImageError(f"the file holds {count} pages. Save each page as a file of its own.")


def _pages(file: tifffile.TiffFile) -> list[Any]:
    """Return the file's pages, and the pages that hang under them (SubIFDs)."""
    pages: list[Any] = list(islice(file.pages, MAX_PAGES + 1))
    if len(pages) > MAX_PAGES:
        raise _too_many_pages(len(file.pages))
    for page in pages.copy():
        pages.extend(islice(page.pages or (), MAX_PAGES))
    return pages


def _long_side(page: Any) -> int:
    return int(max(page.imagewidth, page.imagelength))


def _without_previews(pages: list[Any]) -> list[Any]:
    """A preview is marked as reduced or, since many programs mark nothing, has half the size."""
    pictures = [page for page in pages if not page.is_mask]
    unreduced = [page for page in pictures if not page.is_reduced]
    largest = max(unreduced or pictures, key=_long_side)
    return [page for page in unreduced if _long_side(page) > _long_side(largest) / 2] or [largest]


def _without_display_copy(pages: list[Any]) -> list[Any]:
    """A microscope's program adds one page of 8 bits to deeper ones, for viewers that need it."""
    deep = [page for page in pages if np.max(page.bitspersample) > 8]
    is_one_copy = len(pages) - len(deep) == 1
    return deep if is_one_copy and max(pages, key=_rank) in deep else pages


def _rank(page: Any) -> tuple[int, int]:
    return _long_side(page), int(np.max(page.bitspersample))


def _are_colours(file: tifffile.TiffFile, pages: list[Any]) -> bool:
    """Return whether the pages are three channels. Three depths of focus look just the same."""
    kinds = {(page.shape, page.dtype, page.samplesperpixel, page.photometric) for page in pages}
    first = pages[0]
    is_grey = first.samplesperpixel == 1 and first.photometric == PHOTOMETRIC.MINISBLACK
    if len(pages) != 3 or len(kinds) > 1 or not is_grey:
        return False
    if file.ome_metadata:
        return bool(re.search(r"""SizeC=["']3["']""", file.ome_metadata))
    if file.imagej_metadata:
        labels = [str(label).casefold() for label in file.imagej_metadata.get("Labels", ())]
        return file.imagej_metadata.get("channels") == 3 or labels == ["red", "green", "blue"]
    return bool(re.search(r'"axes": ?"[CS]YX"', first.description))


def _row_bytes(page: Any) -> int:
    _, _, _, columns, samples = page.shaped
    bits: int = columns * samples * page.bitspersample
    return math.ceil(bits / 8)


def _mend_strip_height(page: Any, *, is_plain: bool) -> None:
    """Where the stated height does not suit the number of strips, go by where they begin."""
    planes, _, rows, _, _ = page.shaped
    starts = page.tags.valueof("StripOffsets", ())
    heights = [page.rowsperstrip, rows]
    if is_plain and len(starts) > planes:
        heights.append((starts[1] - starts[0]) // _row_bytes(page))
    for height in heights:
        if height > 0 and math.ceil(rows / height) * planes == len(starts):
            page.rowsperstrip, page.dataoffsets = height, starts
            return


def _plain_counts(page: Any) -> list[int]:
    """Return the length of each strip of an uncompressed page, as its rows and columns fix it."""
    planes, _, rows, _, _ = page.shaped
    step = page.rowsperstrip
    return [min(step, rows - top) * _row_bytes(page) for top in range(0, rows, step)] * int(planes)


def _compressed_counts(page: Any, file_bytes: int) -> list[int]:
    """Return the length of each compressed strip: as stated if it can be, else up to the next."""
    edges = sorted({*page.dataoffsets, page.offset, file_bytes})
    room = {start: end - start for start, end in pairwise(edges)}
    room[0] = 0  # a strip that was never written
    stated = zip(page.dataoffsets, chain(page.databytecounts, repeat(0)), strict=False)
    return [min(count, room[start]) or room[start] for start, count in stated]


def _mend_strips(page: Any, file_bytes: int) -> None:
    """Set right the lengths that a camera's program has got wrong, and refuse a cut file."""
    is_regular = not (page.is_tiled or page.is_subsampled) and isinstance(page.bitspersample, int)
    is_plain = page.compression == COMPRESSION.NONE and is_regular
    _mend_strip_height(page, is_plain=is_plain)
    starts = page.dataoffsets
    counts = list(page.databytecounts)
    if is_plain:
        counts = _plain_counts(page)
        starts = starts[: len(counts)]
    elif page.compression in _FAIL_WHEN_CUT and max(starts) < file_bytes:
        counts = _compressed_counts(page, file_bytes)
    for start, count in zip(starts, counts, strict=True):
        if start + count > file_bytes or start < page.offset < start + count:
            raise ValueError("cut short")
    page.dataoffsets, page.databytecounts = tuple(starts), tuple(counts)


def picture_in(file: tifffile.TiffFile) -> Picture:
    """Return the one real picture, or refuse a file that holds several."""
    full = _without_previews(_pages(file))
    planes = _without_display_copy(full)
    depth = planes[0].imagedepth
    if depth > 1 or (len(planes) > 1 and not _are_colours(file, planes)):
        raise _too_many_pages(max(len(full), depth))
    for page in planes:
        _mend_strips(page, file.filehandle.size)
    return Picture(planes, has_display_copy=len(planes) < len(full))
