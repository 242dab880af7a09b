"""Give each point of a map a cell of its own in a grid, so that neighbours stay neighbours."""

import math

import numpy as np

from laidline.domain.arrays import Floats, Positions


def cells(places: Floats, aspect: float) -> Positions:
    """Return (items, 2) columns and rows, in a grid that is `aspect` times as wide as high.

    The grid is halved across its longer side, and the points are split in the same proportion,
    until each part is one cell (after Hilasaca and Paulovich's DGrid). All the parts of one size
    are split together, so it takes about log₂(items) sorts. Spare cells end the last column.
    """
    count = len(places)
    rows = max(round(math.sqrt(count / aspect)), 1)
    every = np.arange(count)
    ranks = places.argsort(0, kind="stable").argsort(0)
    # Both lists are in the order of the parts, so each part has one stretch of both.
    points = every
    free = np.column_stack(np.divmod(every, rows))
    starts = np.zeros(1, np.intp)
    while len(starts) < count:
        part = np.repeat(np.arange(len(starts)), np.diff(starts, append=count))
        low = np.minimum.reduceat(free, starts)[part]
        size = np.maximum.reduceat(free, starts)[part] - low + 1
        axis = size.argmax(1)
        is_beyond = (free - low)[every, axis] >= size[every, axis] // 2
        halves = 2 * part + is_beyond
        order = halves.argsort(kind="stable")
        free = free[order]
        points = points[(part * count + ranks[points, axis]).argsort()]
        starts = np.flatnonzero(np.diff(halves[order], prepend=-1))
    return free[points.argsort()]
