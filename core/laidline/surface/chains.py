"""Find chain lines: a run of thin, about evenly spaced lines that cross the laid lines.

The sheet is sampled on a grid whose rows follow the laid lines. A place is across + down·i.
"""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import ndimage

from laidline.domain.arrays import Floats, Grey, Mask, Positions
from laidline.surface.grey import reduced, reduction

Places: TypeAlias = NDArray[np.complex128]

_GRID_MM = 0.25
_STRIP_ROWS = 16
_EDGE_MM = 4.0
"""The sheet's own edge is a line too, so this much of it is left out."""
_LOCAL_MEAN_MM = 2.0
_INK_TIMES = 3.0
"""Contrast counts up to this many times its median, so that ink and a watermark count little."""
_WIRE_MM = 0.45
"""Half the width of the mark that a chain wire leaves."""
_LEAST_LENGTH_MM = 12.0
"""A shorter line may be a stroke of ink, or of the watermark."""
_TILTS = np.tan(np.radians(np.linspace(-4, 4, 33)))
"""Chain lines cross the laid lines nearly at a right angle."""
_OWN_TILT_STEPS = 3
_SHAPES = {2: 1.0, 1: 0.8}
"""The weights of a ridge, as in transmitted light, and of a slope, as in raking light.

They go by the order of the derivative that shows them. A ridge has two slopes, and must win.
"""

_INTERVALS_MM = np.geomspace(16, 60, 45)
"""With closer ones, the shadows between true lines would fill a run."""
_UNEVENNESS = 0.07
"""How much the intervals of one mould usually differ, as a share."""
_LEAST_HEIGHT = 3.0
_MOST_HEIGHT = 8.0
"""In standard deviations. A fold is far higher than any chain line, and must not count for more."""
_MOST_COST = 4.0
"""A clear line is worth an odd interval, as lies beside a watermark or at the mould's edge."""
_COST_OF_A_GAP = 2.0
"""For each line that a run passes over, so that every second line is no better a run."""
_LEAST_EVIDENCE = 1.5
"""What a run must be worth without its clearest line, which may be a fold."""


@dataclass(frozen=True)
class _Run:
    """Lines at about even intervals."""

    evidence: float
    is_clear: bool
    columns: Positions
    tilt: float


def _contrast(grey: Grey, cover: Grey, px_a_mm: float) -> Grey:
    """Return the paper's fine contrast, from -1 to 1, with 0 where there is no paper."""

    def blurred(picture: Grey) -> Grey:
        return np.asarray(ndimage.gaussian_filter(picture, _LOCAL_MEAN_MM * px_a_mm, truncate=2.5))

    contrast = (grey - blurred(grey * cover) / (blurred(cover) + 1e-6)) * cover
    bound = _INK_TIMES * np.median(np.abs(contrast[cover > 0][::7])) + 1e-9
    return np.asarray(np.clip(contrast / bound, -1, 1), np.float32)


def _grid(cover: Grey, step: complex) -> Places:
    """Return the (rows, columns) places of a grid over the paper, in whole strips."""
    down, across = np.nonzero(ndimage.morphological_gradient(np.pad(cover, 1), 2))
    edge = (across + 1j * down) / step
    rows = np.arange(_STRIP_ROWS * math.ceil(np.ptp(edge.imag) / _STRIP_ROWS)) + edge.imag.min()
    return np.asarray(step * (np.arange(edge.real.min(), edge.real.max()) + 1j * rows[:, None]))


def _strips(picture: Grey, places: Places) -> Grey:
    """Return (strips, columns): a picture's means over strips that run along the laid lines."""
    upright = ndimage.map_coordinates(picture, [places.imag - 0.5, places.real - 0.5], order=1)
    return np.asarray(upright.reshape(-1, _STRIP_ROWS, upright.shape[1]).mean(axis=1))


def _along_tilts(strips: Grey) -> Grey:
    """Return (tilts, columns): the sums along straight lines through the middle strip."""
    count, columns = strips.shape
    rows = (np.arange(count) - (count - 1) / 2) * _STRIP_ROWS
    shifts = np.round(np.outer(_TILTS, rows)).astype(np.intp)
    reach = np.abs(shifts).max()
    shifted = sliding_window_view(np.pad(strips, [(0, 0), (reach, reach)]), columns, axis=1)
    return np.asarray(shifted[np.arange(count), shifts + reach].sum(axis=1))


