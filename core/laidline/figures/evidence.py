"""What a verdict rests on: the two distributions, and the dates of the matches."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from plotly import graph_objects as go

from laidline.domain.verdict import Calibration
from laidline.domain.years import Years
from laidline.figures.style import BLUE, GREY, ORANGE, figure, literal

Floats = NDArray[np.float64]

OPEN_END_YEARS = 20
MAX_BARS = 20


def histograms(
    calibration: Calibration, distances: Sequence[float]
) -> tuple[Floats, Floats, Floats]:
    """Edges and two counts. The last bin takes the far tail, so that the overlap has room."""
    top = max(float(np.quantile(calibration.absent, 0.9)), 1.3 * (calibration.none_above or 0))
    top = max(top, min(1.05 * max(distances), 2 * top)) or 1.0
    edges = np.linspace(
        0.9 * min(*calibration.present, *calibration.absent, *distances, top / 2), top, 41
    )
    present, absent = (
        np.histogram(np.minimum(x, top), edges)[0]
        for x in (calibration.present, calibration.absent)
    )
    return edges, present.astype(np.float64), absent.astype(np.float64)


def bars(dated: Sequence[tuple[str, Years | None]]) -> list[tuple[str, int, int]]:
    """Label, first and last year of the closest few, earliest first. An open end says so."""
    spans = []
    for label, years in [(label, years) for label, years in dated if years][:MAX_BARS]:
        first = years.first or (years.last or 0) - OPEN_END_YEARS
        note = " (or earlier)" if years.first is None else " (or later)" * (years.last is None)
        spans.append((label.strip()[:48] + note, first, years.last or first + OPEN_END_YEARS))
    return sorted(spans, key=lambda span: span[1:])


def distributions(calibration: Calibration, distance: float) -> go.Figure:
    edges, present, absent = histograms(calibration, [distance])
    drawn = figure(
        190,
        barmode="overlay",
        bargap=0,
        yaxis={"visible": False},
        xaxis={"title": {"text": "Distance to the closest paper", "standoff": 4}},
    )
    middles = (edges[1:] + edges[:-1]) / 2
    drawn.add_bar(x=middles, y=present, name="Paper present", marker_color=BLUE, opacity=0.7)
    drawn.add_bar(x=middles, y=absent, name="Absent", marker_color=ORANGE, opacity=0.7)
    band = {
        "fillcolor": GREY,
        "opacity": 0.18,
        "line_width": 0,
        "name": "Possible",
        "showlegend": True,
    }
    drawn.add_shape(
        type="rect",
        x0=calibration.match_below,
        x1=calibration.none_above or edges[-1],
        y0=0,
        y1=1,
        yref="paper",
        **band,
    )
    top, line = max(present.max(), absent.max()), {"color": "#d55e00", "width": 3}
    drawn.add_scatter(
        x=[min(distance, edges[-1])] * 2, y=[0, top], mode="lines", line=line, name="Query"
    )
    return drawn


def timeline(dated: Sequence[tuple[str, Years | None]]) -> go.Figure | None:
    if not (spans := bars(dated)):
        return None
    labels, firsts, lasts = zip(*spans, strict=True)
    rows = list(range(len(spans)))
    drawn = figure(
        70 + 22 * len(spans),
        xaxis={"range": [min(firsts) - 15, max(lasts) + 15], "showgrid": True},
        yaxis={
            "tickvals": rows,
            "ticktext": [literal(label) for label in labels],
            "autorange": "reversed",
        },
    )
    drawn.add_bar(
        y=rows,
        base=firsts,
        x=np.subtract(lasts, firsts) + 1,
        orientation="h",
        width=0.6,
        hoverinfo="skip",
        marker_color=BLUE,
    )
    return drawn
