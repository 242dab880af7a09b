"""Relative attributes: a linear rankSVM with ties, solved by Newton's method."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from laidline.analysis.matrices import spearman
from laidline.perception import splits
from laidline.perception.splits import Floats, Mask, Pairs, Positions, Split

C = 0.1
MAX_PAIRS = 30_000
STRENGTH = 20.0
"""C has no meaning without a scale for the features. Theirs is set so that an image's mean
squared length, times the comparisons that it is in, is this."""


def solve(features: Floats, pairs: Pairs, c: float = C) -> Floats:
    """Minimise ‖w‖²/2 + c/2·[Σ max(0, 1 − y·w·(xa − xb))² + Σ over ties (w·(xa − xb))²].

    A pair's value y is 1 if a has more, −1 if b has, and 0 for a tie.
    """
    rows = np.tile(np.arange(len(pairs)), 2)
    ends = (np.repeat([1.0, -1.0], len(pairs)), (rows, np.concatenate([pairs.a, pairs.b])))
    differences, y = coo_array(ends, shape=(len(pairs), len(features))).tocsr(), pairs.values

    def active_and_cost(w: Floats) -> tuple[Mask, float]:
        gaps = differences @ (features @ w)
        active = y * gaps < 1
        return active, float(w @ w + c * ((gaps - y)[active] ** 2).sum())

    w = np.zeros(features.shape[1])
    active, cost = active_and_cost(w)
    for _ in range(50):
        own = differences[active]
        hessian = np.eye(len(w)) + c * features.T @ (own.T @ own @ features)
        step = np.linalg.solve(hessian, c * features.T @ (own.T @ y[active])) - w
        while (tried := active_and_cost(w + step))[1] > cost and np.abs(step).max() > 1e-12:
            step /= 2
        w, improved, (active, cost) = w + step, cost - tried[1], tried
        if improved <= 1e-6 * cost:
            break
    return w


def fit(vectors: NDArray[Any], pairs: Pairs) -> Floats:
    """The direction along which the attribute grows."""
    pairs = pairs.at_most(MAX_PAIRS)
    items = pairs.items
    centred = vectors[items] - vectors[items].mean(0, dtype=np.float64)
    centred *= np.sqrt(STRENGTH * len(items) ** 2 / (2 * len(pairs)) / ((centred**2).sum() or 1))
    own = Pairs(np.searchsorted(items, pairs.a), np.searchsorted(items, pairs.b), pairs.values)
    if len(items) >= centred.shape[1]:
        return solve(centred, own)
    # Fewer images than features: w lies in their span, where the problem is smaller.
    values, axes = np.linalg.eigh(centred @ centred.T)
    keep = values > 1e-9 * values.max()
    axes, lengths = axes[:, keep], np.sqrt(values[keep])
    return np.asarray(centred.T @ (axes @ (solve(axes * lengths, own) / lengths)))


def from_ratings(ratings: Floats) -> Pairs:
    """Every two rated items, as a comparison. Only equal ratings tie."""
    rated = np.flatnonzero(np.isfinite(ratings))
    a, b = (rated[end] for end in np.triu_indices(len(rated), 1))
    return Pairs(a, b, np.sign(ratings[a] - ratings[b])).at_most(200_000)


def standing(pairs: Pairs, size: int) -> Floats:
    """Wins less losses, as a share of an item's comparisons: the order that people gave."""
    ends = np.concatenate([pairs.a, pairs.b])
    counts, wins = (
        np.bincount(ends, minlength=size),
        np.bincount(ends, np.concatenate([pairs.values, -pairs.values]), size),
    )
    return np.asarray(np.where(counts, wins, np.nan) / np.maximum(counts, 1))


@dataclass(frozen=True)
class Scored:
    spearman: float | None
    misordered: float | None


def _run(vectors: NDArray[Any], truth: Floats, split: Split) -> Scored:
    if not split.train.values.any():
        return Scored(None, None)
    scores, ordered = vectors @ fit(vectors, split.train), split.test[split.test.values != 0]
    items = (
        np.flatnonzero(split.unseen & np.isfinite(truth))
        if split.unseen.any()
        else split.test.items
    )
    wrong = ordered.values * (scores[ordered.a] - scores[ordered.b]) <= 0
    return Scored(
        spearman(scores[items], truth[items]), float(wrong.mean()) if len(wrong) else None
    )


def score(
    vectors: NDArray[Any], pairs: Pairs, families: Positions, test: Mask | None
) -> dict[str, Scored]:
    truth, scored = standing(pairs, len(vectors)), {}
    for name, each in (
        (splits.IMAGES, splits.by_image(pairs, families, test)),
        (splits.PAIRS, splits.by_pair(pairs, len(vectors), 1)),
    ):
        runs = [_run(vectors, truth, split) for split in each]
        scored[name] = Scored(
            splits.mean_of([r.spearman for r in runs]), splits.mean_of([r.misordered for r in runs])
        )
    return scored
