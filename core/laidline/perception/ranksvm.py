"""Relative attributes: a linear rankSVM with ties, solved by Newton's method.

A pair's value is 1 if `a` has more of the attribute, −1 if `b` has, and 0 for a tie.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.matrices import spearman
from laidline.domain.arrays import Floats, Mask
from laidline.perception import splits
from laidline.perception.splits import Holdout, Pairs, Split

C = 0.1
STRENGTH = 20.0
"""C has no meaning without a scale for the features. Theirs is set so that an image's mean
squared length, times the comparisons that it is in, is this."""
_FITTED_PAIRS = 30_000
_MAX_STEPS = 50


@dataclass(frozen=True, kw_only=True)
class AttributeScore:
    """How well a learned attribute follows the judges. None means too few answers to tell."""

    spearman: float | None = None
    misordered: float | None = None
    """The share of test pairs that it puts the wrong way round."""


def solve(features: Floats, pairs: Pairs, c: float = C) -> Floats:
    """Return the (features,) weights w for (items, features) and pairs with values y.

    They minimise ‖w‖²/2 + c/2·[Σ max(0, 1 − y·w·(xa − xb))² + Σ over ties (w·(xa − xb))²].
    """
    differences = pairs.differences(len(features))
    y = pairs.values

    def active_and_cost(w: Floats) -> tuple[Mask, float]:
        gaps = differences @ (features @ w)
        active = y * gaps < 1  # a tie is always active
        return active, float(w @ w + c * ((gaps - y)[active] ** 2).sum())

    w = np.zeros(features.shape[1])
    active, cost = active_and_cost(w)
    for _ in range(_MAX_STEPS):
        violated = differences[active]
        hessian = np.eye(len(w)) + c * features.T @ (violated.T @ violated @ features)
        step = np.linalg.solve(hessian, c * features.T @ (violated.T @ y[active])) - w
        active, new_cost = active_and_cost(w + step)
        while new_cost > cost and np.abs(step).max() > 1e-12:
            step /= 2
            active, new_cost = active_and_cost(w + step)
        w = w + step
        if cost - new_cost <= 1e-6 * new_cost:
            break
        cost = new_cost
    return w


def fit(vectors: NDArray[Any], pairs: Pairs) -> Floats:
    """Return the (features,) direction along which the attribute grows among the vectors."""
    pairs = pairs.at_most(_FITTED_PAIRS)
    items = pairs.items
    centred = vectors[items] - vectors[items].mean(0, dtype=np.float64)
    comparisons_an_item = 2 * len(pairs) / len(items)
    mean_square = (centred**2).sum() / len(items) or 1
    centred *= np.sqrt(STRENGTH / comparisons_an_item / mean_square)
    pairs = pairs.along(items)
    if len(items) >= centred.shape[1]:
        return solve(centred, pairs)
    # With fewer images than features, w lies in their span, where the problem is smaller.
    variances, axes = np.linalg.eigh(centred @ centred.T)
    kept = variances > 1e-9 * variances.max()
    axes = axes[:, kept]
    lengths = np.sqrt(variances[kept])
    in_span = solve(axes * lengths, pairs)
    return np.asarray(centred.T @ (axes @ (in_span / lengths)))


def from_ratings(ratings: Floats) -> Pairs:
    """Return every two rated items as a comparison. NaN is no rating, and only equal ones tie."""
    rated = np.flatnonzero(np.isfinite(ratings))
    firsts, seconds = np.triu_indices(len(rated), 1)
    a = rated[firsts]
    b = rated[seconds]
    return Pairs(a, b, np.sign(ratings[a] - ratings[b])).at_most(splits.MAX_PAIRS)


def standing(pairs: Pairs, size: int) -> Floats:
    """Return each item's wins less losses, as a share of its comparisons, or NaN if it had none.

    This is the order that people gave to the `size` items.
    """
    ends = np.concatenate([pairs.a, pairs.b])
    outcomes = np.concatenate([pairs.values, -pairs.values])
    counts = np.bincount(ends, minlength=size)
    wins = np.bincount(ends, weights=outcomes, minlength=size)
    return np.asarray(np.where(counts, wins, np.nan) / np.maximum(counts, 1))


def _run(vectors: NDArray[Any], truth: Floats, split: Split) -> AttributeScore:
    if not split.train.values.any():
        return AttributeScore()
    scores = vectors @ fit(vectors, split.train)
    tested = split.test.items
    if split.unseen.any():
        tested = np.flatnonzero(split.unseen & np.isfinite(truth))
    ordered = split.test[split.test.values != 0]
    is_wrong = ordered.values * (scores[ordered.a] - scores[ordered.b]) <= 0
    return AttributeScore(
        spearman=spearman(scores[tested], truth[tested]),
        misordered=float(is_wrong.mean()) if len(is_wrong) else None,
    )


def score(vectors: NDArray[Any], pairs: Pairs, holdout: Holdout) -> dict[str, AttributeScore]:
    """Return the mean score of the runs on unseen images, and that of a run split by pair."""
    truth = standing(pairs, len(vectors))

    def mean_score(each_split: Iterable[Split]) -> AttributeScore:
        runs = [_run(vectors, truth, split) for split in each_split]
        return AttributeScore(
            spearman=splits.mean_of(run.spearman for run in runs),
            misordered=splits.mean_of(run.misordered for run in runs),
        )

    return {
        splits.IMAGES: mean_score(splits.by_image(pairs, holdout)),
        splits.PAIRS: mean_score(splits.by_pair(pairs, len(vectors), runs=1)),
    }
