"""A sheet set beside every reference record, by its texture, its measurements, or both."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from laidline.analysis import neighbours
from laidline.domain.arrays import Mask, Positions
from laidline.domain.finding import Neighbour, Twin
from laidline.domain.listing import Listing
from laidline.domain.measurements import Measurement
from laidline.domain.question import Question
from laidline.domain.records import Record
from laidline.methods.base import Distances
from laidline.workflows.identify import shared_papers
from laidline.workflows.identify.evidence import Evidence, Surface
from laidline.workflows.measuring import measurements
from laidline.workflows.measuring.properties import property_of, record_positions, records_in_order
from laidline.workflows.measuring.ranking import Match, Ranking

MOST_TWINS_LISTED = 50


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison:
    """One query against one collection. Arrays have an entry for each of `listing.records`."""

    listing: Listing
    question: Question
    measured: Sequence[Measurement]
    papers: Positions
    """Equal for twins."""
    ranked: Ranking | None = None
    """The ranking by texture, if the query has an image."""
    own: str | None = None
    """The query's id, if it is itself one of the references."""

    @cached_property
    def _records(self) -> list[Record]:
        return records_in_order(self.listing)

    @cached_property
    def _others(self) -> Mask:
        others = measurements.allowed_records(self.listing, self.question.filters)
        if self.own is not None:
            others[record_positions(self.listing)[self.own]] = False
        return others

    @cached_property
    def _texture(self) -> Distances | None:
        if self.ranked is None:
            return None
        return measurements.by_record(self.listing, self.ranked.score.to_records)

    @cached_property
    def distances(self) -> Distances:
        """The numbers by which the records are ordered and shown. NaN leaves one out."""
        return measurements.distances(self.listing, self.measured, self._texture, self._others)

    @cached_property
    def is_compared(self) -> Mask:
        """Whether a record had anything to be compared by. The others only fill the list."""
        compared = self.by_texture
        for each in self.measured:
            compared = compared | property_of(self.listing, each.field).recorded
        return np.asarray(compared & np.isfinite(self.distances))

    @cached_property
    def by_texture(self) -> Mask:
        """Whether a record was compared by an image."""
        if self._texture is None:
            return np.zeros(len(self.papers), bool)
        return np.isfinite(self._texture)

    def _members(self, place: int) -> Positions:
        return np.flatnonzero(self.papers == self.papers[place])

    def with_twins(self, records: Sequence[Record]) -> list[Record]:
        """Return some records, and after them all that may be asked of the same papers."""
        positions = record_positions(self.listing)
        places = [positions[record.id] for record in records]
        twins = np.flatnonzero(np.isin(self.papers, self.papers[places]) & self._others)
        return [self._records[at] for at in dict.fromkeys([*places, *twins.tolist()])]

    def texture_match(self, id: str) -> Match | None:
        """Return how a record compares in texture, or None if no image of it was compared."""
        place = record_positions(self.listing)[id]
        if self.ranked is None or self._texture is None or np.isnan(self._texture[place]):
            return None
        pictured = measurements.pictured_records(self.listing)
        return self.ranked.match(int(np.searchsorted(pictured, place)))

    def neighbour(self, id: str, *, convincing: bool, match: Match | None = None) -> Neighbour:
        """Describe one record as a finding shows it. `match` stands in for its own texture."""
        listing = self.listing
        record = listing.records[id]
        place = record_positions(listing)[id]
        distance = match.distance if match else self.distances[place]
        match = match or self.texture_match(id)
        sample = match.sample if match else next(iter(listing.samples_of.get(id, ())), None)
        return Neighbour(
            id=id,
            record_key=record.key,
            file=sample.file if sample else "",
            view=sample.view if sample else "",
            sha256=sample.sha256 if sample else "",
            sample_key=sample.key if sample else 0,
            distance=float(distance),
            texture_distance=match.distance if match else None,
            views_used=match.views_used if match else 0,
            convincing=convincing,
            fields=listing.captions_of(record),
            agreements=measurements.agreements(listing, self.measured, record),
            glyph=measurements.glyph(listing, record) if self.measured else None,
            paper=shared_papers.described(listing, self._members(place)),
        )

    def closest(self, convincing: Collection[str] = ()) -> list[Neighbour]:
        """Return as many of the closest records as were asked for, in order."""
        ids = [
            self._records[at].id for at in neighbours.nearest(self.distances, self.question.count)
        ]
        return [self.neighbour(id, convincing=id in convincing) for id in ids]

    def _twin(self, place: int) -> Twin:
        listing = self.listing
        record = self._records[place]
        match = self.texture_match(record.id)
        return Twin(
            id=record.id,
            sample_key=match.sample.key if match else 0,
            date=listing.shown_date(record),
            distance=float(self.distances[place]) if self.is_compared[place] else None,
        )

    def _row(self, place: int, convincing: Collection[str]) -> Neighbour:
        id = self._records[place].id
        head = self.neighbour(id, convincing=id in convincing)
        if head.paper is None:
            return head
        members = self._members(place)
        others = members[(members != place) & self._others[members]]
        order = np.lexsort((np.nan_to_num(self.distances[others]), ~self.is_compared[others]))
        twins = tuple(map(self._twin, others[order[:MOST_TWINS_LISTED]]))
        return replace(head, paper=replace(head.paper, twins=twins))

    def closest_papers(self, convincing: Collection[str] = ()) -> list[Neighbour]:
        """Return the closest record of as many papers as were asked for, or none without twins."""
        remaining = self.distances.copy()
        places: list[int] = []
        while len(places) < self.question.count and (nearest := neighbours.nearest(remaining, 1)):
            places += nearest
            remaining[self._members(nearest[0])] = np.nan
        if all(len(self._members(place)) == 1 for place in places):
            return []
        return [self._row(place, convincing) for place in places]

    def evidence(self, surface: Surface | None = None) -> Evidence:
        """Return what dates the sheet and tests its claims. The filters have no part in that."""
        return Evidence(
            listing=self.listing,
            papers=self.papers,
            measured=self.measured,
            surface=surface,
            own=self.own,
        )
