"""Local binary patterns as in Lou and others: 36 rotation-invariant codes, radius 2."""

import numpy as np
from skimage.feature import local_binary_pattern

from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.tensors import reduced_arrays

RADIUS = 2
CODES = sorted({min((n >> turn | n << 8 - turn) & 255 for turn in range(8)) for n in range(256)})


class Lbp:
    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def describe(self, windows: Windows) -> Vectors:
        rows = []
        for grey in reduced_arrays(windows):
            codes = local_binary_pattern(np.rint(grey * 65535).astype(np.int32), 8, RADIUS, "ror")
            inner = codes[RADIUS:-RADIUS, RADIUS:-RADIUS].astype(np.intp)
            rows.append(np.bincount(inner.ravel(), minlength=256)[CODES] / inner.size)
        return np.array(rows, np.float32)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.chi_squared(a, b)
