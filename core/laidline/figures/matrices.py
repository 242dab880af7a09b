"""Heatmaps side by side, after Figures 5 and 6 of Lackey, Grootveld and Klein."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from plotly import graph_objects as go

from laidline.figures.style import BLUE, GREY, ORANGE, figure, literal
from laidline.figures.trees import path_of

Floats = NDArray[np.float64]

BLANK = "#e3dcc8"
"""The colour behind a pair that nobody judged, which is neither black nor white."""
LABELLED_ROWS = 30
_GREYS = [[0, "#000"], [1, "#fff"]]
_DIVERGING = [[0, BLUE], [0.5, "#fff"], [1, "#d55e00"]]
_GAP = 0.025
_TREE_SHARE = 0.16


class Pane(NamedTuple):
    """One square matrix, with the words under it."""

    title: str
    values: Floats
    is_difference: bool = False


def _colour_range(pane: Pane) -> tuple[float, float]:
    """Return the values at the two ends of the colours. A few far pairs do not set them."""
    known = pane.values[np.isfinite(pane.values)]
    if pane.is_difference or not len(known):
        reach = float(np.abs(known).max(initial=0)) or 1.0
        return -reach, reach
    high = float(np.percentile(known, 98)) or float(known.max()) or 1.0
    return float(known.min()), high


def _outlines(borders: Sequence[int], size: int) -> Floats:
    """Return (points, 2): one line round each group on the diagonal, broken by NaN."""
    points = []
    edges = [0, *borders, size] if borders else []
    for start, end in pairwise(edges):
        if end - start > 1:
            low = start - 0.5
            high = end - 0.5
            points += [(low, low), (high, low), (high, high), (low, high), (low, low)]
            points.append((np.nan, np.nan))
    return np.array(points).reshape(-1, 2)


def _axis(letter: str, number: int) -> str:
    """Return Plotly's name for a pane's axis."""
    return letter if number == 1 else f"{letter}{number}"


def _add_axes(
    drawn: go.Figure, number: int, title: str, labels: Sequence[str], *, panes: int, top: float
) -> None:
    """Lay out one pane, which zooms together with the first."""
    width = (1 + _GAP) / panes - _GAP
    left = (number - 1) * (width + _GAP)
    is_first = number == 1
    both = {
        "tickvals": list(range(len(labels))),
        "ticktext": [literal(label) for label in labels],
        "ticks": "",
        "constrain": "domain",
        "showgrid": False,
        "zeroline": False,
    }
    drawn.layout[f"xaxis{number}"] = {
        **both,
        "domain": [left, min(left + width, 1)],
        "anchor": _axis("y", number),
        "range": [-0.5, len(labels) - 0.5],
        "matches": None if is_first else "x",
        "showticklabels": False,
        "title": {"text": literal(title), "standoff": 6},
    }
    drawn.layout[f"yaxis{number}"] = {
        **both,
        "domain": [0, top],
        "anchor": _axis("x", number),
        "range": [len(labels) - 0.5, -0.5],
        "matches": None if is_first else "y",
        "showticklabels": is_first and len(labels) <= LABELLED_ROWS,
    }


def _add_cells(drawn: go.Figure, number: int, pane: Pane, borders: Sequence[int]) -> None:
    size = len(pane.values)
    axes = {"xaxis": _axis("x", number), "yaxis": _axis("y", number)}
    values = pane.values.astype(np.float32)
    drawn.add_shape(
        type="rect",
        x0=-0.5,
        y0=-0.5,
        x1=size - 0.5,
        y1=size - 0.5,
        xref=axes["xaxis"],
        yref=axes["yaxis"],
        fillcolor=BLANK,
        line_width=0,
        layer="below",
    )
    low, high = _colour_range(pane)
    colours = _DIVERGING if pane.is_difference else _GREYS
    drawn.add_heatmap(
        z=values, zmin=low, zmax=high, colorscale=colours, showscale=False, hoverinfo="skip", **axes
    )
    x, y = _outlines(borders, size).T
    line = {"color": ORANGE, "width": 1.2}
    drawn.add_scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", **axes)

    # A heatmap reports no clicks, so a clear point lies over each cell and reports them.
    rows, columns = np.indices((size, size), np.int16).reshape(2, -1)
    drawn.add_scattergl(
        x=columns,
        y=rows,
        customdata=values.ravel(),
        mode="markers",
        marker={"opacity": 0, "size": 3},
        hovertemplate="%{y}<br>%{x}<br>%{customdata:#.4g}<extra></extra>",
        **axes,
    )


def _add_tree(drawn: go.Figure, number: int, brackets: Floats) -> None:
    over = _axis("x", number)
    drawn.layout["yaxis9"] = {
        "domain": [1 - _TREE_SHARE + 0.005, 1],
        "anchor": over,
        "visible": False,
        "fixedrange": True,
    }
    x, y = path_of(brackets)
    line = {"color": GREY, "width": 1}
    drawn.add_scatter(x=x, y=y, xaxis=over, yaxis="y9", mode="lines", line=line, hoverinfo="skip")


def heatmaps(
    panes: Sequence[Pane],
    labels: Sequence[str],
    *,
    borders: Sequence[int],
    tree: Floats | None,
    height: int,
) -> go.Figure:
    """Draw square matrices in a row, with an outline round each group between `borders`.

    The `tree` goes over the method's pane, which is the second of three or the only one.
    """
    drawn = figure(height, showlegend=False, hoverdistance=-1, hovermode="closest", dragmode="zoom")
    top = 1.0 if tree is None else 1 - _TREE_SHARE
    for number, pane in enumerate(panes, 1):
        _add_axes(drawn, number, pane.title, labels, panes=len(panes), top=top)
        _add_cells(drawn, number, pane, borders)
    if tree is not None:
        _add_tree(drawn, min(2, len(panes)), tree)
    return drawn
