"""P@1, MRR and MAP say how near the top a query's known matches are ranked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy  # it loads sparse on first use

from laidline.domain.arrays import Floats, Positions
from laidline.progress import Progress, silent

BLOCK_CELLS = 2_000_000
"""This many distances are held in memory at a time."""

DistanceRows = Callable[[Positions], Floats]
"""Given some items' positions, it returns their distances to all items."""


@dataclass(frozen=True)
class Retrieval:
    """Each field has one entry for each query, which is an item that has a match to find."""

    queries: Positions
    ranks: list[Positions]
    """Where the query's matches came, from 1, in rising order."""
    candidates: Positions
    """How many items the query was ranked against."""

    def scores(self) -> Floats:
        """Return (queries, 3): whether the first is a match, 1 / its rank, average precision."""
        return self._scores

    @cached_property
    def _scores(self) -> Floats:
        rows = []
        for ranks in self.ranks:
            precisions = np.arange(1, len(ranks) + 1) / ranks
            rows.append((ranks[0] == 1, 1 / ranks[0], precisions.mean()))
        return np.array(rows, np.float64).reshape(-1, 3)


def codes(labels: Sequence[object]) -> Positions:
    """Return, for each label, the position of its first use. An empty label is like no other."""
    first_use: dict[object, int] = {}
    numbers = np.arange(len(labels))
    for position, label in enumerate(labels):
        if label not in ("", None):
            numbers[position] = first_use.setdefault(label, position)
    return numbers


def connected_pairs(count: int, ones: Positions, others: Positions) -> Positions:
    """Return, for each of `count` items, the first item that any chain of these pairs leads to."""
    if (ones == others).all():
        return np.arange(count)  # without the time that it takes to load SciPy's graphs
    ties = scipy.sparse.coo_array((np.ones(len(ones)), (ones, others)), shape=(count, count))
    _, numbers = scipy.sparse.csgraph.connected_components(ties, directed=False)
    return np.asarray(np.unique(numbers, return_index=True)[1][numbers], np.intp)


def connected(groupings: Sequence[Positions]) -> Positions:
    """Return, for each item, the first item that any chain of the given `codes` ties it to."""
    count = len(groupings[0])
    items = np.tile(np.arange(count), len(groupings))
    return connected_pairs(count, items, np.concatenate(groupings))


def _ranks_among(matches: Floats, rivals: Floats) -> Positions:
    """Return the ranks, from 1, of the matches' distances. A rival wins a tie."""
    matches = np.sort(matches)
    near_rivals = np.sort(rivals[rivals <= matches[-1]])
    rivals_ahead = np.searchsorted(near_rivals, matches, "right")
    return rivals_ahead + np.arange(1, len(matches) + 1)


def retrieve(
    rows: DistanceRows,
    groups: Positions,
    records: Positions | None = None,
    progress: Progress = silent,
) -> Retrieval:
    """Rank every item against all those of other records, a block of rows at a time.

    A tie counts against the match, so the order of the files can never raise a score.
    """
    if records is None:
        records = np.arange(len(groups))
    grouped = np.flatnonzero(np.bincount(groups)[groups] > 1)
    block = max(BLOCK_CELLS // max(len(groups), 1), 1)
    queries = []
    ranks = []
    candidates = []
    for start in range(0, len(grouped), block):
        progress("Searching for each paper", start, len(grouped))
        items = grouped[start : start + block]
        for item, distances in zip(items, rows(items), strict=True):
            is_candidate = (records != records[item]) & ~np.isnan(distances)
            same_group = groups == groups[item]
            matches = distances[is_candidate & same_group]
            if len(matches):
                queries.append(item)
                ranks.append(_ranks_among(matches, distances[is_candidate & ~same_group]))
                candidates.append(is_candidate.sum())
    return Retrieval(np.array(queries, np.intp), ranks, np.array(candidates, np.intp))
