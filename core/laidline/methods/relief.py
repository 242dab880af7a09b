"""Relief, the default: filter-bank statistics, whitened so that tiles of one image lie together.

This is the idea of Lackey, Grootveld and Klein, solved in closed form. It ignores exposure,
shading and marks, and nearly ignores the tone curve and sharpening. It depends on the
magnification and on the direction of the light.
"""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from laidline.methods import metrics
from laidline.methods.band_statistics import tile_statistics
from laidline.methods.base import Distances, Method, Vectors, Weights, Windows
from laidline.methods.disturbances import DISTURBANCES
from laidline.methods.levelling import Levelled, levelled
from laidline.methods.unlevelled_relief import UnlevelledRelief
from laidline.methods.whitening import whitening

CONTRAST_WEIGHT = 0.18
"""The most by which unlike contrast lengthens a distance, as a share of it."""
CONTRAST_RANGE = 0.6
"""The difference in log contrast at which it does so in full: a factor of 1.8."""
_CURVE_DOUBT = 0.1
"""Added to that difference where it takes another tone curve to explain the rest."""
_DISTURBED_IMAGES = 150

_PATTERN = slice(0, -2)
_LOG_CONTRAST = -2
_CURVE = -1
_CURVE_UNIT = 1e-4
"""The curve follows exposure. Kept this small, it teaches nothing to a model of the vectors."""


def _mean_statistics(window: Levelled) -> NDArray[np.float32]:
    statistics, shares = tile_statistics(window)
    return shares @ statistics


def _shifts(window: Levelled, rng: np.random.Generator) -> NDArray[np.float32]:
    """Return how far each disturbance moves the window's statistics, times its weight."""
    grey = np.clip(window.grey, 0, 1)
    own = _mean_statistics(window)
    rows = []
    for disturbance in DISTURBANCES:
        moved = _mean_statistics(levelled(disturbance.apply(grey, rng)))
        rows.append(disturbance.weight * (moved - own))
    return np.stack(rows)


def _contrast_factors(a: Vectors, b: Vectors) -> NDArray[np.float32]:
    """Return the (len(a), len(b)) factors by which unlike contrast lengthens the distances.

    Raising a photograph to a power multiplies both its contrast and the log of its tone by that
    power. A difference in contrast that the two tones explain in this way hardly counts.
    """
    gap = a[:, _LOG_CONTRAST, None] - b[:, _LOG_CONTRAST].copy()
    explained = a[:, _CURVE, None] / _CURVE_UNIT - b[:, _CURVE] / _CURVE_UNIT
    unexplained = np.minimum(np.abs(gap), np.abs(gap - explained) + _CURVE_DOUBT)
    share_of_range = np.minimum(unexplained / CONTRAST_RANGE, 1)
    return np.asarray(1 + CONTRAST_WEIGHT * share_of_range, np.float32)


class Relief:
    """A vector holds 217 numbers for the pattern, then one for contrast and one for tone."""

    version = 2

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def fit(self, windows: Windows) -> Self:
        """Return relief with its whitening fitted on these windows, which need no labels."""
        rng = np.random.default_rng(0)
        by_tile = []
        shifts = []
        for number in range(len(windows)):
            (window,) = windows[number : number + 1].levelled()
            statistics, shares = tile_statistics(window)
            mostly_clear = shares[:, None] > shares.max() / 2
            by_tile.append(np.where(mostly_clear, statistics, shares @ statistics))
            if number < _DISTURBED_IMAGES:
                shifts.append(_shifts(window, rng))
        tiles = np.array(by_tile, np.float64)
        matrix = whitening(tiles, np.stack(shifts, axis=1, dtype=np.float64))
        arrays = {
            "centre": tiles.mean(axis=(0, 1)).astype(np.float32),
            "whitening": matrix.astype(np.float32),
        }
        return type(self)(Weights("relief", arrays, {"levelled": True}))

    def _vector(self, window: Levelled) -> Vectors:
        arrays = self.weights.arrays
        pattern = (_mean_statistics(window) - arrays["centre"]) @ arrays["whitening"]
        curve = np.log(-np.log(np.clip(window.tone, 0.01, 0.99)))
        return np.hstack([pattern, np.log(window.contrast), _CURVE_UNIT * curve], dtype=np.float32)

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 219) vectors. A window's side may be any multiple of the tile."""
        return np.stack([self._vector(window) for window in windows.levelled()])

    def contrasts(self, vectors: Vectors) -> Distances:
        """Return the mean deviation of each vector's texture, as a share of its tone."""
        return np.exp(vectors[:, _LOG_CONTRAST], dtype=np.float64)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return the Euclidean distances of the patterns, lengthened where contrast differs."""

        def measure(rows: Vectors, columns: Vectors) -> NDArray[np.float32]:
            patterns = metrics.euclidean_by_product(rows[:, _PATTERN], columns[:, _PATTERN])
            return patterns * _contrast_factors(rows, columns)

        return metrics.in_blocks(measure, a, b, rows=256, columns=512)


def from_weights(weights: Weights) -> Method:
    """Return the relief that these weights were fitted for, or without any the present one."""
    if weights.arrays and not weights.settings.get("levelled"):
        return UnlevelledRelief(weights)
    return Relief(weights)
