"""Distances between rows.

Each pair is summed on its own in double precision, so its distance is the same number whatever
else is in the block, and a vector lies at exactly 0 from itself.
"""

import numpy as np

from laidline.methods.base import Distances, Vectors


def _by_scipy(a: Vectors, b: Vectors, metric: str) -> Distances:
    from scipy.spatial.distance import cdist  # describing needs only torch and NumPy

    return np.asarray(cdist(a, b, metric), np.float64)


def euclidean(a: Vectors, b: Vectors) -> Distances:
    return _by_scipy(a, b, "euclidean")
