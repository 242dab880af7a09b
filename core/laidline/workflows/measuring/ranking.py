"""The one ranking: the references in order for one sheet, captured once or several times."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis import matching, neighbours
from laidline.domain.capture import Capture
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.positions import Mask
from laidline.domain.records import Record, Sample
from laidline.methods.base import Distances, Windows
from laidline.methods.signature import SIGNATURE
from laidline.workflows.measuring.spaces import Points, Space
from laidline.workflows.measuring.vectors import frame_of

QUARTER_TURNS = 4


@dataclass(frozen=True)
class Match:
    """A reference record, by the image of it that is shown."""

    sample: Sample
    record: Record
    distance: float
    views_used: int = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking:
    """How far each reference lies from one sheet. NaN marks one that was left out."""

    space: Space
    views: tuple[str, ...]
    """Each capture's view, blank where the references do not have it."""
    turn: int
    """The quarter turns anticlockwise at which the sheet was compared."""
    points: Points
    """The captures at that turn."""
    to_samples: Distances
    """(captures, samples)."""
    to_records: Distances
    """One for each record that has an image, in the order of `listing.pictured_ids`."""
    better_views: list[str] | None
    """The same labels in another order, if the captures then fit clearly better."""
    nearest_hidden: float
    """The distance of the closest record that the filters left out, or infinity."""

    def _comparable(self, samples: slice = slice(None)) -> Distances:
        theirs = self.space.layout.views[samples]
        own = np.array(self.views)[:, None]
        same_view = (own == theirs) | (own == "") | (theirs == "")
        return np.where(same_view, self.to_samples[:, samples], np.nan)

    @property
    def by_sample(self) -> Distances:
        """One distance for each reference image, for a page that shows every image on its own."""
        return matching.root_mean_square(self._comparable())

    def match(self, number: int) -> Match:
        """Return the record with that number. A whole list shows one view, as far as it can."""
        listing = self.space.listing
        start, end = np.searchsorted(self.space.layout.sheets, [number, number + 1])
        distances = self._comparable(slice(start, end))
        compared = np.isfinite(distances).any(1)
        sample = listing.samples[start + int(np.nanargmin(distances[compared.argmax()]))]
        views_used = len(set(np.array(self.views)[compared].tolist()))
        distance = float(self.to_records[number])
        return Match(sample, listing.records[sample.record], distance, views_used)

    def records(self, count: int) -> list[Match]:
        """Return the closest records, each once, so that ten captures do not fill the list."""
        return [self.match(number) for number in neighbours.nearest(self.to_records, count)]


def allowed_by(listing: Listing, filters: Filters | None) -> Mask:
    """Return which of the collection's samples pass the filters."""
    return listing.passing(filters or Filters())[: len(listing.samples)]


def own_record(space: Space, sheet: Sequence[Capture]) -> int:
    """Return the number of the sheet's record among the references, or -1 if it is not one."""
    for capture in sheet:
        if capture.sample and space.listing.has(capture.sample.key):
            return int(space.layout.sheets[space.listing.position(capture.sample.key)])
    return -1


def _turned_points(space: Space, sheet: Sequence[Capture], turns: int, own: int) -> Points:
    """Return (turns × captures) points. A stored sample's own vector is used as it is."""
    listing = space.listing
    reduction = frame_of(listing).reduction
    upright = Windows(np.stack([capture.window for capture in sheet]), reduction)
    turned = np.concatenate([np.rot90(upright.pixels, turn, (1, 2)) for turn in range(turns)])
    vectors = np.empty((len(turned), space.vectors.shape[1]), np.float32)
    known = np.zeros(len(turned), bool)
    for number, capture in enumerate(sheet):
        if capture.sample and listing.has(capture.sample.key):
            vectors[number] = space.vectors[listing.position(capture.sample.key)]
            known[number] = True
    if not known.all():
        vectors[~known] = space.method.describe(Windows(turned[~known], reduction))
    signatures = SIGNATURE.describe(Windows(turned, reduction))
    return space.place(vectors, signatures, own)


def rank(
    space: Space, sheet: Sequence[Capture], filters: Filters | None = None, *, turns: bool = True
) -> Ranking:
    """Compare a sheet with every reference. A stored sample never finds its own record.

    Each capture is compared with the references' same view. Filters only narrow the list: they
    change neither the turn nor any distance.
    """
    views = tuple(c.view if c.view in space.layout.known_views else "" for c in sheet)
    own = own_record(space, sheet)
    points = _turned_points(space, sheet, QUARTER_TURNS if turns else 1, own)
    return rank_points(space, points, views, own, filters)


def rank_points(
    space: Space, points: Points, views: tuple[str, ...], own: int, filters: Filters | None
) -> Ranking:
    """Rank for a sheet that is already measured: one point for each of `views`, turn by turn."""
    return _ranking(space, points, space.between(points, space.points), views, own, filters)


def rank_versions(
    space: Space, points: Points, views: tuple[str, ...], own: int, filters: Filters | None
) -> list[Ranking]:
    """Rank for each of several versions of one sheet, in a single pass over the references.

    There is one point for each of `views`, version by version. No turns are tried.
    """
    distances = space.between(points, space.points)
    versions = [slice(start, start + len(views)) for start in range(0, len(points), len(views))]
    return [_ranking(space, points[at], distances[at], views, own, filters) for at in versions]


def _ranking(
    space: Space,
    points: Points,
    distances: Distances,
    views: tuple[str, ...],
    own: int,
    filters: Filters | None,
) -> Ranking:
    layout = space.layout
    distances[:, layout.sheets == own] = np.nan
    turned = distances.reshape(-1, len(views), distances.shape[1])
    turn, better_views = matching.turn_and_views(turned, views, layout)

    to_samples = turned[turn]
    to_records = matching.to_sheets(to_samples, views, layout)
    nearest_hidden = np.inf
    allowed = allowed_by(space.listing, filters)
    if not allowed.all():
        to_samples = np.where(allowed, to_samples, np.nan)
        narrowed = matching.to_sheets(to_samples, views, layout)
        nearest_hidden = matching.least(to_records[np.isnan(narrowed)])
        to_records = narrowed
    return Ranking(
        space=space,
        views=views,
        turn=turn,
        points=points[turn * len(views) : (turn + 1) * len(views)],
        to_samples=to_samples,
        to_records=to_records,
        better_views=better_views,
        nearest_hidden=nearest_hidden,
    )
