"""A random forest from two samples' features to their similarity, kept as plain arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.perception import metric
from laidline.perception.splits import Floats, Pairs

Arrays = Mapping[str, NDArray[Any]]

SYMMETRIC, CONCATENATED = "symmetric", "concatenated"
TREES, PAIRS_A_TREE = 48, 12_000
_BLOCK = 2048


def projection(
    vectors: NDArray[Any], pairs: Pairs, form: str, dimensions: int
) -> tuple[dict[str, NDArray[Any]], Floats]:
    """The centre and axes, and the share of variance left over after each principal axis.

    Only the images of these pairs are looked at. Features are standardised first.
    """
    seen = vectors[pairs.items].astype(np.float64)
    centre, spread = seen.mean(0), seen.std(0) + 0.05 * seen.std(0).mean() + 1e-12
    _, lengths, axes = np.linalg.svd((seen - centre) / spread, full_matrices=False)
    residual = 1 - np.cumsum(lengths**2) / ((lengths**2).sum() or 1)
    columns = [axes[:dimensions].T]
    if form == SYMMETRIC:
        columns.append(metric.directions((vectors - centre) / spread, pairs))
    return {"centre": centre, "axes": np.hstack(columns) / spread[:, None]}, residual[:60].clip(0)


def project(model: Arrays, vectors: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray((vectors - model["centre"]) @ model["axes"], np.float32)


def _inputs(a: NDArray[np.float32], b: NDArray[np.float32], form: str) -> list[NDArray[np.float32]]:
    """The paper's concatenation is given both ways round, so that still d(a, b) = d(b, a)."""
    if form == SYMMETRIC:
        gaps = np.abs(a - b)
        learned = np.linalg.norm(gaps[:, -metric.DIRECTIONS :], axis=1, keepdims=True)
        return [np.hstack([gaps, a + b, learned])]
    return [np.hstack([a, b]), np.hstack([b, a])]


def grow(points: NDArray[np.float32], pairs: Pairs, form: str) -> dict[str, NDArray[Any]]:
    """All trees in one table of nodes. A leaf's children are itself."""
    from sklearn.ensemble import RandomForestRegressor

    inputs = _inputs(points[pairs.a], points[pairs.b], form)
    drawn = min(len(pairs), PAIRS_A_TREE) * len(inputs)
    forest = RandomForestRegressor(
        TREES, max_features=0.25, min_samples_leaf=2, max_samples=drawn, n_jobs=-1, random_state=0
    )
    trees = [
        each.tree_
        for each in forest.fit(np.vstack(inputs), np.tile(pairs.values, len(inputs))).estimators_
    ]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [
        root
        + np.where(
            tree.children_left < 0,
            np.arange(tree.node_count),
            [tree.children_left, tree.children_right],
        ).T
        for root, tree in zip(roots, trees, strict=True)
    ]
    return {
        "roots": roots.astype(np.int32),
        "children": np.vstack(children).astype(np.int32),
        "feature": np.concatenate([tree.feature.clip(0) for tree in trees]).astype(np.int16),
        "threshold": np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        "value": np.concatenate([tree.value.ravel() for tree in trees]).astype(np.float32),
    }


def _descend(model: Arrays, inputs: NDArray[np.float32]) -> Floats:
    count, flat, children = len(model["roots"]), inputs.ravel(), model["children"].ravel()
    leaves = np.repeat(model["roots"], len(inputs))
    starts, moving = (
        np.tile(np.arange(len(inputs)) * inputs.shape[1], count),
        np.arange(len(leaves)),
    )
    while len(moving):
        nodes = leaves[moving]
        right = flat[starts[moving] + model["feature"][nodes]] > model["threshold"][nodes]
        leaves[moving] = below = children[2 * nodes + right]
        moving = moving[below > nodes]  # children come after parents, so this ends for any file
    return np.asarray(model["value"][leaves].reshape(count, -1).sum(0, dtype=np.float64) / count)


def predict(model: Arrays, a: NDArray[np.float32], b: NDArray[np.float32], form: str) -> Floats:
    """The similarity of each row of `a` to the same row of `b`."""
    result = np.empty(len(a))
    for start in range(0, len(a), _BLOCK):
        some = slice(start, start + _BLOCK)
        result[some] = np.mean(
            [_descend(model, each) for each in _inputs(a[some], b[some], form)], 0
        )
    return result
