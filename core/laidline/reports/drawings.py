"""Still pictures for documents. Plotly needs a browser to make those, so these use Matplotlib."""

import io
import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from laidline.domain.finding import DatedMatch, QueryImage
from laidline.domain.verdict import Calibration
from laidline.figures.evidence import bars, histograms
from laidline.figures.style import BLUE, ORANGE


def _png(figure: Figure) -> io.BytesIO:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=200)
    file.seek(0)
    return file


def _axes(height: float) -> tuple[Figure, Axes]:
    figure = Figure((6.7, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)
    return figure, axes


def distributions(calibration: Calibration, distances: Sequence[float]) -> io.BytesIO:
    figure, axes = _axes(1.7)
    edges, present, absent = histograms(calibration, distances)
    axes.stairs(
        present, edges, fill=True, color=BLUE, alpha=0.6, label="Paper present in the collection"
    )
    axes.stairs(absent, edges, fill=True, color=ORANGE, alpha=0.6, label="Paper absent")
    axes.axvspan(
        calibration.match_below,
        calibration.none_above,
        color="0.5",
        alpha=0.15,
        label='"Possible"',
        lw=0,
    )
    ends = (0, 1 if len(distances) == 1 else 0.2)
    label = "The query" if len(distances) == 1 else "The sheets studied"
    axes.vlines(
        np.minimum(distances, edges[-1]),
        *ends,
        "black",
        transform=axes.get_xaxis_transform(),
        label=label,
    )
    axes.set_xlabel("Distance to the closest paper", fontsize=8)
    axes.set_yticks([])
    axes.legend(fontsize=7, frameon=False)
    return _png(figure)


def timeline(dated: Sequence[DatedMatch]) -> io.BytesIO | None:
    spans = bars([(f"{each.id} {each.maker}", each.years) for each in dated])
    if not spans:
        return None
    figure, axes = _axes(0.5 + 0.2 * len(spans))
    labels, firsts, lasts = zip(*spans, strict=True)
    axes.barh(range(len(spans)), np.subtract(lasts, firsts) + 1, 0.6, left=firsts, color=BLUE)
    axes.set_yticks(range(len(spans)), labels, parse_math=False)
    axes.set(xlim=(min(firsts) - 15, max(lasts) + 15), ylim=(len(spans) - 0.4, -0.6))
    return _png(figure)


def annotated(
    jpeg: bytes, width_mm: float | None, squares: Sequence[tuple[float, float, float]] = ()
) -> io.BytesIO:
    """With a scale bar where the scale is known, and squares given as shares of the width."""
    image = Image.open(io.BytesIO(jpeg)).convert("RGB")
    pen, (width, height) = ImageDraw.Draw(image), image.size
    for left, top, side in squares:
        pen.rectangle(
            [width * n for n in (left, top, left + side, top + side)],
            outline=ORANGE,
            width=max(width // 160, 2),
        )
    if width_mm:
        mm, unit = 10.0 ** math.floor(math.log10(width_mm / 2)), width / 40
        font, right = ImageFont.load_default(2 * unit), unit + width * mm / width_mm
        pen.rectangle(
            [unit, height - 1.6 * unit, right, height - unit], fill="white", outline="black"
        )
        pen.text(
            (unit, height - 2 * unit),
            f"{mm:g} mm",
            "white",
            font,
            "ls",
            stroke_width=1,
            stroke_fill="black",
        )
    file = io.BytesIO()
    image.save(file, "JPEG", quality=92)
    file.seek(0)
    return file


def whole_capture(shown: QueryImage) -> io.BytesIO:
    box = shown.box
    window = (box.left / shown.width, box.top / shown.width, box.side / shown.width)
    return annotated(
        shown.overview, shown.um_per_px and shown.um_per_px * shown.width / 1000, [window]
    )
