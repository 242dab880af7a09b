"""Exact nearest neighbours, in blocks, and how two lists of them agree."""

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.retrieval import BLOCK_CELLS, DistanceRows
from laidline.progress import Progress, silent

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]


def smallest(distances: Floats, count: int) -> tuple[Positions, Floats]:
    """The places and values of each row's `count` least, in order. NaN counts as infinite."""
    distances = np.where(np.isnan(distances), np.inf, distances)
    places = np.argpartition(distances, count - 1, axis=1)[:, :count]
    values = np.take_along_axis(distances, places, 1)
    order = np.lexsort((places, values))
    return np.take_along_axis(places, order, 1), np.take_along_axis(values, order, 1)


def neighbours(
    rows: DistanceRows, queries: Positions, size: int, count: int, progress: Progress = silent
) -> tuple[Positions, Floats]:
    """Each query's `count` nearest among the other `size` − 1 items."""
    block, found = max(BLOCK_CELLS // size, 1), []
    for start in range(0, len(queries), block):
        some = queries[start : start + block]
        distances = rows(some)
        distances[np.arange(len(some)), some] = np.nan
        found.append(smallest(distances, count))
        progress("Finding neighbours", start + len(some), len(queries))
    return np.concatenate([f[0] for f in found]), np.concatenate([f[1] for f in found])


def overlap(a: Positions, b: Positions) -> Floats:
    """For each row, the share of `a`'s entries that are also in `b`'s."""
    return np.asarray((a[:, :, None] == b[:, None, :]).any(2).mean(1))


def ranks(distances: Floats) -> Positions:
    """From 1 for the nearest. Ties go by position, as in a list of results; NaN comes last."""
    return np.argsort(np.argsort(distances, kind="stable")) + 1
