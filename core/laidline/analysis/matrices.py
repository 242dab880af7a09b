"""Square matrices of distances: their block means, and the groups that they hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from laidline.domain.arrays import Floats, Positions


def _off_diagonal(matrix: Floats) -> tuple[Floats, Floats]:
    """Return the known values between different items, with 0 elsewhere, and 1 where they are."""
    known = np.isfinite(matrix) & ~np.eye(len(matrix), dtype=bool)
    return np.where(known, matrix, 0.0), known.astype(np.float64)


def _means(totals: Floats, counts: Floats) -> Floats:
    return np.asarray(np.where(counts, totals, np.nan) / np.maximum(counts, 1))


def block_means(matrix: Floats, starts: Positions) -> Floats:
    """Return the means over the runs of rows and columns that begin at `starts`.

    Blanks, and an item's distance to itself, are left out.
    """

    def block_sums(cells: Floats) -> Floats:
        return np.add.reduceat(np.add.reduceat(cells, starts, axis=0), starts, axis=1)

    values, known = _off_diagonal(matrix)
    return _means(block_sums(values), block_sums(known))


def group_means(matrix: Floats, groups: Positions) -> Floats:
    """Return (items, groups): each item's mean distance to the others of each group, or NaN."""
    members = (groups[:, None] == np.arange(groups.max() + 1)).astype(np.float64)
    values, known = _off_diagonal(matrix)
    return _means(values @ members, known @ members)


def graded(levels: Sequence[Positions]) -> Floats:
    """Return a square matrix: 0 for the same code at the first level, up to 1 for none in common.

    Code 0 is blank. A pair that has no level filled in on both sides is NaN, not different.
    """
    size = len(levels[0])
    result = np.full((size, size), np.nan)
    for codes in levels:
        result[(codes[:, None] > 0) & (codes > 0)] = 1
    for number, codes in reversed(list(enumerate(levels))):
        result[(codes[:, None] == codes) & (codes > 0)] = number / len(levels)
    return result


def spearman(a: Floats, b: Floats) -> float | None:
    """Return the rank correlation of two series, or None where either has no order."""
    if len(a) < 3 or np.ptp(a) == 0 or np.ptp(b) == 0:
        return None
    return float(np.corrcoef(rankdata(a), rankdata(b))[0, 1])


@dataclass(frozen=True, kw_only=True)
class Misfit:
    """An item that lies nearer to another group than to its own."""

    item: int
    nearer_group: int
    to_own: float
    to_nearer: float


def misfits(distances: Floats, groups: Positions) -> list[Misfit]:
    """Return the items that are nearer, on average, to another group, the worst first.

    Code 0 is blank. A group of one is no rival.
    """
    is_group = np.bincount(groups) > 1
    is_group[0] = False
    means = group_means(distances, groups)
    means = np.where(is_group & np.isfinite(means), means, np.inf)
    found = []
    for item, own in enumerate(groups.tolist()):
        nearest = int(means[item].argmin())
        if means[item, nearest] < means[item, own] < np.inf:
            misfit = Misfit(
                item=item,
                nearer_group=nearest,
                to_own=float(means[item, own]),
                to_nearer=float(means[item, nearest]),
            )
            found.append(misfit)
    return sorted(found, key=lambda misfit: misfit.to_nearer / misfit.to_own)
