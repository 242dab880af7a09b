"""Retrieval scores are given with their uncertainty, their chance level, and as a curve."""

from dataclasses import dataclass

import numpy as np

from laidline.analysis.retrieval import Retrieval
from laidline.domain.arrays import Floats, Mask, Positions

RESAMPLES = 1000
RECALLS = np.linspace(0.05, 1, 20)


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The scores of some queries. Each array holds P@1, MRR and MAP, from 0 to 1."""

    queries: int
    groups: int
    means: Floats
    low: Floats
    high: Floats
    chance: Floats


def interval(totals: Floats, counts: Floats, groups: Positions) -> tuple[Floats, Floats]:
    """Return the 95% limits of Σ totals / Σ counts for each column of (queries, columns).

    Whole groups are resampled: the queries of one group succeed or fail together, so they are not
    separate evidence.
    """
    _, numbers = np.unique(groups, return_inverse=True)
    group_count = int(numbers.max()) + 1
    if group_count < 2:
        return np.zeros(totals.shape[1]), np.ones(totals.shape[1])
    group_totals = np.array([np.bincount(numbers, column) for column in totals.T])
    group_counts = np.array([np.bincount(numbers, column) for column in counts.T])
    rng = np.random.default_rng(0)
    ratios = []
    for _ in range(RESAMPLES):
        drawn = rng.integers(group_count, size=group_count)
        times_drawn = np.bincount(drawn, minlength=group_count)
        ratios.append(group_totals @ times_drawn / np.maximum(group_counts @ times_drawn, 1))
    low, high = np.percentile(ratios, [2.5, 97.5], axis=0)
    return low, high


def chance(matches: Positions, candidates: Positions) -> Floats:
    """Return (queries, 3): the expected P@1, RR and AP of a ranking drawn at random."""
    harmonic = np.concatenate([[0], np.cumsum(1 / np.arange(1, candidates.max() + 1))])
    rivals = candidates - matches
    first = matches / candidates
    reciprocal = matches / (rivals + 1) * (harmonic[candidates] - harmonic[matches - 1])
    precision_sum = matches - 1 + harmonic[candidates] * rivals / candidates
    precision = np.where(rivals > 0, precision_sum / np.maximum(candidates - 1, 1), 1)
    return np.column_stack([first, reciprocal, precision])


def summarise(found: Retrieval, groups: Positions, among: Mask | None = None) -> Summary:
    """Return the scores of all queries, or of those that `among` marks.

    `groups` and `among` have an entry for every item, not only for the queries.
    """
    kept = np.ones(len(found.queries), bool) if among is None else among[found.queries]
    scores = found.scores()[kept]
    query_groups = groups[found.queries[kept]]
    match_counts = np.array([len(ranks) for ranks in found.ranks])
    low, high = interval(scores, np.ones_like(scores), query_groups)
    return Summary(
        queries=len(scores),
        groups=len(np.unique(query_groups)),
        means=scores.mean(0),
        low=low,
        high=high,
        chance=chance(match_counts[kept], found.candidates[kept]).mean(0),
    )


def precision_at_recalls(found: Retrieval) -> Floats:
    """Return the mean over queries of the best precision at each of `RECALLS` or beyond."""
    total = np.zeros(len(RECALLS))
    for ranks in found.ranks:
        precisions = np.arange(1, len(ranks) + 1) / ranks
        best_from_here = np.maximum.accumulate(precisions[::-1])[::-1]
        matches_needed = np.ceil(RECALLS * len(ranks) - 1e-9).astype(int)
        total += best_from_here[matches_needed - 1]
    return total / len(found.ranks)
