"""The tree by which prints are joined into groups."""

from collections.abc import Sequence

import numpy as np
from plotly import graph_objects as go

from laidline.domain.arrays import Floats
from laidline.domain.labels import abridged
from laidline.figures.style import BLUE, GREEN, GREY, figure, literal

LABELLED_LEAVES = 70
_LONGEST_LABEL = 16


def _path_of(brackets: Floats) -> tuple[Floats, Floats]:
    """Return the x and y of one line through (joins, 4, 2) brackets, broken by NaN after each."""
    broken = np.pad(brackets, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
    return broken[:, 0], broken[:, 1]


def cut_tree(brackets: Floats, labels: Sequence[str], cut: float, height: int) -> go.Figure:
    """Draw a tree with a line across it. What is joined under the line is in colour.

    `labels` name the leaves from left to right.
    """
    drawn = figure(
        height,
        showlegend=False,
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        xaxis={
            "tickvals": list(range(len(labels))),
            "ticktext": [literal(label) for label in abridged(labels, _LONGEST_LABEL)],
            "showticklabels": len(labels) <= LABELLED_LEAVES,
            "tickfont": {"size": 10},
            "range": [-1, len(labels)],
            "showgrid": False,
            "zeroline": False,
        },
        yaxis={"title": "Distance", "rangemode": "tozero", "showgrid": False},
    )
    is_joined = brackets[:, 1, 1] <= cut
    for part, colour, width in ((~is_joined, GREY, 1), (is_joined, BLUE, 2)):
        x, y = _path_of(brackets[part])
        line = {"color": colour, "width": width}
        drawn.add_scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip")
    drawn.add_scatter(
        x=[-1, len(labels)],
        y=[cut, cut],
        mode="lines",
        line={"color": GREEN, "width": 2, "dash": "dash"},
        hoverinfo="skip",
    )
    return drawn
