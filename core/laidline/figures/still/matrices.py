"""Save heatmaps as a file, with the names and keys that the page shows."""

import textwrap
from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from laidline.domain.printable import printable
from laidline.figures.matrices import MOST_NAMES, Pane, Stretch
from laidline.figures.still.files import WIDTH_INCHES, FileKind, saved
from laidline.figures.style import GREY

_GAP = 0.06
"""Between two panes, as a share of a pane's side, like the two that follow."""
_TREE_HEIGHT = 0.14
_KEY_HEIGHT = 0.04
_WIDEST_PANE_INCHES = 4.5
_POINTS_AN_INCH = 72
_LETTER_WIDTH = 0.62
"""As a share of the font's size."""
_KEY_POINTS = 6


def _draw_names(axes: Axes, stretches: Sequence[Stretch], points: float, *, left: bool) -> None:
    middles = [stretch.middle for stretch in stretches]
    names = [printable(stretch.name) for stretch in stretches]
    axes.set_xticks(middles, names, rotation=90, fontsize=points)
    axes.set_yticks(middles, names if left else [], fontsize=points)
    axes.tick_params(length=0, pad=2)
    wide = [stretch for stretch in stretches if stretch.end - stretch.start > 1]
    for border in {end for stretch in wide for end in (stretch.start, stretch.end)}:
        axes.axhline(border, color=GREY, linewidth=0.3)
        axes.axvline(border, color=GREY, linewidth=0.3)


def _draw_key(axes: Axes, pane: Pane, letters: int) -> None:
    key = pane.key
    colours = LinearSegmentedColormap.from_list("key", list(key.colours))
    axes.imshow(np.linspace(0, 1, 256)[None], colours, aspect="auto", extent=(0, 1, 0, 1))
    words = [textwrap.fill(printable(each), letters // len(key.words)) for each in key.words]
    axes.set_xticks(np.linspace(0, 1, len(words)), words, fontsize=_KEY_POINTS)
    axes.get_xticklabels()[0].set_horizontalalignment("left")
    axes.get_xticklabels()[-1].set_horizontalalignment("right")
    axes.set_yticks([])
    axes.tick_params(length=2, pad=1)
    blanks = "; beige has no value" if pane.has_blanks else ""
    axes.set_title(textwrap.fill(key.meaning + blanks, letters), {"fontsize": _KEY_POINTS}, pad=2)


def _draw(
    panes: Sequence[Pane], stretches: Sequence[Stretch], side_inches: float, figure: Figure
) -> None:
    side_points = side_inches * _POINTS_AN_INCH
    points = min(side_points / MOST_NAMES, 7)
    longest = max((len(stretch.name) for stretch in stretches), default=0)
    under_names = (longest * _LETTER_WIDTH * points + 5 * _KEY_POINTS) / side_points
    letters = int(side_points / (_LETTER_WIDTH * _KEY_POINTS))
    top = 1.02 + _TREE_HEIGHT * any(pane.tree is not None for pane in panes)
    width = side_inches / WIDTH_INCHES
    for number, pane in enumerate(panes):
        size = len(pane.values)
        axes = figure.add_axes((number * width * (1 + _GAP), 0, width, 1))
        axes.imshow(pane.pixels(), extent=(0, size, size, 0), interpolation="none")
        title = textwrap.fill(printable(pane.title), 3 * letters // 4)
        axes.text(0, top, title, transform=axes.transAxes, va="bottom", fontsize=7.5)
        _draw_names(axes, stretches, points, left=number == 0)
        _draw_key(axes.inset_axes((0, -under_names, 1, _KEY_HEIGHT)), pane, letters)
        if pane.tree is not None:
            over = axes.inset_axes((0, 1, 1, _TREE_HEIGHT))
            over.add_collection(LineCollection(list(pane.tree), colors=GREY, linewidths=0.4))
            over.set(xlim=(0, size), ylim=(0, 1.05 * pane.tree[..., 1].max() or 1))
            over.set_axis_off()


def heatmap_file(panes: Sequence[Pane], stretches: Sequence[Stretch], kind: FileKind) -> bytes:
    """Return some panes in a row, as an SVG, a PDF or a 300 dpi PNG."""
    side_inches = min(WIDTH_INCHES / len(panes) / (1 + _GAP), _WIDEST_PANE_INCHES)
    return saved(partial(_draw, panes, stretches, side_inches), kind, height_inches=side_inches)
