"""Gabor features as in Lou and others: mean and spread of 4 scales × 6 angles, flat-fielded."""

import numpy as np

from laidline.domain.arrays import Grey
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.broad_tone import flat_field, reduce_window
from laidline.methods.loggabor import octaves

OCTAVES = 4


def _vector(image: Grey) -> Vectors:
    sizes = [np.abs(responses) for responses in octaves(flat_field(image), OCTAVES)]
    means = [size.mean(axis=(1, 2)) for size in sizes]
    spreads = [size.std(axis=(1, 2)) for size in sizes]
    return np.concatenate(means + spreads)


class Gabor:
    """Contrast by scale and angle. It depends on the light's direction and on the tone curve."""

    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 48): the 24 bands' mean sizes, then their standard deviations."""
        images = (reduce_window(pixels, windows.reduction) for pixels in windows.pixels)
        return np.stack([_vector(image) for image in images])

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return Euclidean distances."""
        return metrics.euclidean(a, b)
