"""How far captures of one sheet lie apart, beside how far other papers lie from them."""

from collections.abc import Sequence

import numpy as np
from plotly import graph_objects as go

from laidline.figures.style import BLUE, GREY, figure

CAPTURES = "To one another"
PAPERS = "To other papers"


def spread(between_captures: Sequence[float], to_papers: Sequence[float]) -> go.Figure:
    """Return two rows of dots on one axis of distance."""
    drawn = figure(
        230,
        showlegend=False,
        xaxis={"title": {"text": "Distance from your captures"}, "rangemode": "tozero"},
        yaxis={"tickvals": [0, 1], "ticktext": [PAPERS, CAPTURES], "range": [-0.6, 1.6]},
    )
    rng = np.random.default_rng(0)
    rows = ((PAPERS, to_papers, GREY), (CAPTURES, between_captures, BLUE))
    for height, (name, distances, colour) in enumerate(rows):
        drawn.add_scatter(
            x=list(distances),
            y=height + rng.uniform(-0.25, 0.25, len(distances)),
            name=name,
            mode="markers",
            marker={"color": colour, "size": 9, "opacity": 0.7},
            hovertemplate="%{x:.2f}<extra></extra>",
        )
    return drawn


def numbers(between_captures: Sequence[float], to_papers: Sequence[float]) -> list[list[object]]:
    """Return the figure's distances as rows under a header."""
    rows: list[list[object]] = [["from the captures", "distance"]]
    rows += [[CAPTURES, distance] for distance in between_captures]
    rows += [[PAPERS, distance] for distance in to_papers]
    return rows
