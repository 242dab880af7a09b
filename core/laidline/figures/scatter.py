"""The map of a collection, as a scatter plot."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from plotly import graph_objects as go

from laidline.figures.style import COLOURS, GREY, figure, literal

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]

SVG_POINTS = 1500
NAMED_POINTS = 20_000
"""Past this many, names under the pointer would double what is sent."""
LABELLED_POINTS = 16
"""Up to this many, each point's name is always shown."""
THUMBNAILS_ACROSS = 16
QUERY_COLOUR = "#d55e00"
_MARGIN = 0.08


def _marker_px(count: int) -> int:
    if count < 500:
        return 11
    return 6 if count < 10_000 else 3


class MapFigure:
    """A map that is built up in steps, and then read from `figure`.

    Each point's `customdata` is its unit's number, whatever trace or filter it is in.
    """

    def __init__(
        self, places: Floats, shown: Positions, name_of: Callable[[int], str], height: int
    ) -> None:
        """`places` is (units, 2), and `shown` gives the units to draw."""
        self._places = places
        self._shown = shown
        self._name_of = name_of
        self._trace = go.Scatter if len(shown) <= SVG_POINTS else go.Scattergl
        self._width = float(np.ptp(places, axis=0).max()) or 1.0
        low = places.min(0) - _MARGIN * self._width
        high = places.max(0) + _MARGIN * self._width
        self.figure = figure(
            height,
            xaxis={"visible": False, "range": [low[0], high[0]]},
            yaxis={"visible": False, "range": [low[1], high[1]], "scaleanchor": "x"},
            dragmode="lasso",
            uirevision="map",
            showlegend=True,
            legend={"orientation": "h", "y": 0, "yanchor": "top", "itemsizing": "constant"},
        )

    def _points(self, units: Positions, name: str | None, **marker: object) -> None:
        count = len(self._shown)
        x, y = self._places[units].astype(np.float32).T
        names = None
        if count <= NAMED_POINTS:
            names = [literal(self._name_of(unit)) for unit in units.tolist()]
        trace = self._trace(
            x=x,
            y=y,
            customdata=units.tolist(),
            text=names,
            hoverinfo="text" if names else "none",
            name=literal(name or ""),
            showlegend=name is not None,
            mode="markers+text" if count <= LABELLED_POINTS else "markers",
            textposition="top center",
            marker={"size": _marker_px(count), **marker},
            unselected={"marker": {"opacity": 0.45}},
        )
        self.figure.add_trace(trace)

    def plain(self) -> None:
        """Draw all the points in one colour."""
        self._points(self._shown, None, color=COLOURS[0])

    def by_category(self, codes: Positions, labels: Sequence[str]) -> None:
        """Draw the points, with a colour for each of the values commonest among those shown.

        `codes` gives each unit's place in `labels`. Code 0 is blank.
        """
        shown_codes = codes[self._shown]
        counts = np.bincount(shown_codes)
        commonest = [code for code in np.argsort(-counts, kind="stable") if code and counts[code]]
        coloured = sorted(commonest[: len(COLOURS)])
        is_grey = ~np.isin(shown_codes, coloured)
        if is_grey.any():
            name = "others, or blank" if len(commonest) > len(coloured) else "blank"
            self._points(self._shown[is_grey], name, color=GREY)
        for code, colour in zip(coloured, COLOURS, strict=False):
            self._points(self._shown[shown_codes == code], labels[code], color=colour)

    def by_number(self, values: Floats, title: str) -> None:
        """Draw the points on a scale of colour. `values` has one number a unit, or NaN."""
        is_known = np.isfinite(values[self._shown])
        if not is_known.all():
            self._points(self._shown[~is_known], "blank", color=GREY)
        known = self._shown[is_known]
        self._points(
            known,
            None,
            color=values[known].astype(np.float32),
            colorscale="Viridis",
            colorbar={"title": literal(title), "thickness": 12, "len": 0.6},
        )

    def ring(self, units: Positions) -> None:
        """Draw a ring round each of the selected units."""
        x, y = self._places[units].T
        size = _marker_px(len(self._shown)) + 5
        trace = self._trace(
            x=x,
            y=y,
            customdata=units.tolist(),
            mode="markers",
            marker={"symbol": "circle-open", "size": size, "color": QUERY_COLOUR},
            name="selected",
            hoverinfo="skip",
        )
        self.figure.add_trace(trace)

    def thumbnails(self, url_of: Callable[[int], str]) -> None:
        """Draw one picture for each square of a grid that holds a point, so that none overlap."""
        side = self._width / min(THUMBNAILS_ACROSS, 3 + len(self._shown))
        squares, firsts = np.unique(
            np.rint(self._places[self._shown] / side), axis=0, return_index=True
        )
        style = {
            "xref": "x",
            "yref": "y",
            "sizex": 0.96 * side,
            "sizey": 0.96 * side,
            "xanchor": "center",
            "yanchor": "middle",
            "layer": "below",
        }
        self.figure.layout.images = [
            {"source": url_of(unit), "x": x, "y": y, **style}
            for unit, (x, y) in zip(self._shown[firsts].tolist(), side * squares, strict=True)
        ]
        self.figure.update_traces(marker_size=5)

    def query(self, name: str, place: Floats, nearest: Sequence[int]) -> None:
        """Draw a star, joined to its true neighbours wherever the map has put them."""
        path = []
        for unit in nearest:
            path += [tuple(place), tuple(self._places[unit]), (None, None)]
        self.figure.add_scatter(
            x=[x for x, _ in path],
            y=[y for _, y in path],
            mode="lines",
            line={"color": QUERY_COLOUR, "width": 1.5},
            showlegend=False,
            hoverinfo="skip",
        )
        outline = {"color": "white", "width": 1}
        self.figure.add_scatter(
            x=[place[0]],
            y=[place[1]],
            mode="markers",
            marker={"symbol": "star", "size": 20, "color": QUERY_COLOUR, "line": outline},
            name=literal(name),
            hoverinfo="name",
        )
