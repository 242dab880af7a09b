"""The local radius index metric, after Zhai and Neuhoff, on the reduced window."""

import numpy as np
from numpy.typing import NDArray

from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.tensors import reduced_arrays

LONGEST_RUN = 4
DIRECTIONS = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))
_RUNS = slice(0, 72)
_PATTERNS = slice(72, 328)
_SPREADS = slice(328, 332)


def _difference(
    grey: NDArray[np.float32], direction: tuple[int, int], step: int
) -> NDArray[np.float32]:
    """Return x(p + step·d) − x(p), for every p that is a whole run away from the edge."""
    margin = LONGEST_RUN
    rows, columns = grey.shape
    down = margin + step * direction[0]
    across = margin + step * direction[1]
    there = grey[down : down + rows - 2 * margin, across : across + columns - 2 * margin]
    return there - grey[margin:-margin, margin:-margin]


def radius_index(
    grey: NDArray[np.float32], direction: tuple[int, int], threshold: float
) -> NDArray[np.int8]:
    """Return, at each pixel, the signed length of the run that differs by `threshold` or more."""
    steps = np.stack([_difference(grey, direction, step) for step in range(1, LONGEST_RUN + 1)])
    above = np.logical_and.accumulate(steps >= threshold).sum(0, dtype=np.int8)
    below = np.logical_and.accumulate(steps <= -threshold).sum(0, dtype=np.int8)
    return np.asarray(above - below, np.int8)


def _vector(grey: NDArray[np.float32]) -> Vectors:
    threshold = float(grey.std()) / 2
    indices = [radius_index(grey, direction, threshold) + LONGEST_RUN for direction in DIRECTIONS]
    runs = np.concatenate([np.bincount(index.ravel(), minlength=9) for index in indices])
    nearest = [_difference(grey, direction, 1) for direction in DIRECTIONS]
    patterns = np.bincount(np.packbits(np.stack(nearest) >= 0, axis=0).ravel(), minlength=256)
    spreads = [difference.std() for difference in nearest[:4]]
    return np.concatenate([runs / runs.sum(), patterns / patterns.sum(), spreads], dtype=np.float32)


def _contrast_penalty(a: Distances, b: Distances) -> Distances:
    likeness = ((2 * a * b + 10) / (a * a + b * b + 10)).prod(-1)
    return np.asarray(np.tan(np.pi / 2 * np.clip(1 - likeness, 0, 1 - 1e-12)))


class Lri:
    """How far apart edges lie. It depends on contrast, scale and the light's direction."""

    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 332): 8×9 run lengths, 256 binary patterns and four spreads."""
        return np.stack([_vector(255 * grey) for grey in reduced_arrays(windows)])

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return the product of two divergences and a penalty for unequal contrast."""
        runs = metrics.jensen_shannon(a[:, _RUNS], b[:, _RUNS])
        patterns = metrics.jensen_shannon(a[:, _PATTERNS], b[:, _PATTERNS])
        return runs * patterns * metrics.pairwise(_contrast_penalty, a[:, _SPREADS], b[:, _SPREADS])
