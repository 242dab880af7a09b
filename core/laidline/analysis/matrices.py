"""Square matrices of distances: clustering, block means, and comparison with an expert's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from scipy.stats import rankdata

from laidline.analysis.embedding import filled
from laidline.analysis.neighbours import Floats, Positions


def tree(distances: Floats, method: str = "average") -> Floats:
    return np.asarray(hierarchy.linkage(squareform(filled(distances), checks=False), method))


def leaves(linkage: Floats) -> Positions:
    return np.asarray(hierarchy.leaves_list(linkage), np.intp)


def cut(linkage: Floats, count: int) -> Positions:
    """Each item's cluster, numbered from 1 along the tree."""
    return np.asarray(hierarchy.fcluster(linkage, count, "maxclust"), np.intp)


def branches(linkage: Floats) -> Floats:
    """(joins, 4, 2): the corners of each bracket of the dendrogram, as place and height."""
    tips = [(float(place), 0.0) for place in np.argsort(leaves(linkage))]
    brackets = []
    for left, right, height, _ in linkage:
        (x1, y1), (x2, y2) = tips[int(left)], tips[int(right)]
        brackets.append([(x1, y1), (x1, height), (x2, height), (x2, y2)])
        tips.append(((x1 + x2) / 2, height))
    return np.array(brackets)


def block_means(matrix: Floats, starts: Positions) -> Floats:
    """Means over runs of rows and columns. Blanks and an item's distance to itself are left out."""
    known = np.isfinite(matrix) & ~np.eye(len(matrix), dtype=bool)
    total, count = (
        np.add.reduceat(np.add.reduceat(each, starts, axis=0), starts, axis=1)
        for each in (np.where(known, matrix, 0.0), known.astype(np.float64))
    )
    return np.asarray(np.where(count, total, np.nan) / np.maximum(count, 1))


def graded(levels: Sequence[Positions]) -> Floats:
    """0 for the same value at the first level, up to 1 for none in common. Code 0 is blank.

    A pair that has no level filled in on both sides is blank, not different.
    """
    result = np.full((len(levels[0]),) * 2, np.nan)
    for codes in levels:
        result[(codes[:, None] > 0) & (codes > 0)] = 1
    for number, codes in reversed(list(enumerate(levels))):
        result[(codes[:, None] == codes) & (codes > 0)] = number / len(levels)
    return result


def spearman(a: Floats, b: Floats) -> float | None:
    """None where either side has no order."""
    if len(a) < 3 or np.ptp(a) == 0 or np.ptp(b) == 0:
        return None
    return float(np.corrcoef(rankdata(a), rankdata(b))[0, 1])


@dataclass(frozen=True)
class Disagreement:
    pairs: int
    spearman: float | None
    ceiling: float | None
    """What a perfect method would reach, given the expert's ties."""
    difference: Floats
    """Above 0 where the method holds a pair farther apart than the expert does."""
    disputed: list[tuple[int, int]]


def disagreement(expert: Floats, computed: Floats, listed: int = 200) -> Disagreement:
    """The k-th nearest pair by the method is given the expert's k-th lowest value.

    That puts both on the expert's scale, and shows no difference where the two orders agree.
    """
    rows, columns = np.nonzero(np.triu(np.isfinite(expert) & np.isfinite(computed), 1))
    said, measured = expert[rows, columns], computed[rows, columns]
    order = np.lexsort((said, measured))
    gaps, places = np.empty(len(said)), np.empty(len(said))
    gaps[order], places[order] = np.sort(said) - said[order], np.arange(len(said))
    difference = np.full(expert.shape, np.nan)
    difference[rows, columns] = difference[columns, rows] = gaps
    extremity = np.where(gaps > 0, len(said) - 1 - places, places)
    worst = [at for at in np.lexsort((extremity, -np.abs(gaps)))[:listed] if gaps[at]]
    disputed = [(int(rows[at]), int(columns[at])) for at in worst]
    return Disagreement(
        len(said),
        spearman(said, measured),
        spearman(np.sort(said), np.sort(places)),
        difference,
        disputed,
    )


def misfits(distances: Floats, groups: Positions) -> list[tuple[int, int, float, float]]:
    """Items that lie nearer to another group than to their own, the worst first.

    Each with that group's code, and its mean distances to its own and to that. Code 0 is blank.
    """
    codes = [code for code in np.flatnonzero(np.bincount(groups) > 1) if code]
    if len(codes) < 2:
        return []
    known = np.isfinite(distances) & ~np.eye(len(groups), dtype=bool)
    members = (groups[:, None] == codes).astype(np.float64)
    counts = known @ members
    means = np.where(counts, np.where(known, distances, 0) @ members, np.inf) / np.maximum(
        counts, 1
    )
    found = [
        (
            int(item),
            int(codes[means[item].argmin()]),
            float(means[item, own]),
            float(means[item].min()),
        )
        for item, own in np.argwhere(members)
        if means[item].min() < means[item, own] < np.inf
    ]
    return sorted(found, key=lambda misfit: misfit[3] / misfit[2])
