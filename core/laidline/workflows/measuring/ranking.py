"""The one ranking: the references in order for one sheet, captured once or several times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from laidline.domain.arrays import Mask
from laidline.domain.capture import Capture
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.records import Record, Sample
from laidline.identify.score import Query, Score, score
from laidline.identify.views import root_mean_square
from laidline.methods.base import Distances, Method, Vectors, Windows, fingerprint
from laidline.methods.versions import QUARTER_TURNS, versions
from laidline.workflows.measuring import areas
from laidline.workflows.measuring.spaces import Space


@dataclass(frozen=True)
class Match:
    """A reference record, by the image of it that is shown."""

    sample: Sample
    record: Record
    distance: float
    views_used: int = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking:
    """A sheet's score, read as the records and images of a collection."""

    space: Space
    score: Score
    """Its `to_records` are in the order of `listing.pictured_ids`."""
    windows: Windows
    """The captures as they were compared."""
    is_of_frames: bool
    """Whether more than their windows was compared."""

    def _comparable(self, samples: slice = slice(None)) -> Distances:
        theirs = self.space.layout.views[samples]
        own = np.array(self.score.views)[:, None]
        same_view = (own == theirs) | (own == "") | (theirs == "")
        return np.where(same_view, self.score.to_samples[:, samples], np.nan)

    @property
    def by_sample(self) -> Distances:
        """One distance for each reference image, for a page that shows every image on its own."""
        return root_mean_square(self._comparable())

    def match(self, number: int) -> Match:
        """Return the record with that number. A whole list shows one view, as far as it can."""
        listing = self.space.listing
        start, end = np.searchsorted(self.space.layout.sheets, [number, number + 1])
        distances = self._comparable(slice(start, end))
        compared = np.isfinite(distances).any(1)
        sample = listing.samples[start + int(np.nanargmin(distances[compared.argmax()]))]
        views_used = len(set(np.array(self.score.views)[compared].tolist()))
        distance = float(self.score.to_records[number])
        return Match(sample, listing.records[sample.record], distance, views_used)

    def records(self, count: int) -> list[Match]:
        """Return the closest records, each once, so that ten captures do not fill the list."""
        return [self.match(number) for number in self.score.closest(count)]

    def at(self, other: Score) -> "Ranking":
        """Return the ranking by another version of the same sheet."""
        return replace(self, score=other)


def allowed_by(listing: Listing, filters: Filters | None) -> Mask:
    """Return which of the collection's samples pass the filters."""
    return listing.passing(filters or Filters())[: len(listing.samples)]


def _stored_positions(space: Space, sheet: Sequence[Capture]) -> list[int]:
    """Return where a sheet's samples lie among the references, or nothing if it is not one."""
    keys = [capture.sample.key for capture in sheet if capture.sample]
    if len(keys) < len(sheet) or not all(map(space.listing.has, keys)):
        return []
    return [space.listing.position(key) for key in keys]


def rank(
    space: Space, sheet: Sequence[Capture], filters: Filters | None = None, *, turns: bool = True
) -> Ranking:
    """Compare a sheet with every reference. A stored sample never finds its own record.

    Each capture is compared with the references' same view. Filters only narrow the list.
    """
    listing = space.listing
    windows = areas.windows_of(listing, space.method, sheet)
    stored = _stored_positions(space, sheet)
    has_stored_area = any(listing.samples[at].area for at in stored)
    is_compared_whole = has_stored_area and areas.usual_tiles(listing, space.method) > 0

    def vectors_of(part: Method) -> Vectors:
        known = space.parts.get(fingerprint(part))
        if stored and known is not None and has_stored_area == is_compared_whole:
            return known[stored]
        return part.describe(windows)

    query = Query(
        versions=versions(space.method, vectors_of, turns=turns),
        turns=QUARTER_TURNS if turns else 1,
        views=tuple(c.view if c.view in space.layout.known_views else "" for c in sheet),
        own_record=int(space.layout.sheets[stored[0]]) if stored else -1,
        allowed=allowed_by(listing, filters),
    )
    return Ranking(
        space=space,
        score=score(space.references, query),
        windows=windows,
        is_of_frames=is_compared_whole or any(area is not None for area in windows.areas),
    )
