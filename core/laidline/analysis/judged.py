"""What people's judgements say about pairs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, product

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

from laidline.analysis.embedding import classical
from laidline.analysis.matrices import spearman
from laidline.domain.arrays import Floats
from laidline.domain.judgements import Judgement, Task

Places = Mapping[str, Sequence[int]]
"""The items that each label stands for."""

_LEAST_STEP = 0.05
"""Isomap's step between two items that everyone put together. A step of 0 would mean none."""


def ends_of_scale(values: Floats, task: Task) -> tuple[float, float]:
    """Return the scores that mean wholly alike and wholly unlike. Few scales pass 0 or 1."""
    low, high = 0.0, 1.0
    if values.min() < 0 or values.max() > 1:
        low = float(min(values.min(), 0) if task == Task.DISTANCE else values.min())
        high = low + float(values.max() - low or 1)
    return (low, high) if task == Task.DISTANCE else (high, low)


def _as_similarities(values: Floats, task: Task) -> Floats:
    """Return scores as similarities from 0 to 1. A wider scale is fitted into that."""
    alike, unlike = ends_of_scale(values, task)
    return (values - unlike) / (alike - unlike)


def mean_where_counted(total: Floats, count: Floats) -> Floats:
    """Return total / count, with NaN where nothing was counted."""
    return np.where(count, total, np.nan) / np.maximum(count, 1)


class Opinions:
    """Each judge's similarities between `size` items: 1 for alike, NaN where nothing was said.

    With `as_given`, scores keep their own scale and direction.
    """

    def __init__(
        self, judgements: Sequence[Judgement], places: Places, size: int, *, as_given: bool = False
    ) -> None:
        self._size = size
        self._pairs: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
        for task in (Task.SIMILARITY, Task.DISTANCE):
            scored = [said for said in judgements if said.task == task]
            values = np.array([said.value for said in scored])
            if scored and not as_given:
                values = _as_similarities(values, task)
            for said, value in zip(scored, values.tolist(), strict=True):
                ends = product(places.get(said.a, ()), places.get(said.b, ()))
                self._pairs[said.judge] += [(a, b, value) for a, b in ends]
        # By judge, round and item: the name of the item's pile.
        self._piles: dict[str, dict[int, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
        for said in judgements:
            if said.task == Task.PILE:
                items = places.get(said.a, ())
                self._piles[said.judge][said.round] |= dict.fromkeys(items, said.attribute)
        self.judges = sorted({*self._pairs, *self._piles})

    def of(self, judge: str) -> Floats:
        """Return one judge's (size, size) similarities. Several answers on a pair are averaged."""
        total = np.zeros((self._size, self._size))
        count = np.zeros((self._size, self._size))
        pairs = self._pairs.get(judge)
        if pairs:
            a, b, values = map(np.array, zip(*pairs, strict=True))
            for cells in ((a, b), (b, a)):
                np.add.at(total, cells, values)
                np.add.at(count, cells, 1)
        for pile_of in self._piles.get(judge, {}).values():
            if pile_of:
                seen = np.ix_(list(pile_of), list(pile_of))
                piles = np.array(list(pile_of.values()))
                total[seen] += piles[:, None] == piles
                count[seen] += 1
        return mean_where_counted(total, count)

    def pooled(self) -> Floats:
        """Return the (size, size) mean of the judges, each of whom has one vote.

        For piles, that is the share of those who saw both items who put them together.
        """
        total = np.zeros((self._size, self._size))
        count = np.zeros((self._size, self._size))
        for opinion in map(self.of, self.judges):
            total += np.nan_to_num(opinion)
            count += np.isfinite(opinion)
        return mean_where_counted(total, count)

    def agreement(self) -> list[tuple[str, str, int, float | None]]:
        """Return each two judges, how many pairs both judged, and the rank correlation on those."""
        upper = np.triu_indices(self._size, 1)
        said = {judge: self.of(judge)[upper].astype(np.float32) for judge in self.judges}
        found = []
        for one, other in combinations(self.judges, 2):
            both = np.isfinite(said[one]) & np.isfinite(said[other])
            ones = said[one][both].astype(np.float64)
            others = said[other][both].astype(np.float64)
            found.append((one, other, int(both.sum()), spearman(ones, others)))
        return found


def _graded(said: Floats, paths: Floats, dimensions: int) -> Floats:
    """Return the similarities of items that are all joined, from the paths between them.

    The farthest two keep what was said of them, which sets the scale. If nothing was, the path
    between them does.
    """
    places = classical(paths, dimensions)
    apart = cdist(places, places)
    farthest = np.unravel_index(apart.argmax(), apart.shape)
    least = float(said[farthest])
    if np.isnan(least):
        least = max(1 - float(paths[farthest]), 0)
    return np.asarray(1 - (1 - least) * apart / apart[farthest])


def isomap_filled(similarity: Floats, dimensions: int = 8) -> Floats:
    """Return (n, n) similarities graded by the paths between the items, as was done for Pertex.

    Each set of items that chains of likeness join is graded on its own. So an item that nobody
    judged has no effect on the others, and a pair that no chain joins keeps what was said of it.
    """
    is_step = np.nan_to_num(similarity) > 0
    steps = np.where(is_step, 1 + _LEAST_STEP - similarity, 0)
    count, part_of = csgraph.connected_components(is_step, directed=False)
    filled = similarity.copy()
    for part in range(count):
        members = np.flatnonzero(part_of == part)
        if len(members) > 1:
            block = np.ix_(members, members)
            paths = csgraph.shortest_path(steps[block], directed=False)
            filled[block] = _graded(similarity[block], paths, dimensions)
    return filled
