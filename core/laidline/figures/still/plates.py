"""Save a plate of captioned photographs as a file."""

import io
import math
import textwrap
from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from laidline.domain.printable import printable
from laidline.figures.plates import Picture, annotated
from laidline.figures.still.files import WIDTH_INCHES, FileKind, saved

_CAPTION_INCHES = 0.45
_CAPTION_LINES = 3
_LETTERS_AN_INCH = 15
_GAP = 0.04
"""The share of each column that is left empty."""


def _caption(text: str, width_inches: float) -> str:
    letters = int(width_inches * _LETTERS_AN_INCH)
    lines = [line for part in printable(text).split("\n") for line in textwrap.wrap(part, letters)]
    return "\n".join(lines[:_CAPTION_LINES])


def _draw(pictures: Sequence[Picture], across: int, figure: Figure) -> None:
    rows = math.ceil(len(pictures) / across)
    caption_share = _CAPTION_INCHES / figure.get_figheight()
    for number, picture in enumerate(pictures):
        row, column = divmod(number, across)
        bottom = 1 - (row + 1) / rows + caption_share
        axes = figure.add_axes(
            (column / across, bottom, (1 - _GAP) / across, 1 / rows - caption_share)
        )
        axes.set_axis_off()
        if picture.jpeg:
            axes.imshow(np.asarray(Image.open(io.BytesIO(annotated(picture))).convert("RGB")))
        caption = _caption(picture.caption, WIDTH_INCHES / across)
        axes.text(0, -0.02, caption, transform=axes.transAxes, va="top")


def plate_file(pictures: Sequence[Picture], kind: FileKind, across: int = 4) -> bytes:
    """Return pictures in rows of `across`, with their scale bars, as SVG, PDF or 300 dpi PNG."""
    across = min(across, len(pictures))
    row_inches = (1 - _GAP) * WIDTH_INCHES / across + _CAPTION_INCHES
    height_inches = row_inches * math.ceil(len(pictures) / across)
    return saved(partial(_draw, pictures, across), kind, height_inches=height_inches)
