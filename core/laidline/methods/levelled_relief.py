"""Relief as release 0.2 measured it, on the window alone, for the stored models that hold it.

A model never changes, so nothing here may. New models are always fitted on the present relief.
"""

import numpy as np
from numpy.typing import NDArray

from laidline.methods import metrics
from laidline.methods.band_statistics import tile_statistics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.standard_tone import Levelled

_CONTRAST_WEIGHT = 0.18
_CONTRAST_RANGE = 0.6
_CURVE_DOUBT = 0.1
_CURVE_UNIT = 1e-4


def _between(a: Vectors, b: Vectors) -> NDArray[np.float32]:
    gap = a[:, -2, None] - b[:, -2]
    explained = a[:, -1, None] / _CURVE_UNIT - b[:, -1] / _CURVE_UNIT
    unexplained = np.minimum(np.abs(gap), np.abs(gap - explained) + _CURVE_DOUBT)
    factors = 1 + _CONTRAST_WEIGHT * np.minimum(unexplained / _CONTRAST_RANGE, 1)
    return np.asarray(metrics.euclidean_by_product(a[:, :-2], b[:, :-2]) * factors)


class LevelledRelief:
    """A vector holds 217 numbers for the pattern, then one for contrast and one for tone."""

    version = 2

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def _vector(self, window: Levelled) -> Vectors:
        arrays = self.weights.arrays
        statistics, shares = tile_statistics(window.pattern, window.marks)
        pattern = (shares @ statistics - arrays["centre"]) @ arrays["whitening"]
        curve = np.log(-np.log(np.clip(window.tone, 0.01, 0.99)))
        return np.hstack([pattern, np.log(window.contrast), _CURVE_UNIT * curve], dtype=np.float32)

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 219) vectors."""
        return np.stack([self._vector(window) for window in windows.levelled()])

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return the Euclidean distances of the patterns, lengthened where contrast differs."""
        return metrics.in_blocks(_between, a, b, rows=256, columns=512)
