"""Line charts: the course of training, and precision against recall."""

from collections.abc import Mapping, Sequence

from plotly import graph_objects as go

from laidline.figures.style import BLUE, ORANGE, figure, literal


def training(curve: Sequence[Sequence[float]]) -> go.Figure:
    steps, _, losses, scores = zip(*curve, strict=True)
    drawn = figure(
        260,
        xaxis={"title": "Steps", "rangemode": "tozero"},
        yaxis={"title": "Loss", "rangemode": "tozero"},
        yaxis2={
            "title": "Validation MRR",
            "overlaying": "y",
            "side": "right",
            "range": [0, 1.02],
            "showgrid": False,
            "tickmode": "linear",
            "dtick": 0.25,
        },
    )
    drawn.add_scatter(x=steps, y=losses, name="Loss (lower is better)", line={"color": ORANGE})
    drawn.add_scatter(
        x=steps,
        y=scores,
        name="Validation MRR (higher is better)",
        yaxis="y2",
        line={"color": BLUE},
    )
    return drawn


def lines(
    x: Sequence[float], series: Mapping[str, Sequence[float]], x_title: str, y_title: str
) -> go.Figure:
    """Curves of a share between 0 and 1."""
    drawn = figure(
        320, xaxis={"title": x_title}, yaxis={"title": y_title, "range": [0, 1.02]}, showlegend=True
    )
    for name, y in series.items():
        drawn.add_scatter(x=list(x), y=list(y), name=literal(name), mode="lines")
    return drawn


def predictions(points: Sequence[Sequence[float]]) -> go.Figure:
    """Figure 7 of Lou and others: each dot is a pair, and the line is where they should lie."""
    drawn = figure(
        320, xaxis={"title": "Judged similarity"}, yaxis={"title": "Predicted"}, showlegend=False
    )
    drawn.add_scatter(
        x=[p[0] for p in points],
        y=[p[1] for p in points],
        mode="markers",
        marker={"size": 4, "opacity": 0.4},
    )
    drawn.add_scatter(x=[0, 1], y=[0, 1], mode="lines", line={"color": ORANGE})
    return drawn
