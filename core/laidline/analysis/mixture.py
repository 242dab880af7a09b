"""Weights for a sum of standardised log distances, learned from known groups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from laidline.analysis.retrieval import retrieve
from laidline.domain.arrays import Floats, Mask, Positions

FOLDS = 5
RIVALS = 20
MAX_PAIRS = 10_000
_ROUNDS = 3
"""A query's nearest rivals depend on the weights, so they are chosen anew a few times."""
_PENALTY = 1e-4
_LEAST_SD = 0.05
_AVERAGE_PRECISION = 2
"""Its column among a retrieval's scores."""


class Standardised(NamedTuple):
    """A square matrix of log distances, less their mean and over their standard deviation."""

    logs: Floats
    mean: float
    sd: float


class Mix(NamedTuple):
    """The weights that were learned, and the mean average precision with and without them."""

    weights: Floats
    """Never negative, and summing to 1."""
    held_out_map: float
    alone_map: list[float]
    """Each method by itself, on the same queries."""


def standardised(distances: Floats) -> Standardised:
    """Standardise the logs of a square matrix. A zero counts as the least of the others."""
    positive = distances[distances > 0]
    if not len(positive):
        positive = np.ones(1)
    mean = float(np.log(positive).mean())
    sd = max(float(np.log(positive).std()), _LEAST_SD)
    logs = np.log(np.maximum(distances, positive.min()))
    return Standardised((logs - mean) / sd, mean, sd)


def _loss_and_gradient(weights: Floats, gaps: Floats) -> tuple[float, Floats]:
    """Return the logistic loss of (methods, cases) gaps between a rival and a match."""
    margins = weights @ gaps
    loss = np.logaddexp(0, -margins).mean() + _PENALTY * weights @ weights
    return loss, 2 * _PENALTY * weights - (gaps * expit(-margins)).mean(1)


def _learn(logs: Floats, groups: Positions, records: Positions) -> Floats:
    """Find weights under which a match lies nearer than the query's nearest non-matches."""
    same_group = groups[:, None] == groups
    pairs = np.argwhere(same_group & (records[:, None] != records))
    queries, matches = np.random.default_rng(0).permutation(pairs)[:MAX_PAIRS].T
    weights = np.full(len(logs), 1 / len(logs))
    rival_count = min(RIVALS, int((~same_group).sum(1).min()))
    if not len(queries) or not rival_count:
        return weights
    for _ in range(_ROUNDS):
        to_others = np.where(same_group, np.inf, np.tensordot(weights, logs, 1))
        rivals = np.argsort(to_others)[queries, :rival_count]
        gaps = logs[:, queries[:, None], rivals] - logs[:, queries, matches, None]
        found = minimize(
            _loss_and_gradient,
            weights,
            args=(gaps.reshape(len(logs), -1),),
            jac=True,
            bounds=[(0, None)] * len(logs),
        ).x
        if found.sum() > 0:
            weights = found / found.sum()
    return weights


def mix(standardised_logs: Sequence[Floats], groups: Positions, records: Positions) -> Mix:
    """Learn a weight for each (samples, samples) matrix, from each sample's group and record.

    For `held_out_map`, each query is scored with weights that were learned without its group.
    """
    logs = np.stack(standardised_logs)

    def precisions(weights: Floats, asked: Mask) -> Floats:
        summed = np.tensordot(weights, logs, 1)
        found = retrieve(lambda rows: summed[rows], groups, records)
        return found.scores()[asked[found.queries], _AVERAGE_PRECISION]

    _, group_numbers = np.unique(groups, return_inverse=True)
    lots = np.random.default_rng(0).permutation(group_numbers.max() + 1)
    folds = lots[group_numbers] % FOLDS
    held_out = []
    for fold in range(FOLDS):
        rest = np.flatnonzero(folds != fold)
        weights = _learn(logs[:, rest[:, None], rest], groups[rest], records[rest])
        held_out.append(precisions(weights, folds == fold))
    every = np.ones(len(groups), bool)
    return Mix(
        weights=_learn(logs, groups, records),
        held_out_map=float(np.concatenate(held_out).mean()),
        alone_map=[float(precisions(only, every).mean()) for only in np.eye(len(logs))],
    )
