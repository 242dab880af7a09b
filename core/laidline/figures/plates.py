"""A photograph for a figure, with its scale bar and whatever is marked on it."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont

from laidline.figures.style import GREEN

LEAST_MARKED_PX = 512
"""A smaller picture is enlarged before it is marked, so that the marks are sharp."""


def size_px(jpeg: bytes) -> tuple[int, int]:
    """Return the width and height of a JPEG, without decoding it."""
    return Image.open(io.BytesIO(jpeg)).size


@dataclass(frozen=True, kw_only=True)
class Picture:
    """One captioned photograph. Places on it are shares of its width, from its top left."""

    jpeg: bytes
    """Empty for a record that has no image."""
    caption: str = ""
    width_mm: float | None = None
    """The width of paper that it shows. With it, the picture gets a scale bar."""
    squares: Sequence[tuple[float, float, float]] = ()
    """The left, top and side of each square to outline."""
    lines: Sequence[tuple[float, float, float, float]] = ()
    """The two ends, x and y of each, of lines to draw, such as those of a ruling."""
    ink: str = GREEN
    """The colour of the squares and lines."""
    turn: int = 0
    """The quarter turns anticlockwise at which it is shown, with its squares and lines."""

    @property
    def is_redrawn(self) -> bool:
        """Whether it is marked or turned before it is shown."""
        return bool(self.width_mm or self.squares or self.lines or self.turn)

    @property
    def enlargement(self) -> int:
        """How many times it is enlarged before it is marked."""
        return math.ceil(LEAST_MARKED_PX / size_px(self.jpeg)[0]) if self.is_redrawn else 1


def bar_length_mm(width_mm: float) -> float:
    """Return the longest round length (1, 2 or 5 times a power of ten) within 40% of a width."""
    most = 0.4 * width_mm
    power = 10.0 ** math.floor(math.log10(most))
    return max(step * power for step in (1, 2, 5) if step == 1 or step * power <= most)


def _draw_scale_bar(image: Image.Image, width_mm: float) -> None:
    pen = ImageDraw.Draw(image)
    length_mm = bar_length_mm(width_mm)
    length_px = image.width * length_mm / width_mm
    unit = image.width / 48
    left = 2 * unit
    bottom = image.height - 2 * unit
    font = ImageFont.load_default(2.8 * unit)
    words = f"{length_mm:g} mm"
    right = left + max(length_px, pen.textlength(words, font))
    pen.rectangle([unit, bottom - 4.4 * unit, right + unit, bottom + unit], fill="white")
    pen.rectangle([left, bottom - 0.6 * unit, left + length_px - 1, bottom], fill="black")
    pen.text((left, bottom - 1.4 * unit), words, "black", font, "ls")


def annotated(picture: Picture) -> bytes:
    """Return the picture as a JPEG, with its scale bar, squares and lines drawn in."""
    if not picture.is_redrawn:
        return picture.jpeg
    image = Image.open(io.BytesIO(picture.jpeg)).convert("RGB")
    factor = picture.enlargement
    image = image.resize((image.width * factor, image.height * factor), Image.Resampling.BICUBIC)
    pen = ImageDraw.Draw(image)
    stroke_px = image.width // 160
    for left, top, side in picture.squares:
        corners = [image.width * share for share in (left, top, left + side, top + side)]
        pen.rectangle(corners, outline=picture.ink, width=stroke_px)
    for ends in picture.lines:
        pen.line([image.width * share for share in ends], picture.ink, stroke_px)
    image = image.rotate(90 * picture.turn, expand=True)
    if picture.width_mm:
        _draw_scale_bar(image, picture.width_mm)
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90)
    return file.getvalue()
