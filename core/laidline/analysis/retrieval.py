"""P@1, MRR and MAP: how near the top a query's known matches are ranked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

BLOCK_CELLS = 4_000_000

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
        rows = [(r[0] == 1, 1 / r[0], np.mean(np.arange(1, len(r) + 1) / r)) for r in self.ranks]
        return np.array(rows, np.float64).reshape(-1, 3)


def codes(labels: Sequence[object]) -> NDArray[np.intp]:
    """Equal labels get equal numbers. An empty label gets a number that nothing shares."""
    seen: dict[object, int] = {}
    numbers = [i if x in ("", None) else seen.setdefault(x, i) for i, x in enumerate(labels)]
    return np.array(numbers, np.intp)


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
