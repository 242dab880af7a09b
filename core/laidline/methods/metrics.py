"""Distances between each row of one matrix and each row of another, as (rows, other rows).

A pair's distance does not depend on what else is in the block, and a vector lies at exactly 0
from itself.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.methods.base import Distances, Vectors

_BLOCK_NUMBERS = 100_000
"""Small enough for a block to stay in the processor's cache."""
_ROUNDING = 1e-13
"""The share of two squared lengths that a matrix product may lose in double precision."""


def in_blocks(
    measure: Callable[[Vectors, Vectors], NDArray[Any]],
    a: Vectors,
    b: Vectors,
    *,
    rows: int,
    columns: int,
) -> Distances:
    """Fill the matrix by measuring at most `rows` of `a` against `columns` of `b` at a time."""
    result = np.empty((len(a), len(b)))
    for left in range(0, len(b), columns):
        across = slice(left, left + columns)
        for top in range(0, len(a), rows):
            down = slice(top, top + rows)
            result[down, across] = measure(a[down], b[across])
    return result


def euclidean_by_product(a: Vectors, b: Vectors) -> NDArray[np.float32]:
    """Return one block of Euclidean distances, many times faster than by summing each pair.

    The work is in double precision and the result in single, which rounds away the last digits,
    where the order of a product's sums shows.
    """
    rows = a.astype(np.float64)
    columns = b.astype(np.float64)
    lengths = np.einsum("ij,ij->i", rows, rows)[:, None] + np.einsum("ij,ij->i", columns, columns)
    squared = (-2 * rows) @ columns.T
    squared += lengths
    squared[squared <= _ROUNDING * lengths] = 0
    return np.sqrt(squared.astype(np.float32))


def _by_scipy(a: Vectors, b: Vectors, metric: str) -> Distances:
    from scipy.spatial.distance import cdist  # slow to import, and the default has no use for it

    # In blocks, because SciPy first copies its input to double precision.
    columns = max(4 * _BLOCK_NUMBERS // a.shape[1], 1)
    return in_blocks(lambda x, y: cdist(x, y, metric), a, b, rows=max(len(a), 1), columns=columns)


def euclidean(a: Vectors, b: Vectors) -> Distances:
    """Return the root of the summed squared differences."""
    return _by_scipy(a, b, "euclidean")


def city_block(a: Vectors, b: Vectors) -> Distances:
    """Return the summed absolute differences."""
    return _by_scipy(a, b, "cityblock")


def pairwise(
    measure: Callable[[Distances, Distances], Distances], a: Vectors, b: Vectors
) -> Distances:
    """Apply `measure`, which takes arrays that broadcast and sums over their last axis."""
    pairs = max(_BLOCK_NUMBERS // a.shape[1], 1)
    columns = max(min(pairs, len(b)), 1)

    def block(x: Vectors, y: Vectors) -> Distances:
        return measure(x[:, None].astype(np.float64), y.astype(np.float64))

    return in_blocks(block, a, b, rows=pairs // columns, columns=columns)


def chi_squared(a: Vectors, b: Vectors) -> Distances:
    """Return Σ (a − b)² / (a + b), for vectors that are never negative."""
    return pairwise(lambda x, y: ((x - y) ** 2 / (x + y + 1e-300)).sum(-1), a, b)


def jensen_shannon(a: Vectors, b: Vectors) -> Distances:
    """Return the divergence in nats, for rows that sum to 1."""

    def negentropy(p: Distances) -> Distances:
        return np.asarray((p * np.log(p + 1e-300)).sum(-1))

    def divergence(x: Distances, y: Distances) -> Distances:
        return np.maximum((negentropy(x) + negentropy(y)) / 2 - negentropy((x + y) / 2), 0)

    return pairwise(divergence, a, b)
