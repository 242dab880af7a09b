"""Retrieval scores with their uncertainty, their chance level, and precision against recall."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.retrieval import Retrieval

Floats = NDArray[np.float64]

RESAMPLES = 1000
RECALLS = np.linspace(0.05, 1, 20)


@dataclass(frozen=True)
class Summary:
    """Each array holds P@1, MRR and MAP."""

    queries: int
    groups: int
    means: Floats
    low: Floats
    high: Floats
    chance: Floats


def interval(totals: Floats, counts: Floats, groups: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """95% limits of Σ totals / Σ counts, by column, from resampling whole groups.

    The queries of one group succeed or fail together, so they are not separate evidence.
    """
    numbers = np.unique(groups, return_inverse=True)[1]
    size = int(numbers.max()) + 1
    if size < 2:
        return np.zeros(totals.shape[1]), np.ones(totals.shape[1])
    tops, bottoms = ([np.bincount(numbers, column) for column in a.T] for a in (totals, counts))
    rng, both, ratios = np.random.default_rng(0), np.array([tops, bottoms]), []
    for _ in range(RESAMPLES):
        top, bottom = both @ np.bincount(rng.integers(size, size=size), minlength=size)
        ratios.append(top / np.maximum(bottom, 1))
    low, high = np.percentile(ratios, [2.5, 97.5], axis=0)
    return low, high


def chance(matches: NDArray[np.intp], candidates: NDArray[np.intp]) -> Floats:
    """(queries, 3): the expected scores of a ranking drawn at random."""
    m, n = matches, candidates
    harmonic = np.concatenate([[0], np.cumsum(1 / np.arange(1, n.max() + 1))])
    reciprocal = m / (n - m + 1) * (harmonic[n] - harmonic[m - 1])
    precision = np.where(n > m, (m - 1 + harmonic[n] * (n - m) / n) / np.maximum(n - 1, 1), 1)
    return np.column_stack([m / n, reciprocal, precision])


def summarise(
    found: Retrieval, groups: NDArray[np.intp], among: NDArray[np.bool_] | None = None
) -> Summary:
    """`groups` and `among` have an entry for every item, not only for the queries."""
    keep = np.ones(len(found.queries), bool) if among is None else among[found.queries]
    scores, own = found.scores()[keep], groups[found.queries[keep]]
    luck = chance(np.array([len(ranks) for ranks in found.ranks])[keep], found.candidates[keep])
    limits = interval(scores, np.ones_like(scores), own)
    return Summary(len(scores), len(np.unique(own)), scores.mean(0), *limits, luck.mean(0))


def precision_at_recalls(found: Retrieval) -> Floats:
    """The mean over queries of the best precision at each of `RECALLS` or beyond."""
    total = np.zeros(len(RECALLS))
    for ranks in found.ranks:
        best = np.maximum.accumulate((np.arange(1, len(ranks) + 1) / ranks)[::-1])[::-1]
        total += best[np.ceil(RECALLS * len(ranks) - 1e-9).astype(int) - 1]
    return total / len(found.ranks)
