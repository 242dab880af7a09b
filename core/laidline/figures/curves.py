"""Line charts: the course of training, shares against a setting, and predictions of likeness."""

from collections.abc import Mapping, Sequence

from plotly import graph_objects as go

from laidline.figures.style import BLUE, GREY, figure, literal


def training(curve: Sequence[Sequence[float]]) -> go.Figure:
    """Draw a training run, from rows of step, seconds, loss and validation MRR."""
    steps, _, losses, scores = zip(*curve, strict=True)
    drawn = figure(
        260,
        xaxis={"title": "Steps of training", "rangemode": "tozero"},
        yaxis={"title": "Error (loss)", "rangemode": "tozero"},
        yaxis2={
            "title": "Score (validation MRR)",
            "overlaying": "y",
            "side": "right",
            "range": [0, 1.02],
            "showgrid": False,
            "tickmode": "linear",
            "dtick": 0.25,
        },
    )
    drawn.add_scatter(
        x=steps,
        y=losses,
        name="Error while learning (lower is better)",
        line={"color": GREY, "dash": "dot"},
    )
    drawn.add_scatter(
        x=steps,
        y=scores,
        name="Score on images kept aside (1 is perfect)",
        yaxis="y2",
        line={"color": BLUE},
    )
    return drawn


def lines(
    x: Sequence[float], series: Mapping[str, Sequence[float]], x_title: str, y_title: str
) -> go.Figure:
    """Draw named curves of a share between 0 and 1."""
    drawn = figure(
        320, xaxis={"title": x_title}, yaxis={"title": y_title, "range": [0, 1.02]}, showlegend=True
    )
    for name, y in series.items():
        drawn.add_scatter(x=list(x), y=list(y), name=literal(name), mode="lines")
    return drawn


def predictions(points: Sequence[Sequence[float]]) -> go.Figure:
    """Draw Figure 7 of Lou and others: a dot for each pair, and the line where they should lie."""
    drawn = figure(
        320,
        xaxis={"title": "How alike the judges found a pair"},
        yaxis={"title": "How alike the model finds it"},
        showlegend=False,
    )
    drawn.add_scatter(
        x=[judged for judged, _ in points],
        y=[predicted for _, predicted in points],
        mode="markers",
        marker={"size": 4, "opacity": 0.4},
    )
    drawn.add_scatter(x=[0, 1], y=[0, 1], mode="lines", line={"color": GREY})
    return drawn
