"""The distance between every two prints, by the rules of a search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from laidline.analysis import crowding, matching, trees
from laidline.analysis.sheets import Layout
from laidline.cache import derived
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.domain.verdict import SECOND_CHANCE
from laidline.methods.base import Distances
from laidline.workflows.explore.groups.measuring import PrintVectors, identity
from laidline.workflows.measuring import known_groups, neighbourhood
from laidline.workflows.measuring.ranking import QUARTER_TURNS, rank_points
from laidline.workflows.measuring.spaces import Points, Space

_REFERENCES_TRIED = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class PrintDistances:
    """All pairs of a collection's prints, in the order of `listing.pictured_ids`."""

    matrix: Distances
    """Symmetric, with NaN for two that share no view and for a print that was not measured."""
    tree: Distances
    remoteness: float
    """How far the prints typically lie from the references, as a multiple of how far the
    references lie from one another."""


class _Print(NamedTuple):
    """One print's measured images."""

    points: Points
    """(images × turns) points, with each image's turns together."""
    views: list[str]

    @property
    def radius(self) -> float:
        """The mean radius of its images as they were captured, or 1 if it has none."""
        return float(self.points.radii[::QUARTER_TURNS].mean()) if self.views else 1.0


def _closest_record(space: Space, placed: _Print) -> int:
    """Return the number of the reference that is closest to a print, or -1 if none has its view."""
    views = tuple(view if view in space.layout.known_views else "" for view in placed.views)
    turn_by_turn = np.arange(len(placed.points)).reshape(-1, QUARTER_TURNS).T.ravel()
    to_records = rank_points(space, placed.points[turn_by_turn], views, -1, None).to_records
    return int(np.nanargmin(to_records)) if np.isfinite(to_records).any() else -1


@derived
def _papers(space: Space) -> Positions:
    """Return a number for each sample, which is equal where the paper is known to be the same."""
    level = space.listing.collection.level
    if level is None or level not in space.listing.collection.fields:
        return space.layout.sheets
    return known_groups.known_groups(space.listing, level)


def _records_of_paper(space: Space, record: int) -> Positions:
    """Return the numbers of a reference and of all that are known to be of its paper."""
    papers = _papers(space)
    sheets = space.layout.sheets
    return np.unique(sheets[np.isin(papers, papers[sheets == record])])


def _placed(space: Space, prints: Listing, id: str, known: PrintVectors) -> _Print:
    """Return a print as points, with a neighbourhood like those of the trials that set the limit.

    A trial leaves out the query's own record, and keeps any repeats of its paper. So the closest
    reference, which may be the print's own paper, is left out unless it has known repeats.
    """
    samples = [each for each in prints.samples_of[id] if identity(prints, each) in known.rows]
    if not samples:
        return _Print(space.points[:0], [])
    rows = [known.rows[identity(prints, sample)] for sample in samples]
    vectors = np.concatenate(known.vectors[rows])
    signatures = np.concatenate(known.signatures[rows])
    views = [sample.view for sample in samples]
    if space.listing.has(samples[0].key):
        own = int(space.layout.sheets[space.listing.position(samples[0].key)])
        return _Print(space.place(vectors, signatures, own), views)
    if not space.is_scaled:
        return _Print(space.place(vectors, signatures), views)
    nearest = neighbourhood.nearest_to(space.measured, vectors, signatures)
    closest = _closest_record(space, _Print(Points(vectors, nearest.radii()), views))
    is_captured_once = len(_records_of_paper(space, closest)) == 1
    radii = nearest.radii(without=np.array([closest]) if is_captured_once else None)
    return _Print(Points(vectors, radii), views)


def _usual_radius(space: Space) -> float:
    """Return the references' median radius, each without the rest of its own paper."""
    if not space.is_scaled:
        return 1.0
    nearest = neighbourhood.own_nearest(space.measured)
    sheets = space.layout.sheets
    spread = range(0, len(sheets), math.ceil(len(sheets) / _REFERENCES_TRIED))
    radii = [
        nearest[np.array([at])].radii(without=_records_of_paper(space, sheets[at])) for at in spread
    ]
    return float(np.median(radii))


def _matrix(space: Space, placed: Sequence[_Print], upright: Points, layout: Layout) -> Distances:
    """Return all pairs. One counts at another turn only where that brings it clearly closer."""
    matrix = np.full((len(placed), len(placed)), np.nan)
    for number, (points, views) in enumerate(placed):
        if not views:
            continue
        distances = space.between(points, upright)
        as_captured, *turned = (
            matching.to_sheets(distances[turn::QUARTER_TURNS], views, layout)
            for turn in range(QUARTER_TURNS)
        )
        matrix[number] = np.minimum(as_captured, np.min(turned, axis=0) / SECOND_CHANCE)
    np.fill_diagonal(matrix, 0)
    return trees.symmetric(matrix)


@derived
def between_prints(
    space: Space, prints: Listing, known: PrintVectors, limit: float | None = None
) -> PrintDistances:
    """Compare the prints view by view, with the space's collection as their neighbourhood.

    `limit` is the distance under which a search of the space is a match, if that is the cut.
    """
    placed = [_placed(space, prints, id, known) for id in prints.pictured_ids]
    upright = Points.joined([each.points[::QUARTER_TURNS] for each in placed])
    owners = np.repeat(np.arange(len(placed)), [len(each.views) for each in placed])
    views = np.array([view for each in placed for view in each.views], np.str_)
    matrix = _matrix(space, placed, upright, Layout(owners, views, len(placed)))
    remoteness = float(np.median(upright.radii)) / _usual_radius(space)
    if limit is not None and space.is_scaled:
        radii = np.array([each.radius for each in placed])
        matrix = crowding.tightened(matrix, radii, remoteness=remoteness, cut=limit)
    return PrintDistances(matrix=matrix, tree=trees.linkage(matrix), remoteness=remoteness)
