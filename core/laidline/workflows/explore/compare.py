"""Set methods side by side: for one query, for one pair, and over a collection."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis import neighbours
from laidline.cache import derived
from laidline.domain.arrays import Positions
from laidline.domain.capture import Capture
from laidline.domain.filters import Filters
from laidline.domain.records import Sample
from laidline.errors import NotFoundError
from laidline.identify.views import to_sheets
from laidline.methods.base import Distances
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures, ranking
from laidline.workflows.measuring.panels import Panel

MAX_QUERIES = 500
LEAST_QUERIES = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class Standings:
    """The ranking of one query, laid over a panel's units."""

    panel: Panel
    search: ranking.Ranking
    distances: Distances
    """One for each unit, with NaN for those that were left out."""

    def top(self, count: int) -> list[int]:
        """Return the closest units, in order."""
        return neighbours.nearest(self.distances, count)

    def rank_of(self, unit: int) -> int | None:
        """Return a unit's place in the order, from 1, or None if it was left out."""
        distance = self.distances[unit]
        if np.isnan(distance):
            return None
        closer = (self.distances < distance).sum()
        equal_and_earlier = (self.distances[:unit] == distance).sum()
        return int(closer + equal_and_earlier) + 1

    def sample_of(self, unit: int) -> Sample:
        """Return the image by which a search shows that unit."""
        if self.panel.by_record and unit < len(self.search.score.to_records):
            return self.search.match(unit).sample
        return self.panel.units[unit].samples[0]


def own_unit(panel: Panel, sheet: Sequence[Capture]) -> int | None:
    """Return the unit that a query is, or None if it comes from elsewhere."""
    sample = sheet[0].sample
    return panel.unit_of(sample.key) if sample else None


def sheet_of(ctx: Context, panel: Panel, unit: int) -> list[Capture]:
    """Return one of the panel's units as a query."""
    references = panel.listings[0]
    home, record, samples, _ = panel.units[unit]
    whole = captures.sheet_of(ctx, references, home, record.id)
    return [capture for capture in whole if capture.sample in samples]


def _to_visitors(panel: Panel, search: ranking.Ranking, visitors: Positions) -> Distances:
    """Return a query's distances to the second collection, at the turn that the first chose."""
    points, layout = panel.texture.samples_of(visitors)
    distances = search.space.between(search.score.points, points)
    views = [view if view in layout.known_views else "" for view in search.score.views]
    return to_sheets(distances, views, layout)


def standings(panel: Panel, sheet: Sequence[Capture], filters: Filters | None = None) -> Standings:
    """Rank the panel's units for one sheet, just as a search of its first collection does."""
    filters = filters or Filters()
    search = ranking.rank(panel.texture.space, sheet, filters)
    distances = search.score.to_records if panel.by_record else search.by_sample
    visitors = np.arange(len(distances), len(panel))
    if len(visitors):
        distances = np.concatenate([distances, _to_visitors(panel, search, visitors)])
    allowed = panel.passing(filters)
    own = own_unit(panel, sheet)
    if own is not None:
        allowed &= panel.records != panel.records[own]
    return Standings(panel=panel, search=search, distances=np.where(allowed, distances, np.nan))


@dataclass(frozen=True, kw_only=True)
class PairRanks:
    """How two papers stand when each is searched for."""

    distance: float
    """From the first to the second. It is NaN where they share no view."""
    turn: int
    """The quarter turns at which the first was compared."""
    rank_of_second: int | None
    """The second's place among the first's neighbours. It is None within one record."""
    rank_of_first: int | None
    candidates: int
    """How many the first was ranked against."""


@derived
def pair_ranks(ctx: Context, panel: Panel, sample_keys: Sequence[int]) -> PairRanks:
    """Return the distance between two samples' units, and the rank of each in the other's list."""
    first, second = (panel.unit_of(key) for key in sample_keys)
    if first is None or second is None:
        raise NotFoundError("That sample is not in this collection. It may be in the bin.")
    forward = standings(panel, sheet_of(ctx, panel, first))
    back = standings(panel, sheet_of(ctx, panel, second))
    distance = float(forward.distances[second])
    turn = forward.search.score.turn
    if panel.records[first] == panel.records[second]:
        distance = float(panel.block(np.array([first]), np.array([second]))[0, 0])
        turn = 0
    return PairRanks(
        distance=distance,
        turn=turn,
        rank_of_second=forward.rank_of(second),
        rank_of_first=back.rank_of(first),
        candidates=int(np.isfinite(forward.distances).sum()),
    )


@dataclass(frozen=True, kw_only=True)
class Overlap:
    """How many of a unit's closest papers two methods have in common."""

    unit: int
    shared: int
    out_of: int


@derived
def overlaps(one: Panel, other: Panel, units: Positions, count: int) -> list[Overlap]:
    """Return how far two methods agree on each unit's `count` closest, the least first.

    Of a large collection, an even spread of the units is tried.
    """
    count = min(count, len(units) - 1)
    if count < 1:
        return []
    affordable = min(one.ruler.largest, other.ruler.largest) ** 2 // (4 * len(units))
    most = int(np.clip(affordable, LEAST_QUERIES, MAX_QUERIES))
    queries = np.arange(0, len(units), math.ceil(len(units) / most))

    def closest(panel: Panel) -> Positions:
        def rows(positions: Positions) -> Distances:
            return panel.to_other_records(units[positions], units)

        nearest, _ = neighbours.neighbours(rows, queries, len(units), count)
        return nearest

    shared = np.rint(neighbours.overlap(closest(one), closest(other)) * count)
    return [
        Overlap(unit=int(units[queries[at]]), shared=int(shared[at]), out_of=count)
        for at in np.argsort(shared, kind="stable")
    ]