def _heights(strips: Grey, lengths_mm: Grey, order: int) -> Grey:
    """Return (tilts, columns): how far each line stands out, in standard deviations."""
    shapes = ndimage.gaussian_filter1d(strips, _WIRE_MM / _GRID_MM, order=order)
    usual = np.median(np.abs(shapes[strips != 0])) + 1e-12
    is_long = lengths_mm >= _LEAST_LENGTH_MM
    # A stroke of ink counts for little, yet a line stays higher than its own fringes.
    sums = _along_tilts(np.arcsinh(shapes / usual)) * is_long
    heights = sums / np.sqrt(np.maximum(lengths_mm, 1))
    deviation = 1.48 * np.median(np.abs(heights[is_long]))
    return np.asarray(heights / (deviation + 1e-12))


def _link_costs(columns: Positions) -> Floats:
    """Return (intervals, lines, lines): what it costs for one line to follow another in a run."""
    apart_mm = np.maximum(columns[:, None] - columns, 1e-3) * _GRID_MM
    ratios = apart_mm / _INTERVALS_MM[:, None, None]
    costs = np.minimum((np.log(ratios) / _UNEVENNESS) ** 2 / 2, _MOST_COST)
    costs += _COST_OF_A_GAP * np.maximum(np.round(ratios) - 1, 0)
    return np.where(ratios < 0.5, np.inf, costs)


def _best_run(heights: Grey) -> _Run:
    """Return the run whose lines stand out most, less what its uneven intervals cost."""
    tilt = int((np.clip(heights - 2, 0, _MOST_HEIGHT - 2) ** 2).sum(axis=1).argmax())
    profile = heights[max(tilt - _OWN_TILT_STEPS, 0) : tilt + _OWN_TILT_STEPS + 1].max(axis=0)
    # A line leans a little its own way, which widens its peak. The middle of that is its place.
    widened = ndimage.gaussian_filter1d(profile, _WIRE_MM / _GRID_MM)
    is_peak = widened == ndimage.maximum_filter1d(widened, round(3 / _GRID_MM))
    columns = np.flatnonzero(is_peak & (profile > _LEAST_HEIGHT / 2))
    if len(columns) < 2:
        return _Run(0, False, columns, 0)
    gains = np.minimum(profile[columns], _MOST_HEIGHT) - _LEAST_HEIGHT
    costs = _link_costs(columns)
    totals = np.zeros((len(_INTERVALS_MM), len(columns)))
    before = np.full(totals.shape, -1)
    for line, gain in enumerate(gains):
        linked = totals - costs[:, line]
        best = linked.max(axis=1)
        before[:, line] = np.where(best > 0, linked.argmax(axis=1), -1)
        totals[:, line] = gain + np.maximum(best, 0)
    interval, last = np.unravel_index(totals.argmax(), totals.shape)
    run = [int(last)]
    while before[interval, run[-1]] >= 0:
        run.append(before[interval, run[-1]])
    is_clear = totals.max() - gains[run].max() >= _LEAST_EVIDENCE
    # Among clear runs the highest wins, or it would be the faint fringes of the true lines.
    evidence = totals.max() + np.median(profile[columns[run]])
    return _Run(float(evidence), bool(is_clear), columns[run[::-1]], _TILTS[tilt])


def find_chain_lines(grey: Grey, paper: Mask, um_per_px: float, laid_degrees: float) -> Places:
    """Return the (lines, 2) ends of the chain lines, whether they are dark, light or in relief."""
    none = np.zeros((0, 2), np.complex128)
    if max(grey.shape) * um_per_px / 1000 < _INTERVALS_MM[0]:
        return none
    factor = reduction(grey, um_per_px, 1000 * _GRID_MM)
    px_a_mm = 1000 / um_per_px / factor
    on_paper = reduced(paper.astype(np.float32), factor) > 0.5
    cover = ndimage.minimum_filter(on_paper, 2 * round(_EDGE_MM * px_a_mm) + 1).astype(np.float32)
    if not cover.any():
        return none
    step = np.exp(-1j * math.radians(laid_degrees)) * _GRID_MM * px_a_mm
    places = _grid(cover, step)
    strips = _strips(_contrast(reduced(grey, factor), cover, px_a_mm), places)
    lengths_mm = _along_tilts(_strips(cover, places)) * _STRIP_ROWS * _GRID_MM
    if lengths_mm.max() < _LEAST_LENGTH_MM or not strips.any():
        return none
    runs = []
    for order, weight in _SHAPES.items():
        heights = weight * _heights(strips, lengths_mm, order)
        runs += [_best_run(heights), _best_run(-heights)]
    run = max(runs, key=lambda each: (each.is_clear, each.evidence))
    if not run.is_clear:
        return none
    middles = (places[0, run.columns] + places[-1, run.columns]) / 2
    half = step * (run.tilt + 1j) * len(places) / 2
    return np.asarray(factor * (middles[:, None] + [-half, half]))
