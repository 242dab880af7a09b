"""Pseudo-area-scale analysis, after Klein, Brown and others, on the unreduced window."""

import numpy as np
from numpy.typing import NDArray

from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows

STEPS = (1, 2, 3, 5, 8, 13, 21, 34)


def relative_area(height: NDArray[np.float32], step: int) -> float:
    """The area of a mesh with two triangles to each cell, over the flat area."""
    corners = height[::step, ::step] / np.float32(step)
    down, across = np.diff(corners, axis=0) ** 2, np.diff(corners, axis=1) ** 2
    upper = np.sqrt(1 + down[:, :-1] + across[:-1]).mean(dtype=np.float64)
    lower = np.sqrt(1 + down[:, 1:] + across[1:]).mean(dtype=np.float64)
    return float(upper + lower) / 2


class Pasfa:
    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def describe(self, windows: Windows) -> Vectors:
        heights = (window * np.float32(128 / max(window.mean(), 1)) for window in windows.pixels)
        return np.array([[relative_area(h, step) for step in STEPS] for h in heights], np.float32)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.chi_squared(a, b)
