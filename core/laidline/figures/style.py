"""What all figures share: their colours, their layout, and users' text kept as text."""

from html import escape
from typing import Any

from plotly import graph_objects as go

BLUE = "#0072b2"
ORANGE = "#e69f00"
"""On a picture, it means a match and nothing else."""
PURPLE = "#a03ca0"
"""Means doubt: what is disputed, or was left out."""
GREEN = "#009e73"
"""Marks what was measured on a picture, and serves as a second colour."""
GREY = "#8c8c8c"
COLOURS = (
    BLUE,
    ORANGE,
    GREEN,
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#b8a800",
    "#7a5195",
    "#44aa99",
    "#882255",
)
"""Okabe and Ito's colours, and more that colour-blind readers can also tell apart."""


def literal(text: object) -> str:
    """Return a label that shows as typed, although Plotly reads HTML, TeX and templates."""
    return escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def figure(height: int, **layout: Any) -> go.Figure:
    """Return an empty figure, `height` pixels high, with any other settings of Plotly's layout."""
    margin = {"l": 10, "r": 10, "t": 30, "b": 10}
    legend = {"orientation": "h", "y": 1.0, "yanchor": "bottom", "x": 0}
    return go.Figure(
        layout={"height": height, "margin": margin, "legend": legend, "colorway": COLOURS, **layout}
    )


def warm_up() -> None:
    """Load each kind of trace now, since Plotly does so slowly when one is first drawn."""
    figure(100).add_scatter().add_bar().add_shape().to_json()
