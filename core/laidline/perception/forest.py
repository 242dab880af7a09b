"""A random forest from two samples' features to their similarity, kept as plain arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.domain.arrays import Floats
from laidline.perception import metric
from laidline.perception.splits import Pairs

Arrays = Mapping[str, NDArray[Any]]
Points = NDArray[np.float32]

SYMMETRIC = "symmetric"
"""The forest is given a pair as |a − b| and a + b."""
CONCATENATED = "concatenated"
"""The forest is given a pair as a and b side by side, as in the paper."""
TREES = 48
PAIRS_A_TREE = 12_000
_RESIDUALS_KEPT = 60
_BLOCK = 2048


def projection(
    vectors: NDArray[Any], pairs: Pairs, form: str, dimensions: int
) -> tuple[dict[str, NDArray[Any]], Floats]:
    """Return the arrays that `project` needs, and the share of variance left after each axis.

    Only the images of these pairs are looked at. Features are standardised first, with a floor
    under their spread so that one that hardly varies is not blown up.
    """
    seen = vectors[pairs.items].astype(np.float64)
    centre = seen.mean(0)
    spread = seen.std(0) + 0.05 * seen.std(0).mean() + 1e-12
    _, lengths, principal = np.linalg.svd((seen - centre) / spread, full_matrices=False)
    variances = lengths**2
    residual = 1 - np.cumsum(variances) / (variances.sum() or 1)
    axes = principal[:dimensions].T
    if form == SYMMETRIC:
        axes = np.hstack([axes, metric.directions((vectors - centre) / spread, pairs)])
    return {"centre": centre, "axes": axes / spread[:, None]}, residual[:_RESIDUALS_KEPT].clip(0)


def project(model: Arrays, vectors: NDArray[Any]) -> Points:
    """Return (items, axes) points, which the forest compares, from (items, features) vectors."""
    return np.asarray((vectors - model["centre"]) @ model["axes"], np.float32)


def _inputs(a: Points, b: Points, form: str) -> list[Points]:
    """Return what the forest sees of pairs. A concatenation goes both ways round, to be fair."""
    if form == SYMMETRIC:
        gaps = np.abs(a - b)
        learned_distance = np.linalg.norm(gaps[:, -metric.DIRECTIONS :], axis=1, keepdims=True)
        return [np.hstack([gaps, a + b, learned_distance])]
    return [np.hstack([a, b]), np.hstack([b, a])]


def _children(tree: Any) -> NDArray[Any]:
    """Return the (nodes, 2) children of one of scikit-learn's trees. A leaf's are itself."""
    children = np.column_stack([tree.children_left, tree.children_right])
    is_leaf = tree.children_left < 0
    children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
    return children


def grow(points: Points, pairs: Pairs, form: str) -> dict[str, NDArray[Any]]:
    """Grow a forest on pairs of points, and return all of its trees as one table of nodes."""
    from sklearn.ensemble import RandomForestRegressor

    inputs = _inputs(points[pairs.a], points[pairs.b], form)
    forest = RandomForestRegressor(
        n_estimators=TREES,
        max_features=0.25,
        min_samples_leaf=2,
        max_samples=min(len(pairs), PAIRS_A_TREE) * len(inputs),
        n_jobs=-1,
        random_state=0,
    )
    forest.fit(np.vstack(inputs), np.tile(pairs.values, len(inputs)))
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [root + _children(tree) for root, tree in zip(roots, trees, strict=True)]
    return {
        "roots": roots.astype(np.int32),
        "children": np.vstack(children).astype(np.int32),
        "feature": np.concatenate([tree.feature.clip(0) for tree in trees]).astype(np.int16),
        "threshold": np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        "value": np.concatenate([tree.value.ravel() for tree in trees]).astype(np.float32),
    }


def _descend(model: Arrays, inputs: Points) -> Floats:
    """Return the mean of the trees for each row. Every row goes down every tree at once."""
    trees = len(model["roots"])
    flat_inputs = inputs.ravel()
    flat_children = model["children"].ravel()
    nodes = np.repeat(model["roots"], len(inputs))
    row_starts = np.tile(np.arange(len(inputs)) * inputs.shape[1], trees)
    moving = np.arange(len(nodes))
    while len(moving):
        here = nodes[moving]
        features = flat_inputs[row_starts[moving] + model["feature"][here]]
        goes_right = features > model["threshold"][here]
        below = flat_children[2 * here + goes_right]
        nodes[moving] = below
        moving = moving[below > here]  # children come after parents, so this ends for any file
    leaves = model["value"][nodes].reshape(trees, -1)
    return np.asarray(leaves.sum(0, dtype=np.float64) / trees)


def predict(model: Arrays, a: Points, b: Points, form: str) -> Floats:
    """Return the similarity, from 0 to 1, of each row of `a` to the same row of `b`."""
    result = np.empty(len(a))
    for start in range(0, len(a), _BLOCK):
        block = slice(start, start + _BLOCK)
        ways_round = [_descend(model, inputs) for inputs in _inputs(a[block], b[block], form)]
        result[block] = np.mean(ways_round, axis=0)
    return result
