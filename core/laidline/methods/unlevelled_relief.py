"""Relief as it was before windows were levelled, for the stored models that were fitted on it.

A model never changes, so nothing here may. New models are always fitted on the present relief.
"""

import numpy as np
import scipy
from numpy.typing import NDArray

from laidline.domain.arrays import Grey, Mask
from laidline.methods import marks, metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.broad_tone import (
    TILE,
    blurred,
    flat_field,
    reduce_window,
    tile_means,
)
from laidline.methods.loggabor import octaves

_OCTAVES = 5
_SPREADS = 6.5
_DARKER_BY = 0.35
_TINY = 1e-6

_Maps = NDArray[np.float32]


def _without_dark_marks(image: Grey) -> tuple[Grey, Mask]:
    """Return the image with ink painted out, and for each tile whether it is clear of it."""
    contrast = flat_field(image)
    some = contrast[::2, ::2]
    middle = np.quantile(some, 0.5, method="lower")
    spread = 1.48 * np.quantile(np.abs(some - middle), 0.5, method="lower")
    dark = contrast < middle - max(_SPREADS * spread, _DARKER_BY)
    marked = marks.marked_tiles(dark)
    if not marked.any() or marked.mean() >= marks.MOST_TILES:
        return image, np.ones_like(marked)
    covered = scipy.ndimage.maximum_filter(dark, 5)
    clear = (~covered).astype(np.float32)
    around = blurred(image * clear, 8) / np.maximum(blurred(clear, 8), 1e-9)
    return np.where(covered, around, image), ~marked


def _moments(sizes: _Maps, across: int) -> tuple[_Maps, _Maps, _Maps]:
    """Return each tile's mean, mean square and standard deviation."""
    mean = tile_means(sizes, across)
    power = tile_means(sizes * sizes, across)
    return mean, power, np.sqrt(np.maximum(power - mean**2, 0)) + _TINY


def _tile_statistics(image: Grey) -> _Maps:
    """Return (tiles, 144): each band's strength, patchiness, two skews and persistence."""
    across = len(image) // TILE
    statistics = []
    finer = None
    for responses in octaves(flat_field(image), _OCTAVES):
        sizes = np.abs(responses)
        mean, power, spread = _moments(sizes, across)
        statistics.append(np.log(mean + _TINY))
        statistics.append(np.log(spread / (mean + _TINY)))
        for part in (responses.real, responses.imag):
            statistics.append(tile_means(part * sizes, across) / (power + _TINY**2))
        if finer is not None:
            step = finer.shape[-1] // sizes.shape[-1]
            finer = finer[:, ::step, ::step]
            finer_mean, _, finer_spread = _moments(finer, across)
            covariance = tile_means(finer * sizes, across) - finer_mean * mean
            statistics.append(covariance / (finer_spread * spread))
        finer = sizes
    return np.concatenate(statistics).T


class UnlevelledRelief:
    """Whitened statistics of the flat-fielded window, in which contrast counts in full."""

    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 144) vectors."""
        arrays = self.weights.arrays
        rows = []
        for pixels in windows.pixels:
            image, clear_tiles = _without_dark_marks(reduce_window(pixels, windows.reduction))
            statistics = _tile_statistics(image)[clear_tiles].mean(axis=0)
            rows.append((statistics - arrays["centre"]) @ arrays["whitening"])
        return np.array(rows, np.float32)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return Euclidean distances."""
        return metrics.euclidean(a, b)
