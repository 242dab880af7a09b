"""The map."""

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
THUMBNAILS_ACROSS = 16
QUERY_COLOUR = "#d55e00"


class MapFigure:
    """Each point's `customdata` is its unit's number, whatever trace or filter it is in."""

    def __init__(
        self, places: Floats, shown: Positions, name_of: Callable[[int], str], height: int
    ) -> None:
        self._places, self._shown, self._name_of = places, shown, name_of
        self._reach = float(np.ptp(places, axis=0).max()) or 1.0
        low, high = places.min(0) - 0.08 * self._reach, places.max(0) + 0.08 * self._reach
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
        count, (x, y) = len(self._shown), self._places[units].astype(np.float32).T
        named = count <= NAMED_POINTS
        self.figure.add_trace(
            (go.Scatter if count <= SVG_POINTS else go.Scattergl)(
                x=x,
                y=y,
                customdata=units.tolist(),
                text=[literal(self._name_of(unit)) for unit in units.tolist()] if named else None,
                hoverinfo="text" if named else "none",
                name=literal(name or ""),
                showlegend=name is not None,
                mode="markers+text" if count <= 16 else "markers",
                textposition="top center",
                marker={"size": 11 if count < 500 else 6 if count < 10_000 else 3, **marker},
                unselected={"marker": {"opacity": 0.45}},
            )
        )

    def by_category(self, codes: Positions, labels: Sequence[str]) -> None:
        """The commonest values get a colour each. Code 0 is blank."""
        own = codes[self._shown]
        counts = np.bincount(codes)
        common = [code for code in np.argsort(-counts, kind="stable") if code and counts[code]]
        coloured = sorted(common[: len(COLOURS)])
        rest = ~np.isin(own, coloured)
        if rest.any():
            self._points(
                self._shown[rest],
                "others, or blank" if len(common) > len(coloured) else "blank",
                color=GREY,
            )
        for code, colour in zip(coloured, COLOURS, strict=False):
            self._points(self._shown[own == code], labels[code], color=colour)

    def by_number(self, values: Floats, title: str) -> None:
        known = np.isfinite(values[self._shown])
        if not known.all():
            self._points(self._shown[~known], "blank", color=GREY)
        bar = {"title": literal(title), "thickness": 12, "len": 0.6}
        own = self._shown[known]
        self._points(
            own, None, color=values[own].astype(np.float32), colorscale="Viridis", colorbar=bar
        )

    def ring(self, units: Positions) -> None:
        x, y = self._places[units].T
        kind = go.Scatter if len(self._shown) <= SVG_POINTS else go.Scattergl
        marker = {
            "symbol": "circle-open",
            "size": 16 if len(self._shown) < 500 else 10,
            "color": QUERY_COLOUR,
        }
        self.figure.add_trace(
            kind(
                x=x,
                y=y,
                customdata=units.tolist(),
                mode="markers",
                marker=marker,
                name="selected",
                hoverinfo="skip",
            )
        )

    def thumbnails(self, url_of: Callable[[int], str]) -> None:
        """One for each square of a grid that holds a point, so that they do not overlap."""
        side = self._reach / min(THUMBNAILS_ACROSS, 3 + len(self._shown))
        cells, firsts = np.unique(
            np.rint(self._places[self._shown] / side), axis=0, return_index=True
        )
        common = {
            "xref": "x",
            "yref": "y",
            "sizex": 0.96 * side,
            "sizey": 0.96 * side,
            "xanchor": "center",
            "yanchor": "middle",
            "layer": "below",
        }
        self.figure.layout.images = [
            {
                "source": url_of(unit),
                "x": x,
                "y": y,
                **common,
            }
            for unit, (x, y) in zip(self._shown[firsts].tolist(), side * cells, strict=True)
        ]
        self.figure.update_traces(marker_size=5)

    def query(self, name: str, place: Floats, nearest: Positions) -> None:
        """A star, joined to its true neighbours wherever the map has put them."""
        ends = [point for unit in nearest for point in (place, self._places[unit], (None, None))]
        line = {"color": QUERY_COLOUR, "width": 1.5}
        self.figure.add_scatter(
            x=[p[0] for p in ends],
            y=[p[1] for p in ends],
            mode="lines",
            line=line,
            showlegend=False,
            hoverinfo="skip",
        )
        star = {
            "symbol": "star",
            "size": 20,
            "color": QUERY_COLOUR,
            "line": {"color": "white", "width": 1},
        }
        self.figure.add_scatter(
            x=[place[0]],
            y=[place[1]],
            mode="markers",
            marker=star,
            name=literal(name),
            hoverinfo="name",
        )
