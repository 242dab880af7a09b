"""What a verdict rests on: the distances in trial searches, and the dates of the matches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from plotly import graph_objects as go

from laidline.domain.verdict import Calibration
from laidline.domain.years import Years
from laidline.figures.style import BLUE, GREY, ORANGE, PURPLE, figure, literal

OPEN_END_YEARS = 20
MAX_BARS = 20
_BINS = 30
_QUERY_LINE = {"color": "#222222", "width": 3}


def _edges(limits: Calibration, distance: float) -> np.ndarray:
    """The last bin takes the far tail, so that the overlap has room."""
    top = max(float(np.quantile(limits.absent, 0.9)), 1.2 * (limits.none_above or 0))
    top = max(top, min(1.05 * distance, 2 * top)) or 1.0
    bottom = 0.9 * min(*limits.present, *limits.absent, distance)
    return np.linspace(bottom, top, _BINS + 1)


def distributions(limits: Calibration, distance: float) -> go.Figure:
    """Draw how close papers came in the trials, with the query's distance among them."""
    edges = _edges(limits, distance)
    middles = (edges[1:] + edges[:-1]) / 2
    drawn = figure(
        190,
        barmode="overlay",
        bargap=0,
        yaxis={"visible": False},
        xaxis={"title": {"text": "Distance to the closest paper", "standoff": 4}},
    )
    tallest = 0
    for name, colour, distances in (
        ("Paper is here", ORANGE, limits.present),
        ("Paper is not here", GREY, limits.absent),
    ):
        if distances:
            counts = np.histogram(np.minimum(distances, edges[-1]), edges)[0]
            drawn.add_bar(x=middles, y=counts, name=name, marker_color=colour, opacity=0.7)
            tallest = max(tallest, counts.max())
    drawn.add_shape(
        type="rect",
        x0=limits.match_below,
        x1=min(limits.plausible_below, edges[-1]),
        y0=0,
        y1=1,
        yref="paper",
        fillcolor=PURPLE,
        opacity=0.14,
        line_width=0,
        name="Possible",
        showlegend=True,
    )
    place = min(distance, edges[-1])
    drawn.add_scatter(
        x=[place, place], y=[0, tallest], mode="lines", line=_QUERY_LINE, name="This sheet"
    )
    return drawn


@dataclass(frozen=True)
class _Bar:
    label: str
    first: int
    last: int


def _bar(label: str, years: Years) -> _Bar:
    """An open end is drawn some years long, and its label says so."""
    label = label.strip()[:48]
    if years.first is None:
        last = years.last or 0
        return _Bar(f"{label} (or earlier)", last - OPEN_END_YEARS, last)
    if years.last is None:
        return _Bar(f"{label} (or later)", years.first, years.first + OPEN_END_YEARS)
    return _Bar(label, years.first, years.last)


def timeline(dated: Sequence[tuple[str, Years | None]]) -> go.Figure | None:
    """Draw the years of the first few labelled papers, or return None if none is dated."""
    bars = [_bar(label, years) for label, years in dated if years][:MAX_BARS]
    if not bars:
        return None
    bars.sort(key=lambda bar: (bar.first, bar.last))
    rows = list(range(len(bars)))
    extent = [bars[0].first - 15, max(bar.last for bar in bars) + 15]
    drawn = figure(
        70 + 22 * len(bars),
        xaxis={"range": extent, "showgrid": True},
        yaxis={
            "tickvals": rows,
            "ticktext": [literal(bar.label) for bar in bars],
            "autorange": "reversed",
        },
    )
    drawn.add_bar(
        y=rows,
        base=[bar.first for bar in bars],
        x=[bar.last - bar.first + 1 for bar in bars],
        orientation="h",
        width=0.6,
        hoverinfo="skip",
        marker_color=BLUE,
    )
    return drawn
