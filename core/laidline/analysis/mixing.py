"""Weights for a sum of standardised log distances, learned from known groups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from laidline.analysis.retrieval import retrieve

FOLDS = 5
RIVALS = 20
MAX_PAIRS = 10_000

Floats = NDArray[np.float64]


class Mix(NamedTuple):
    weights: Floats
    """Never negative, and summing to 1."""
    held_out_map: float
    alone_map: list[float]
    """Each method by itself, on the same queries."""


def standardised(distances: Floats) -> tuple[Floats, float, float]:
    """Standardised logs of a square matrix, with their mean and spread. Zeros count for neither."""
    logs = np.log(distances[distances > 0]) if (distances > 0).any() else np.zeros(1)
    mean, sd = float(logs.mean()), max(float(logs.std()), 0.05)
    return (np.log(np.maximum(distances, np.exp(logs.min()))) - mean) / sd, mean, sd


def _learn(logs: Floats, groups: NDArray[np.intp], records: NDArray[np.intp]) -> Floats:
    """A match should lie nearer than each of the query's nearest non-matches: a logistic loss."""
    same = groups[:, None] == groups
    pairs = np.argwhere(same & (records[:, None] != records))
    queries, matches = np.random.default_rng(0).permutation(pairs)[:MAX_PAIRS].T
    weights = np.full(len(logs), 1 / len(logs))
    count = min(RIVALS, int((~same).sum(1).min()))
    for _ in range(3 if len(queries) and count else 0):  # the rivals depend on the weights
        rivals = np.argsort(np.where(same, np.inf, np.tensordot(weights, logs, 1)))[queries, :count]
        gaps = (logs[:, queries[:, None], rivals] - logs[:, queries, matches, None]).reshape(
            len(logs), -1
        )

        def loss(w: Floats, gaps: Floats = gaps) -> tuple[float, Floats]:
            margins = w @ gaps
            value = np.logaddexp(0, -margins).mean() + 1e-4 * w @ w
            return value, -(gaps * expit(-margins)).mean(1) + 2e-4 * w

        found = minimize(loss, weights, jac=True, bounds=[(0, None)] * len(logs)).x
        weights = found / found.sum() if found.sum() > 0 else weights
    return weights


def mix(
    standardised_logs: Sequence[Floats], groups: NDArray[np.intp], records: NDArray[np.intp]
) -> Mix:
    """Each query is scored with weights that were learned without its group."""
    logs = np.stack(standardised_logs)

    def precisions(weights: Floats, queries: NDArray[np.bool_]) -> Floats:
        found = retrieve(np.tensordot(weights, logs, 1).__getitem__, groups, records)
        return found.scores()[queries[found.queries], 2]

    numbers = np.unique(groups, return_inverse=True)[1]
    folds = np.random.default_rng(0).permutation(numbers.max() + 1)[numbers] % FOLDS
    held_out = []
    for fold in range(FOLDS):
        rest = np.flatnonzero(folds != fold)
        weights = _learn(logs[:, rest[:, None], rest], groups[rest], records[rest])
        held_out.append(precisions(weights, folds == fold))
    alone = [float(precisions(one, folds >= 0).mean()) for one in np.eye(len(logs))]
    return Mix(_learn(logs, groups, records), float(np.concatenate(held_out).mean()), alone)
