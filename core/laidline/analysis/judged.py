"""What people's judgements say about pairs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

from laidline.analysis.embedding import classical
from laidline.analysis.matrices import spearman
from laidline.analysis.neighbours import Floats
from laidline.domain.judgements import Judgement, Task

Places = Mapping[str, Sequence[int]]
"""The items that each label stands for."""


def _similarities(judgements: Sequence[Judgement], task: Task) -> list[tuple[Judgement, float]]:
    """Scores from 0 to 1 stand as they are. Any other scale is stretched to that."""
    own = [j for j in judgements if j.task == task]
    values = np.array([j.value for j in own])
    if len(own) and not (values.min() >= 0 and values.max() <= 1):
        floor = min(values.min(), 0) if task == Task.DISTANCE else values.min()
        values = (values - floor) / (values.max() - floor or 1)
    return list(zip(own, (1 - values if task == Task.DISTANCE else values).tolist(), strict=True))


def _mean(total: Floats, count: Floats) -> Floats:
    return np.where(count, total, np.nan) / np.maximum(count, 1)


class Opinions:
    """Each judge's similarities between `size` items: 1 for alike, NaN where nothing was said."""

    def __init__(self, judgements: Sequence[Judgement], places: Places, size: int) -> None:
        self._size = size
        self._pairs: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
        for task in (Task.SIMILARITY, Task.DISTANCE):
            for j, value in _similarities(judgements, task):
                self._pairs[j.judge] += [
                    (a, b, value) for a in places.get(j.a, ()) for b in places.get(j.b, ())
                ]
        self._rounds: dict[str, dict[int, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
        for j in (j for j in judgements if j.task == Task.PILE):
            self._rounds[j.judge][j.round] |= dict.fromkeys(places.get(j.a, ()), j.attribute)
        self.judges = sorted({*self._pairs, *self._rounds})

    def of(self, judge: str) -> Floats:
        total, count = np.zeros((2, self._size, self._size))
        if pairs := self._pairs.get(judge):
            a, b, values = map(np.array, zip(*pairs, strict=True))
            for at in ((a, b), (b, a)):
                np.add.at(total, at, values)
                np.add.at(count, at, 1)
        for piles in filter(None, self._rounds.get(judge, {}).values()):
            seen, names = np.ix_(list(piles), list(piles)), np.array(list(piles.values()))
            total[seen] += names[:, None] == names
            count[seen] += 1
        return _mean(total, count)

    def pooled(self) -> Floats:
        """One vote a judge. For piles: the share of those who saw both who put them together."""
        total, count = np.zeros((2, self._size, self._size))
        for opinion in map(self.of, self.judges):
            total += np.nan_to_num(opinion)
            count += np.isfinite(opinion)
        return _mean(total, count)

    def agreement(self) -> list[tuple[str, str, int, float | None]]:
        """For each two judges: the pairs that both judged, and the rank correlation on those."""
        upper = np.triu_indices(self._size, 1)
        said = {judge: self.of(judge)[upper].astype(np.float32) for judge in self.judges}
        found = []
        for one, other in combinations(self.judges, 2):
            both = np.isfinite(said[one] + said[other])
            values = (said[judge][both].astype(np.float64) for judge in (one, other))
            found.append((one, other, int(both.sum()), spearman(*values)))
        return found


def isomap_filled(similarity: Floats, dimensions: int = 8) -> Floats:
    """Grade the pairs that nobody put together by the paths between them, as was done for Pertex.

    Items that no chain of likeness joins keep what was said of them.
    """
    lengths = np.where(np.nan_to_num(similarity) > 0, 1.05 - similarity, np.inf)
    paths = csgraph.shortest_path(csgraph.csgraph_from_dense(lengths, np.inf), directed=False)
    joined = np.isfinite(paths)
    places = classical(np.where(joined, paths, paths[joined].max()), dimensions)
    apart = cdist(places, places)
    return np.where(joined, 1 - apart / (apart.max() or 1), similarity)
