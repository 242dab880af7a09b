"""Save the Plotly figure that a page shows as a file, for a download or a report."""

import base64
import io
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import NullFormatter, PercentFormatter, StrMethodFormatter
from matplotlib.transforms import Transform, blended_transform_factory
from PIL import Image
from plotly import graph_objects as go

from laidline.figures.still import traces
from laidline.figures.still.files import FileKind, saved
from laidline.figures.still.words import POINTS_A_PIXEL, colour, label, line_style
from laidline.figures.style import COLOURS, GREY

_PIXELS_AN_INCH = 125
_LETTERS_ACROSS = 90
_LINE_COLOUR = "#444444"


class _Plots:
    """Matplotlib's axes for each pair of Plotly's, such as `x` and `y2`, made when first used."""

    def __init__(self, figure: Figure, layout: Any) -> None:
        self._figure = figure
        self._layout = layout
        self.by_names: dict[tuple[str, str], Axes] = {}

    def settings(self, name: str) -> Any:
        """Return the layout of one of Plotly's axes."""
        key = f"{name[0]}axis{name[1:]}"
        return self._layout[key] if key in self._layout else self._layout[key[:5]]

    def axes(self, x_name: str | None, y_name: str | None) -> Axes:
        """Return the axes that a trace, a shape or a note refers to."""
        x_name = (x_name or "x").split()[0].replace("paper", "x")
        y_name = (y_name or "y").split()[0].replace("paper", "y")
        if (x_name, y_name) not in self.by_names:
            self.by_names[x_name, y_name] = self._new(x_name, y_name)
        return self.by_names[x_name, y_name]

    def _new(self, x_name: str, y_name: str) -> Axes:
        if self.settings(y_name).overlaying:
            return self.axes(x_name, self.settings(y_name).overlaying).twinx()
        left, right = self.settings(x_name).domain or (0, 1)
        bottom, top = self.settings(y_name).domain or (0, 1)
        axes = self._figure.add_axes((left, bottom, right - left, top - bottom))
        axes.spines[["top", "right"]].set_visible(False)
        return axes


def _transform(axes: Axes, item: Any) -> Transform:
    """Return how a shape or a note is placed: each way by the data, or by shares of the plot."""

    def along(reference: str | None) -> Transform:
        by_shares = reference is not None and reference.endswith(("paper", "domain"))
        return axes.transAxes if by_shares else axes.transData

    return blended_transform_factory(along(item.xref), along(item.yref))


def _draw_traces(plots: _Plots, chart: go.Figure) -> None:
    previous = None
    every_bar = [trace for trace in chart.data if trace.type == "bar"]
    for number, trace in enumerate(chart.data):
        axes = plots.axes(trace.xaxis, trace.yaxis)
        usual = COLOURS[number % len(COLOURS)]
        if trace.type == "scatter":
            traces.scatter(axes, trace, previous, usual)
        elif trace.type == "bar":
            beside = every_bar if chart.layout.barmode in (None, "group") else [trace]
            traces.bars(axes, trace, beside, usual)
        else:
            raise NotImplementedError(f"A {trace.type} trace cannot be saved as a file.")
        previous = trace


def _draw_shape(axes: Axes, shape: Any) -> None:
    line = line_style(shape.line, _LINE_COLOUR)
    style: dict[str, Any] = {
        "transform": _transform(axes, shape),
        "alpha": shape.opacity,
        "label": label(shape.name) if shape.showlegend else "",
        "zorder": 0 if shape.layer == "below" else 2,
    }
    if shape.type == "line":
        axes.add_artist(Line2D([shape.x0, shape.x1], [shape.y0, shape.y1], **line, **style))
        return
    line["edgecolor"] = line.pop("color")
    style |= {"facecolor": colour(shape.fillcolor or "none"), **line}
    width = shape.x1 - shape.x0
    height = shape.y1 - shape.y0
    axes.add_artist(Rectangle((shape.x0, shape.y0), width, height, **style))


