"""The hyperbolic wavelet transform, after Abry, Roux, Wendt and others, on the unreduced window.

Gain and offset change nothing, and transposing the image transposes the result.
"""

import math

import numpy as np
import pywt
from numpy.typing import NDArray

from laidline.domain.arrays import Floats
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows

MAX_LEVELS = 7
_BORDER = 2


def energy_shares(grey: NDArray[np.float32]) -> Floats:
    """Return the log of each detail block's share of energy: (levels, levels), coarsest first."""
    levels = min(MAX_LEVELS, int(math.log2(len(grey) / 8)))
    transform = pywt.fswavedecn(grey - grey.mean(), "db2", "periodization", levels)
    inner = slice(_BORDER, -_BORDER)
    energy = np.full((levels, levels), 1e-12)
    for down, across in np.ndindex(energy.shape):
        details = transform[down + 1, across + 1]  # level 0 is the approximation
        energy[down, across] += np.square(details[inner, inner]).mean()
    return np.asarray(np.log(energy / energy.sum()))


class Hwt:
    """Energy by scale down the image, against scale across it."""

    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, levels²) log shares of energy."""
        rows = [energy_shares(window.astype(np.float32)).ravel() for window in windows.pixels]
        return np.array(rows, np.float32)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return L1 distances."""
        return metrics.city_block(a, b)
