"""Draw the traces of a Plotly figure: points, lines, areas and bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from laidline.figures.still.words import POINTS_A_PIXEL, colour, label, line_style

MOST_VECTOR_POINTS = 20_000
"""More points than this are drawn as pixels, or an SVG would be too large to open."""
_SYMBOLS = {
    "circle": "o",
    "square": "s",
    "diamond": "D",
    "star": "*",
    "cross": "P",
    "x": "X",
    "triangle-up": "^",
    "triangle-down": "v",
    "line-ns": "|",
    "line-ew": "_",
}


def _places(values: Any) -> NDArray[Any]:
    """Return coordinates as numbers, with NaN for a gap, or as text if they are categories."""
    if any(isinstance(value, str) for value in values):
        return np.array([label(value) for value in values])
    return np.array(values, dtype=float)


def _legend_entry(trace: Any) -> str:
    return "" if trace.showlegend is False else label(trace.name)


def _colours(given: Any, usual: str) -> Any:
    if given is None or isinstance(given, str):
        return colour(given or usual)
    return [colour(each) for each in given]


def _markers(axes: Axes, trace: Any, x: NDArray[Any], y: NDArray[Any], usual: str) -> None:
    marker = trace.marker
    symbol = marker.symbol if isinstance(marker.symbol, str) else "circle"
    style: dict[str, Any] = {
        "s": np.square(np.multiply(6 if marker.size is None else marker.size, POINTS_A_PIXEL)),
        "marker": _SYMBOLS.get(symbol.removesuffix("-open"), "o"),
        "alpha": marker.opacity if marker.opacity is not None else trace.opacity,
        "label": _legend_entry(trace),
        "rasterized": len(x) > MOST_VECTOR_POINTS,
        "zorder": 3,
    }
    if symbol.startswith("line"):
        axes.scatter(x, y, color=_colours(marker.line.color or marker.color, usual), **style)
    elif symbol.endswith("-open"):
        axes.scatter(x, y, facecolors="none", edgecolors=_colours(marker.color, usual), **style)
    else:
        axes.scatter(x, y, color=_colours(marker.color, usual), linewidths=0, **style)


def _area(axes: Axes, trace: Any, previous: Any, usual: str) -> None:
    x = _places(trace.x)
    y = _places(trace.y)
    fill = colour(trace.fillcolor) if trace.fillcolor else (*colour(usual)[:3], 0.5)
    style: dict[str, Any] = {"color": fill, "linewidth": 0, "alpha": trace.opacity}
    if trace.fill == "toself":
        axes.fill(x, y, label=_legend_entry(trace), **style)
    else:
        floor = _places(previous.y) if trace.fill == "tonexty" and previous is not None else 0
        axes.fill_between(x, floor, y, label=_legend_entry(trace), **style)


def scatter(axes: Axes, trace: Any, previous: Any, usual: str) -> None:
    """Draw points, lines, an area or words. An area may reach to the `previous` trace."""
    if trace.x is None or not len(trace.x) or np.array_equal(trace.marker.opacity, 0):
        return
    x = _places(trace.x)
    y = _places(trace.y)
    mode = trace.mode or "lines"
    filled = trace.fill not in (None, "none")
    if filled:
        _area(axes, trace, previous, trace.line.color or usual)
    if "lines" in mode:
        entry = "" if filled or "markers" in mode else _legend_entry(trace)
        axes.plot(x, y, label=entry, alpha=trace.opacity, **line_style(trace.line, usual))
    if "markers" in mode:
        _markers(axes, trace, x, y, trace.line.color or usual)
    if "text" in mode and trace.text is not None:
        for place_x, place_y, text in np.broadcast(x, y, trace.text):
            axes.annotate(
                label(text), (place_x, place_y), (0, 6), textcoords="offset points", ha="center"
            )


def bars(axes: Axes, trace: Any, beside: Sequence[Any], usual: str) -> None:
    """Draw bars, which share each place with the traces in `beside`, this one among them."""
    lying = trace.orientation == "h"
    places = _places(trace.y if lying else trace.x)
    lengths = _places(trace.x if lying else trace.y)
    room = 0.8
    if np.issubdtype(places.dtype, np.number):
        if len(set(places)) > 1:
            room = 0.95 * float(np.diff(np.unique(places)).min())
        room /= len(beside)
        number = [id(each) for each in beside].index(id(trace))
        places = places + room * (number - (len(beside) - 1) / 2)
    draw = axes.barh if lying else axes.bar
    draw(
        places,
        lengths,
        room if trace.width is None else trace.width,
        trace.base,
        color=_colours(trace.marker.color, usual),
        alpha=trace.opacity,
        label=_legend_entry(trace),
    )
