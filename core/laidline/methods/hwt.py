"""The hyperbolic wavelet transform, after Abry, Roux, Wendt and others, on the unreduced window.

Gain and offset change nothing, and transposing the image transposes the result.
"""

import math

import numpy as np
import pywt
from numpy.typing import NDArray

from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows

MAX_LEVELS = 7
_BORDER = 2


def energy_shares(grey: NDArray[np.float32]) -> NDArray[np.float64]:
    """(levels, levels), coarsest first: the log of each detail block's share of mean energy."""
    levels = min(MAX_LEVELS, int(math.log2(len(grey) / 8)))
    transform = pywt.fswavedecn(grey - grey.mean(), "db2", "periodization", levels)
    inner, details = slice(_BORDER, -_BORDER), range(1, levels + 1)
    energy = np.array(
        [[np.square(transform[i, j][inner, inner]).mean() for j in details] for i in details], float
    )
    return np.asarray(np.log((energy + 1e-12) / (energy + 1e-12).sum()))


class Hwt:
    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def describe(self, windows: Windows) -> Vectors:
        rows = [energy_shares(window.astype(np.float32)).ravel() for window in windows.pixels]
        return np.array(rows, np.float32)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.city_block(a, b)
