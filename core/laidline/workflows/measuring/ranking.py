"""Rank the references for one sheet, captured in one view or several."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis import matching
from laidline.domain.capture import Capture
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.positions import Mask
from laidline.domain.records import Record, Sample
from laidline.methods.base import Distances, Vectors, Windows
from laidline.workflows.measuring.spaces import Space
from laidline.workflows.measuring.vectors import frame_of


@dataclass(frozen=True)
class Match:
    sample: Sample
    record: Record
    distance: float
    views_used: int = 1


@dataclass(frozen=True, eq=False)
class Ranked:
    space: Space
    views: tuple[str, ...]
    """Each capture's view, blank where the references do not have it."""
    turn: int
    to_samples: Distances
    """(captures, samples) at that turn. NaN for a sample that was left out."""
    to_records: Distances
    better_views: list[str] | None

    def _comparable(self) -> Distances:
        theirs, own = self.space.layout.views, np.array(self.views)[:, None]
        return np.where((own == theirs) | (own == "") | (theirs == ""), self.to_samples, np.nan)

    def samples(self, count: int) -> list[Match]:
        listing, distances = self.space.listing, np.fmin.reduce(self._comparable())
        found = [(listing.samples[at], float(distances[at])) for at in _nearest(distances, count)]
        return [
            Match(sample, listing.records[sample.record], distance) for sample, distance in found
        ]

    def records(self, count: int) -> list[Match]:
        """One entry a record, so that ten captures do not fill the list."""
        listing, layout, comparable, matches = (
            self.space.listing,
            self.space.layout,
            self._comparable(),
            [],
        )
        for number in _nearest(self.to_records, count):
            start, end = np.searchsorted(layout.sheets, [number, number + 1])
            own = comparable[:, start:end]
            shown = own[np.isfinite(own).any(1).argmax()]  # one view down the whole list
            sample = listing.samples[start + int(np.nanargmin(shown))]
            used = {
                view for view, row in zip(self.views, own, strict=True) if np.isfinite(row).any()
            }
            matches.append(
                Match(
                    sample,
                    listing.records[sample.record],
                    float(self.to_records[number]),
                    len(used),
                )
            )
        return matches


def _nearest(distances: Distances, count: int) -> list[int]:
    if not (count := min(count, int(np.isfinite(distances).sum()))):
        return []
    near = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
    return list(near[np.argsort(distances[near], kind="stable")[:count]].tolist())


def allowed_by(listing: Listing, filters: Filters | None) -> Mask:
    return listing.passing(filters or Filters())[: len(listing.samples)]


def _turned_vectors(space: Space, captures: Sequence[Capture], turns: int) -> Vectors:
    """(turns × captures, length). A stored sample's own vector is used as it is."""
    listing = space.listing
    stored = {
        n: c.sample.key for n, c in enumerate(captures) if c.sample and listing.has(c.sample.key)
    }
    windows = [np.rot90(c.window, turn) for turn in range(turns) for c in captures]
    todo = [n for n in range(len(windows)) if n not in stored]
    vectors = np.empty((len(windows), space.vectors.shape[1]), np.float32)
    if todo:
        vectors[todo] = space.method.describe(
            Windows(np.stack([windows[n] for n in todo]), frame_of(listing).reduction)
        )
    vectors[list(stored)] = space.vectors[[listing.position(key) for key in stored.values()]]
    return vectors


def rank(
    space: Space, captures: Sequence[Capture], filters: Filters | None = None, *, turns: bool = True
) -> Ranked:
    """A stored sample never finds its own record."""
    listing, layout, allowed = space.listing, space.layout, allowed_by(space.listing, filters)
    for own in (c.sample for c in captures if c.sample and listing.has(c.sample.key)):
        allowed &= layout.sheets != layout.sheets[listing.position(own.key)]
    views = tuple(c.view if c.view in layout.known_views else "" for c in captures)
    distances = space.method.distances(
        _turned_vectors(space, captures, 4 if turns else 1), space.vectors
    )
    turned = np.where(allowed, distances, np.nan).reshape(-1, len(captures), len(allowed))
    turn, to_records = matching.best_turn(turned, views, layout)
    return Ranked(
        space,
        views,
        turn,
        turned[turn],
        to_records,
        matching.better_views(turned[turn], views, layout),
    )
