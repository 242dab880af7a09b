"""Exact nearest neighbours, in blocks, and how two lists of them agree."""

import numpy as np

from laidline.analysis.retrieval import BLOCK_CELLS, DistanceRows
from laidline.domain.arrays import Floats, Positions
from laidline.progress import Progress, silent


def smallest(distances: Floats, count: int) -> tuple[Positions, Floats]:
    """Return the places and values of each row's `count` least, in order. NaN is infinite."""
    distances = np.where(np.isnan(distances), np.inf, distances)
    places = np.argpartition(distances, count - 1, axis=1)[:, :count]
    values = np.take_along_axis(distances, places, 1)
    order = np.lexsort((places, values))
    return np.take_along_axis(places, order, 1), np.take_along_axis(values, order, 1)


def nearest(distances: Floats, count: int) -> list[int]:
    """Return the places of the `count` least distances. Ties go by place, and NaN is left out."""
    count = min(count, int(np.isfinite(distances).sum()))
    if not count:
        return []
    near = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
    return list(near[np.argsort(distances[near], kind="stable")[:count]].tolist())


def neighbours(
    rows: DistanceRows, queries: Positions, size: int, count: int, progress: Progress = silent
) -> tuple[Positions, Floats]:
    """Return each query's `count` nearest among the other `size` − 1 items."""
    block = max(BLOCK_CELLS // size, 1)
    found = []
    for start in range(0, len(queries), block):
        some = queries[start : start + block]
        distances = rows(some)
        distances[np.arange(len(some)), some] = np.nan
        found.append(smallest(distances, count))
        progress("Finding neighbours", start + len(some), len(queries))
    return np.concatenate([f[0] for f in found]), np.concatenate([f[1] for f in found])


def overlap(a: Positions, b: Positions) -> Floats:
    """Return, for each row, the share of `a`'s entries that are also in `b`'s."""
    return np.asarray((a[:, :, None] == b[:, None, :]).any(2).mean(1))
