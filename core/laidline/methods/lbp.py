"""Local binary patterns as in Lou and others: 36 rotation-invariant codes, radius 2."""

import numpy as np
from skimage.feature import local_binary_pattern

from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.tensors import reduced_arrays

RADIUS = 2
NEIGHBOURS = 8


def _least_rotation(code: int) -> int:
    """Return the smallest byte that the bits of this one can be rotated into."""
    bits = f"{code:08b}"
    return min(int(bits[turn:] + bits[:turn], 2) for turn in range(NEIGHBOURS))


CODES = sorted({_least_rotation(code) for code in range(2**NEIGHBOURS)})


class Lbp:
    """Ignores any tone curve, and quarter turns of the image."""

    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 36): the share of the pixels that has each code."""
        rows = []
        for grey in reduced_arrays(windows):
            levels = np.rint(grey * 65535).astype(np.int32)
            codes = local_binary_pattern(levels, NEIGHBOURS, RADIUS, "ror")
            inner = codes[RADIUS:-RADIUS, RADIUS:-RADIUS].astype(np.intp)
            rows.append(np.bincount(inner.ravel(), minlength=256)[CODES] / inner.size)
        return np.array(rows, np.float32)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return χ² distances."""
        return metrics.chi_squared(a, b)
