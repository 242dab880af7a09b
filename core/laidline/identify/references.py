"""A collection's vectors, and the neighbourhoods against which their distances are judged.

After Zelnik-Manor and Perona (2004), a distance is divided by nearly the geometric mean of its two
ends' radii. So a distinctive paper can be found from farther away, and a plain one is not close to
all. An image's radius is its mean distance to the nearest papers after the very nearest, which may
be its own. Twins count once, so that a popular product does not fill a neighbourhood.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis.neighbours import smallest
from laidline.analysis.sheets import Layout
from laidline.domain.arrays import Positions
from laidline.methods.base import Distances, Method, Vectors

NEIGHBOURS = 5
POWER = 0.42
"""A half would be the geometric mean. A little less allows for the chance in so few neighbours."""
BLOCK_PAIRS = 1_000_000
"""So many distances are held at a time."""
_PAIRS = 8_000_000
_LEAST_COMPARED = 300
_LEAST_RADIUS = 1e-9


def affordable(count: int) -> int:
    """Return how many of `count` images can be compared with all: every one of up to 2,800."""
    return max(_PAIRS // count, _LEAST_COMPARED)


@dataclass(frozen=True, eq=False)
class Points:
    """Images as the references see them: one row each, with the radius of its neighbourhood."""

    vectors: Vectors
    radii: Distances

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Positions | slice) -> "Points":
        return Points(self.vectors[rows], self.radii[rows])

    @classmethod
    def joined(cls, parts: Sequence["Points"]) -> "Points":
        """Return the rows of all the parts, in order."""
        return cls(
            np.concatenate([part.vectors for part in parts]),
            np.concatenate([part.radii for part in parts]),
        )


def scaled(distances: Distances, row_radii: Distances, column_radii: Distances) -> Distances:
    """Divide each distance by its two ends' radii, each to the power `POWER`."""
    return distances / np.multiply.outer(row_radii**POWER, column_radii**POWER)


def _radii(nearest: Distances) -> Distances:
    """Return the radii, from each row's distances to its nearest papers. Infinity is no paper."""
    neighbours = np.sort(nearest, axis=1)[:, 1 : NEIGHBOURS + 1]
    counts = np.isfinite(neighbours).sum(axis=1)
    totals = np.nan_to_num(neighbours, posinf=0).sum(axis=1)
    return np.where(counts > 0, np.maximum(totals / np.maximum(counts, 1), _LEAST_RADIUS), 1.0)


class References:
    """One row a sample. Unless they are `scaled`, every radius is 1, and distances are as given."""

    def __init__(
        self,
        method: Method,
        vectors: Vectors,
        layout: Layout,
        papers: Positions,
        lots: Positions,
        *,
        scaled: bool,
    ) -> None:
        """`papers` has each sample's paper. Whatever is drawn is drawn by the lowest `lots`."""
        self.method = method
        self.vectors = vectors
        self.layout = layout
        self.papers = papers
        self.lots = lots
        self.is_scaled = scaled
        drawn = np.argsort(lots, kind="stable")[: affordable(len(lots))]
        self._anchors = drawn[np.argsort(papers[drawn], kind="stable")]
        """The samples that count as neighbours, with those of each paper together."""
        self._anchor_papers, self._starts = np.unique(papers[self._anchors], return_index=True)
        self._own_papers, self._own_distances = self._nearest_to(vectors)
        self.points = Points(vectors, _radii(self._own_distances))

    @property
    def nbytes(self) -> int:
        """Roughly how much memory it takes besides the vectors."""
        return 3 * self._own_distances.nbytes

    def _nearest(self, to_anchors: Distances) -> tuple[Positions, Distances]:
        """Return each row's nearest papers and their distances, with one to spare for a trial."""
        if len(self._starts) < len(self._anchors):
            to_anchors = np.fmin.reduceat(to_anchors, self._starts, axis=1)
        places, distances = smallest(to_anchors, min(NEIGHBOURS + 2, len(self._starts)))
        return self._anchor_papers[places], distances

    def _nearest_to(self, vectors: Vectors) -> tuple[Positions, Distances]:
        if not self.is_scaled:
            return np.empty((len(vectors), 0), np.intp), np.empty((len(vectors), 0))
        anchors = self.vectors[self._anchors]
        blocks = np.array_split(vectors, len(vectors) * len(anchors) // BLOCK_PAIRS + 1)
        found = [self._nearest(self.method.distances(block, anchors)) for block in blocks]
        papers, distances = map(np.concatenate, zip(*found, strict=True))
        return papers, distances

    def place(self, vectors: Vectors) -> Points:
        """Return images from elsewhere as points, with these references as their neighbours."""
        return Points(vectors, _radii(self._nearest_to(vectors)[1]))

    def radii_from(self, distances: Distances) -> Distances:
        """Return the radii of images whose distances to all the samples are known, or are NaN."""
        if not self.is_scaled:
            return np.ones(len(distances))
        return _radii(self._nearest(distances[:, self._anchors])[1])

    def radii_without(self, paper: int) -> Distances:
        """Return the references' own radii, as if one paper had never been added."""
        is_gone = self._own_papers == paper
        changed = np.flatnonzero(is_gone.any(axis=1))
        radii = self.points.radii.copy()
        radii[changed] = _radii(np.where(is_gone[changed], np.inf, self._own_distances[changed]))
        return radii

    def between(self, rows: Points, columns: Points) -> Distances:
        """Return the (rows, columns) distances, as every page and command shows them."""
        distances = self.method.distances(rows.vectors, columns.vectors)
        return scaled(distances, rows.radii, columns.radii) if self.is_scaled else distances
