"""Heatmaps side by side, after Figures 5 and 6 of Lackey, Grootveld and Klein."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from plotly import graph_objects as go

from laidline.figures.style import BLUE, GREY, ORANGE, figure, literal

Floats = NDArray[np.float64]

BLANK = "#e3dcc8"
"""Behind a pair that nobody judged: neither black nor white."""
_GREYS = [[0, "#000"], [1, "#fff"]]
_DIVERGING = [[0, BLUE], [0.5, "#fff"], [1, "#d55e00"]]
_GAP = 0.025


class Pane(NamedTuple):
    title: str
    values: Floats
    is_difference: bool = False


def _range(pane: Pane) -> tuple[float, float]:
    known = pane.values[np.isfinite(pane.values)]
    if pane.is_difference or not len(known):
        reach = float(np.abs(known).max(initial=0)) or 1.0
        return -reach, reach
    return float(known.min()), float(np.percentile(known, 98)) or float(known.max()) or 1.0


def _squares(borders: Sequence[int], size: int) -> tuple[list[float | None], list[float | None]]:
    xs: list[float | None] = []
    ys: list[float | None] = []
    for start, end in pairwise([0, *borders, size] if borders else []):
        low, high = start - 0.5, end - 0.5
        xs += [low, high, high, low, low, None] * (end - start > 1)
        ys += [low, low, high, high, low, None] * (end - start > 1)
    return xs, ys


def heatmaps(
    panes: Sequence[Pane],
    labels: Sequence[str],
    borders: Sequence[int],
    tree: Floats | None,
    height: int,
) -> go.Figure:
    """A heatmap reports no clicks, so a clear point lies over each cell and reports them."""
    size, width, top = len(labels), (1 + _GAP) / len(panes) - _GAP, 1.0 if tree is None else 0.84
    drawn = figure(height, showlegend=False, hoverdistance=-1, hovermode="closest", dragmode="zoom")
    ticks = {
        "tickvals": list(range(size)),
        "ticktext": [literal(label) for label in labels],
        "constrain": "domain",
    }
    plain = {"showgrid": False, "zeroline": False, "showticklabels": False, "ticks": ""}
    rows, columns = np.indices((size, size), np.int16).reshape(2, -1)
    for number, pane in enumerate(panes, 1):
        x, y, left = (
            f"x{number}".replace("x1", "x"),
            f"y{number}".replace("y1", "y"),
            (number - 1) * (width + _GAP),
        )
        on = {"xaxis": x, "yaxis": y}
        drawn.layout[f"xaxis{number}"] = {
            **ticks,
            **plain,
            "domain": [left, min(left + width, 1)],
            "anchor": y,
            "range": [-0.5, size - 0.5],
            "matches": "x" if number > 1 else None,
            "title": {"text": literal(pane.title), "standoff": 6},
        }
        drawn.layout[f"yaxis{number}"] = {
            **ticks,
            **plain,
            "domain": [0, top],
            "anchor": x,
            "range": [size - 0.5, -0.5],
            "matches": "y" if number > 1 else None,
            "showticklabels": number == 1 and size <= 30,
        }
        low, high = _range(pane)
        values, scale = pane.values.astype(np.float32), _DIVERGING if pane.is_difference else _GREYS
        drawn.add_shape(
            type="rect",
            x0=-0.5,
            y0=-0.5,
            x1=size - 0.5,
            y1=size - 0.5,
            xref=x,
            yref=y,
            fillcolor=BLANK,
            line_width=0,
            layer="below",
        )
        drawn.add_heatmap(
            z=values, zmin=low, zmax=high, colorscale=scale, showscale=False, hoverinfo="skip", **on
        )
        xs, ys = _squares(borders, size)
        drawn.add_scatter(
            x=xs, y=ys, mode="lines", line={"color": ORANGE, "width": 1.2}, hoverinfo="skip", **on
        )
        drawn.add_scattergl(
            x=columns,
            y=rows,
            customdata=values.ravel(),
            mode="markers",
            marker={"opacity": 0, "size": 3},
            hovertemplate="%{y}<br>%{x}<br>%{customdata:#.4g}<extra></extra>",
            **on,
        )
        if tree is not None and number == min(2, len(panes)):
            drawn.layout["yaxis9"] = {
                "domain": [top + 0.005, 1],
                "anchor": x,
                "visible": False,
                "fixedrange": True,
            }
            path = np.pad(tree, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
            drawn.add_scatter(
                x=path[:, 0],
                y=path[:, 1],
                xaxis=x,
                yaxis="y9",
                mode="lines",
                line={"color": GREY, "width": 1},
                hoverinfo="skip",
            )
    return drawn
