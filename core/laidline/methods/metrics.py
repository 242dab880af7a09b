"""Distances between rows.

Each pair is summed on its own in double precision, so its distance is the same number whatever
else is in the block, and a vector lies at exactly 0 from itself.
"""

from collections.abc import Callable

import numpy as np

from laidline.methods.base import Distances, Vectors

_BLOCK_NUMBERS = 100_000
"""Small enough for a block to stay in the processor's cache."""


def _by_scipy(a: Vectors, b: Vectors, metric: str) -> Distances:
    from scipy.spatial.distance import cdist  # describing needs only torch and NumPy

    # In pieces: SciPy first copies its input to double precision.
    pieces = np.array_split(b, b.size // (4 * _BLOCK_NUMBERS) + 1)
    return np.hstack([cdist(a, piece, metric) for piece in pieces], dtype=np.float64)


def euclidean(a: Vectors, b: Vectors) -> Distances:
    return _by_scipy(a, b, "euclidean")


def city_block(a: Vectors, b: Vectors) -> Distances:
    return _by_scipy(a, b, "cityblock")


def pairwise(
    measure: Callable[[Distances, Distances], Distances], a: Vectors, b: Vectors
) -> Distances:
    """`measure` takes arrays that broadcast, and sums over the last axis."""
    result = np.empty((len(a), len(b)))
    across = max(min(_BLOCK_NUMBERS // a.shape[1], len(b)), 1)
    down = max(_BLOCK_NUMBERS // a.shape[1] // across, 1)
    for left in range(0, len(b), across):
        columns = b[left : left + across].astype(np.float64)
        for top in range(0, len(a), down):
            rows = a[top : top + down, None].astype(np.float64)
            result[top : top + down, left : left + across] = measure(rows, columns)
    return result


def chi_squared(a: Vectors, b: Vectors) -> Distances:
    """Σ (a − b)² / (a + b), for vectors that are never negative."""
    return pairwise(lambda x, y: ((x - y) ** 2 / (x + y + 1e-300)).sum(-1), a, b)


def jensen_shannon(a: Vectors, b: Vectors) -> Distances:
    """The divergence in nats, for rows that sum to 1."""

    def negentropy(p: Distances) -> Distances:
        return np.asarray((p * np.log(p + 1e-300)).sum(-1))

    def divergence(x: Distances, y: Distances) -> Distances:
        return np.maximum((negentropy(x) + negentropy(y)) / 2 - negentropy((x + y) / 2), 0)

    return pairwise(divergence, a, b)
