"""Carry the limit of "match" over to pairs of prints, and say how often it errs on a pair.

A scaled distance is judged against the radius of each end's neighbourhood among the references.
Prints that are unlike the references get wide radii, and would then all seem alike.
"""

import numpy as np

from laidline.analysis import matrices, trees
from laidline.domain.arrays import Floats, Positions
from laidline.domain.verdict import Rate
from laidline.identify.limits import exact_rate
from laidline.identify.references import References, scaled

ROUNDS = 4
_RIVALS = 4
_PAPERS_PAIRED = 400


def _radii_among_groups(unscaled: Floats, groups: Positions) -> Floats:
    """Return each print's mean distance to its nearest other groups, or infinity if too few.

    A print that stands alone is no group: it may be of the same paper, and only just outside.
    """
    to_groups = np.nan_to_num(matrices.group_means(unscaled, groups), nan=np.inf)
    to_groups[np.arange(len(groups)), groups] = np.inf
    rivals = to_groups[:, np.bincount(groups) > 1]
    if rivals.shape[1] < _RIVALS:
        return np.full(len(groups), np.inf)
    return np.asarray(np.sort(rivals, axis=1)[:, :_RIVALS].mean(1))


def tightened(distances: Floats, radii: Floats, *, remoteness: float, cut: float) -> Floats:
    """Return a square matrix of scaled distances, lengthened where the radii were too wide.

    `remoteness` is the prints' median radius over the references'. The radii are first narrowed
    by it. Then, where the groups at `cut` crowd closer than the references do, those groups become
    the neighbourhood. No distance is ever shortened.
    """
    unscaled = scaled(distances, 1 / radii, 1 / radii)
    radii = radii / max(remoteness, 1.0)
    for _ in range(ROUNDS):
        groups = trees.cut(trees.linkage(scaled(unscaled, radii, radii)), cut)
        narrower = np.minimum(radii, _radii_among_groups(unscaled, groups))
        if (narrower == radii).all():
            break
        radii = narrower
    return scaled(unscaled, radii, radii)


def pair_rate(references: References, among: Positions, limit: float) -> tuple[Rate, int]:
    """Return the share of pairs of different papers that lie within `limit`, and their number.

    `among` has one sample of each record. One record stands for each paper.
    """
    by_lot = among[np.argsort(references.lots[among], kind="stable")]
    firsts = np.sort(np.unique(references.papers[by_lot], return_index=True)[1])
    points = references.points[by_lot[firsts[:_PAPERS_PAIRED]]]
    pairs = references.between(points, points)[np.triu_indices(len(points), 1)]
    return exact_rate(int((pairs < limit).sum()), len(pairs)), len(pairs)
