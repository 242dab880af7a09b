"""Many small square pictures in one file, so that a browser can fetch thousands at once."""

import io
import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

_MIDDLE_GREY = 128


def shrunk(jpeg: Path, side_px: int) -> Image.Image | None:
    """Return a square JPEG at about that size, or None if the file is missing or damaged."""
    try:
        with Image.open(jpeg, formats=["JPEG"]) as image:
            image.draft("L", (side_px, side_px))  # the decoder then skips the fine detail
            return image.convert("L")
    except OSError:
        return None


def mosaic(
    pictures: Sequence[Image.Image | None], side_px: int, across: int, *, lossless: bool = False
) -> bytes:
    """Return a JPEG, or a PNG, of the pictures in rows. A missing one leaves its cell grey."""
    size = (min(across, len(pictures)) * side_px, math.ceil(len(pictures) / across) * side_px)
    whole = Image.new("L", size, _MIDDLE_GREY)
    for number, picture in enumerate(pictures):
        if picture is not None:
            row, column = divmod(number, across)
            cell = picture.resize((side_px, side_px), Image.Resampling.HAMMING)
            whole.paste(cell, (column * side_px, row * side_px))
    file = io.BytesIO()
    whole.save(file, "PNG" if lossless else "JPEG", quality=85, compress_level=1)
    return file.getvalue()
