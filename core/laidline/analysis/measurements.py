"""Distances between papers by what was measured on them. NaN is a value that was not measured."""

from collections.abc import Sequence

import numpy as np

from laidline.domain.arrays import Floats

COLOUR_TOLERANCE = 3.0
"""In ΔE*ab: a difference that shows when two sheets lie side by side."""
LEAST_SHARE = 0.05
"""Unless the user states a tolerance, two numbers agree within this share of the greater."""
PLAINLY = 2.0
"""A difference of more than this many tolerances is plain."""
_WEIGHT_BESIDE_TEXTURE = 0.2
"""Differences of one tolerance lengthen a distance of texture by 15%, and of five by 92%."""
_MOST_TOLERANCES = 1e6


def to_lab(rgb: Floats) -> Floats:
    """Return CIE L*a*b* for (n, 3) sRGB colours from 0 to 255."""
    from skimage.color import rgb2lab

    return np.asarray(rgb2lab(rgb / 255), np.float64)


def usual_tolerance(values: Floats) -> float:
    """Return a sixth of the values' interquartile range, or else a small share of their size."""
    known = values[np.isfinite(values)]
    if not known.any():
        return 1.0
    low, high = np.percentile(known, [25, 75])
    tolerance = (high - low) / 6 or LEAST_SHARE * np.median(np.abs(known[known != 0]))
    return float(f"{tolerance:.2g}")


def percentiles(values: Floats, among: Floats) -> Floats:
    """Return the place of each value among others, from 0 to 1. Ties share the middle."""
    levels, counts = np.unique(among[np.isfinite(among)], return_counts=True)
    if not len(levels):
        return np.full(values.shape, np.nan)
    places = (counts.cumsum() - counts / 2) / counts.sum()
    found = np.interp(values, levels, places, left=0.0, right=1.0)
    return np.where(np.isnan(values), np.nan, found)


def differences(rows: Floats, columns: Floats) -> Floats:
    """Return the (rows, columns) Euclidean distances between two arrays of (n, channels)."""
    squares = np.zeros((len(rows), len(columns)))
    for channel in range(rows.shape[1]):
        squares += (rows[:, channel, None] - columns[:, channel]) ** 2
    return np.sqrt(squares)


def representatives(values: Floats, most: int = 201) -> Floats:
    """Return some of the recorded rows of (n, channels), spread evenly over the first channel."""
    known = values[np.isfinite(values[:, 0])]
    ordered = known[np.argsort(known[:, 0])]
    places = np.linspace(0, len(known) - 1, min(most, len(known)))
    return ordered[places.round().astype(np.intp)]


def combined(in_tolerances: Sequence[Floats]) -> Floats:
    """Return one distance from each measurement's differences, all in units of its tolerance.

    It is 0 where all are equal, and 1 where each differs by its tolerance. The mean is taken on a
    logarithmic scale, so that one wild value cannot outweigh all the others.
    """
    costs = sum(np.log1p(np.minimum(each, _MOST_TOLERANCES) ** 2) for each in in_tolerances)
    return np.asarray(np.sqrt(np.expm1(costs / len(in_tolerances))))


def joined(texture: Floats, measured: Floats) -> Floats:
    """Return distances of texture, each lengthened by as much as the measurements disagree."""
    return np.asarray(texture * (1 + measured**2) ** _WEIGHT_BESIDE_TEXTURE)
