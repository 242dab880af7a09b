"""Pseudo-area-scale analysis, after Klein, Brown and others, on the unreduced window."""

import numpy as np
from numpy.typing import NDArray

from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows

STEPS = (1, 2, 3, 5, 8, 13, 21, 34)


def relative_area(height: NDArray[np.float32], step: int) -> float:
    """Return the area of a mesh of triangles, `step` pixels a side, over the flat area."""
    corners = height[::step, ::step] / np.float32(step)
    down = np.diff(corners, axis=0) ** 2
    across = np.diff(corners, axis=1) ** 2
    upper = np.sqrt(1 + down[:, :-1] + across[:-1]).mean(dtype=np.float64)
    lower = np.sqrt(1 + down[:, 1:] + across[1:]).mean(dtype=np.float64)
    return float(upper + lower) / 2


class Pasfa:
    """Reads grey as height, at a mean of 128, so that exposure changes nothing."""

    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 8) relative areas, one for each of `STEPS`."""
        rows = []
        for window in windows.pixels:
            height = window * np.float32(128 / max(window.mean(), 1))
            rows.append([relative_area(height, step) for step in STEPS])
        return np.array(rows, np.float32)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return χ² distances."""
        return metrics.chi_squared(a, b)