def _draw_note(axes: Axes, note: Any, size_px: float | None) -> None:
    across = {"left": "left", "right": "right"}
    down = {"top": "top", "bottom": "bottom"}
    axes.text(
        note.x,
        note.y,
        label(note.text),
        transform=_transform(axes, note),
        ha=across.get(note.xanchor, "center"),
        va=down.get(note.yanchor, "center"),
        color=colour(note.font.color or "black"),
        fontsize=size_px and size_px * POINTS_A_PIXEL,
        bbox=note.bgcolor and {"facecolor": colour(note.bgcolor), "linewidth": 0, "pad": 0},
    )


def _draw_picture(axes: Axes, placed: Any) -> None:
    content = base64.b64decode(placed.source.partition(",")[2])
    pixels = np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))
    extent = (placed.x, placed.x + placed.sizex, placed.y - placed.sizey, placed.y)
    axes.imshow(pixels, extent=extent, aspect="auto", zorder=1)


def _style_axis(axes: Axes, way: str, settings: Any) -> None:
    """Give the `x` or the `y` axis its scale, range, title and ticks."""
    axis = getattr(axes, f"{way}axis")
    limits = settings.range
    if settings.type == "log":
        axes.set(**{f"{way}scale": "log"})
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_formatter(NullFormatter())
        if limits:
            limits = np.power(10.0, limits)
    if settings.tickvals is not None:
        names = settings.tickvals if settings.ticktext is None else settings.ticktext
        labels = [label(name) for name in names]
        crowded = way == "x" and sum(len(each) + 1 for each in labels) > _LETTERS_ACROSS
        axis.set_ticks(settings.tickvals, labels, rotation=90 if crowded else 0)
    elif (settings.tickformat or "").endswith("%"):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    if limits is not None:
        axes.set(**{f"{way}lim": tuple(limits)})
    elif settings.autorange == "reversed":
        axis.set_inverted(True)
    elif settings.rangemode == "tozero":
        axes.set(**{f"{way}lim": (0, None)})
    if settings.showticklabels is False:
        axis.set_ticks([])
    if settings.showgrid:
        axis.grid(True, color=GREY, alpha=0.25, linewidth=0.5)
    axis.set_label_text(label(settings.title.text))
    if settings.visible is False:
        axis.set_visible(False)
        axes.spines["bottom" if way == "x" else "left"].set_visible(False)


def _draw_legend(figure: Figure, plots: _Plots) -> None:
    entries: dict[str, Artist] = {}
    for axes in plots.by_names.values():
        handles, names = axes.get_legend_handles_labels()
        entries.update(zip(names, handles, strict=True))
    if entries:
        figure.legend(
            list(entries.values()),
            list(entries),
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=4 if max(map(len, entries)) < 28 else 2,
            frameon=False,
        )


def _draw(chart: go.Figure, figure: Figure) -> None:
    layout = chart.layout
    plots = _Plots(figure, layout)
    _draw_traces(plots, chart)
    for shape in layout.shapes:
        _draw_shape(plots.axes(shape.xref, shape.yref), shape)
    for note in layout.annotations:
        _draw_note(plots.axes(note.xref, note.yref), note, layout.font.size)
    for placed in layout.images:
        _draw_picture(plots.axes(placed.xref, placed.yref), placed)
    for (x_name, y_name), axes in plots.by_names.items():
        _style_axis(axes, "x", plots.settings(x_name))
        _style_axis(axes, "y", plots.settings(y_name))
        if plots.settings(y_name).scaleanchor:
            axes.set_aspect("equal")
    if layout.showlegend is not False:
        _draw_legend(figure, plots)


def chart_file(chart: go.Figure, kind: FileKind) -> bytes:
    """Return a Plotly figure as an SVG, a PDF or a 300 dpi PNG, about as wide as an A4 page."""
    height_inches = max((chart.layout.height or 400) - 60, 40) / _PIXELS_AN_INCH
    return saved(partial(_draw, chart), kind, height_inches=height_inches)
