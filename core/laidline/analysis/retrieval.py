"""P@1, MRR and MAP: how near the top a query's known matches are ranked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

BLOCK_CELLS = 2_000_000

DistanceRows = Callable[[NDArray[np.intp]], NDArray[np.float64]]
"""Given some items' positions, their distances to all items."""


@dataclass(frozen=True)
class Retrieval:
    """One entry for each query: an item with at least one match among its candidates."""

    queries: NDArray[np.intp]
    ranks: list[NDArray[np.intp]]
    """Where the query's matches came, from 1, in rising order."""
    candidates: NDArray[np.intp]

    def scores(self) -> NDArray[np.float64]:
        """(queries, 3): first is a match, reciprocal rank, average precision."""
        return self._scores

    @cached_property
    def _scores(self) -> NDArray[np.float64]:
        rows = [(r[0] == 1, 1 / r[0], np.mean(np.arange(1, len(r) + 1) / r)) for r in self.ranks]
        return np.array(rows, np.float64).reshape(-1, 3)


def codes(labels: Sequence[object]) -> NDArray[np.intp]:
    """The position of the first item with the same label. An empty label is like no other."""
    seen: dict[object, int] = {}
    numbers = [i if x in ("", None) else seen.setdefault(x, i) for i, x in enumerate(labels)]
    return np.array(numbers, np.intp)


def connected(groupings: Sequence[NDArray[np.intp]]) -> NDArray[np.intp]:
    """One number for all items that any chain of the given `codes` ties together."""
    count = len(groupings[0])
    items, firsts = np.tile(np.arange(count), len(groupings)), np.concatenate(groupings)
    ties = coo_array((np.ones(len(items)), (items, firsts)), shape=(count, count))
    return np.asarray(connected_components(ties, directed=False)[1], np.intp)


def retrieve(
    rows: DistanceRows, groups: NDArray[np.intp], records: NDArray[np.intp] | None = None
) -> Retrieval:
    """Rank every item against all those of other records, in blocks.

    A tie counts against the match, so the order of the files can never raise a score.
    """
    records = np.arange(len(groups)) if records is None else records
    grouped = np.flatnonzero(np.bincount(groups)[groups] > 1)
    block = max(BLOCK_CELLS // max(len(groups), 1), 1)
    queries, ranks, candidates = [], [], []
    for start in range(0, len(grouped), block):
        items = grouped[start : start + block]
        for item, distances in zip(items, rows(items), strict=True):
            other = (records != records[item]) & ~np.isnan(distances)
            same = groups == groups[item]
            matches = np.sort(distances[other & same])
            if len(matches):
                rest = np.sort(distances[other & ~same & (distances <= matches[-1])])
                queries.append(item)
                ranks.append(np.searchsorted(rest, matches, "right") + np.arange(len(matches)) + 1)
                candidates.append(other.sum())
    return Retrieval(np.array(queries, np.intp), ranks, np.array(candidates, np.intp))
