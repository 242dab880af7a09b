"""Local scaling: a distance is judged against the neighbourhoods of its two ends.

After Zelnik-Manor and Perona (2004). Each end's radius is its mean distance to the few nearest
reference records, and a distance is divided by nearly the geometric mean of the two radii.
So a distinctive paper can be found from farther away, and a plain one is not close to all.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.neighbours import smallest
from laidline.domain.positions import Positions

Floats = NDArray[np.float64]

NEIGHBOURS = 4
POWER = 0.45
"""A half would be the geometric mean. A little less allows for the chance in so few neighbours."""
SPARE = 12
"""So many more are remembered, to take the places of those that a trial leaves out."""
_LEAST_RADIUS = 1e-9


@dataclass(frozen=True, eq=False)
class Nearest:
    """For each of some images, its nearest reference records, in order."""

    records: Positions
    distances: Floats
    """Infinite where there are too few records."""

    def __getitem__(self, rows: Positions) -> "Nearest":
        return Nearest(self.records[rows], self.distances[rows])

    def radii(self, without: Positions | None = None) -> Floats:
        """Return each image's radius, as if the records `without` were not in the collection."""
        usable = np.isfinite(self.distances)
        if without is not None:
            usable &= ~np.isin(self.records, without)
        usable &= usable.cumsum(1) <= NEIGHBOURS
        counts = usable.sum(1)
        means = np.where(usable, self.distances, 0).sum(1) / np.maximum(counts, 1)
        farthest = np.where(np.isfinite(self.distances), self.distances, 0).max(1)
        alone = np.where(farthest > 0, farthest, 1.0)
        return np.maximum(np.where(counts > 0, means, alone), _LEAST_RADIUS)


def nearest_records(distances: Floats, records: Positions) -> Nearest:
    """Find the nearest records from (images, references) distances, infinite where left out.

    `records` gives each reference's record, in rising order. A record counts once, by its
    closest image, so that ten captures of one sheet do not fill a neighbourhood.
    """
    numbers, starts = np.unique(records, return_index=True)
    if len(numbers) < len(records):
        distances = np.minimum.reduceat(distances, starts, axis=1)
    places, values = smallest(distances, min(NEIGHBOURS + SPARE, len(numbers)))
    return Nearest(numbers[places], values)


def scaled(distances: Floats, row_radii: Floats, column_radii: Floats) -> Floats:
    """Divide each distance by its two ends' radii, each to the power `POWER`."""
    return distances / np.multiply.outer(row_radii**POWER, column_radii**POWER)
