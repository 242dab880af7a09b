"""Join items into a tree by average linkage, and cut it into groups."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from laidline.domain.arrays import Floats, Positions


def symmetric(distances: Floats) -> Floats:
    """Return a square matrix with the two directions of each pair averaged."""
    return np.asarray((distances + distances.T) / 2)


def linkage(distances: Floats) -> Floats:
    """Return SciPy's (joins, 4) tree of a symmetric matrix, lowest join first.

    A pair without a distance is put well beyond all the others, so it joins last.
    """
    if len(distances) < 2:
        return np.empty((0, 4))
    known = np.isfinite(distances)
    beyond = 2 * distances[known].max(initial=1.0)
    condensed = squareform(np.where(known, distances, beyond), checks=False)
    return np.asarray(hierarchy.linkage(condensed, "average"))


def leaves(tree: Floats) -> Positions:
    """Return the items in the order in which the tree draws them."""
    if not len(tree):
        return np.zeros(1, np.intp)
    return np.asarray(hierarchy.leaves_list(tree), np.intp)


def cut(tree: Floats, height: float) -> Positions:
    """Return each item's group, from 0, after every join up to `height` has been made."""
    if not len(tree):
        return np.zeros(1, np.intp)
    return np.asarray(hierarchy.fcluster(tree, height, "distance") - 1, np.intp)


def families(tree: Floats, weights: Positions, most: float) -> Positions:
    """Return where, among the `leaves`, the largest branches that weigh at most `most` begin.

    `weights` are those of the leaves, from left to right.
    """
    totals = np.concatenate([[0], weights.cumsum()])
    starts = []
    waiting = [(hierarchy.to_tree(tree), 0)]
    while waiting:
        node, start = waiting.pop()
        if node.is_leaf() or totals[start + node.count] - totals[start] <= most:
            starts.append(start)
        else:
            waiting += [(node.right, start + node.left.count), (node.left, start)]
    return np.array(starts, np.intp)


def branches(tree: Floats) -> Floats:
    """Return (joins, 4, 2): the corners of each bracket of the tree, as place and height."""
    tips = [(float(place), 0.0) for place in np.argsort(leaves(tree))]
    brackets = []
    for left, right, height, _ in tree:
        left_tip = tips[int(left)]
        right_tip = tips[int(right)]
        brackets.append([left_tip, (left_tip[0], height), (right_tip[0], height), right_tip])
        tips.append(((left_tip[0] + right_tip[0]) / 2, height))
    return np.array(brackets).reshape(-1, 4, 2)
