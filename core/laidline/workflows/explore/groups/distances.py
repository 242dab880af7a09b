"""The distance between every two prints, by the rules of a search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from laidline.analysis import trees
from laidline.analysis.sheets import Layout
from laidline.cache import derived
from laidline.domain.listing import Listing
from laidline.identify import groups, views
from laidline.identify.references import Points
from laidline.identify.score import TURNED_TIMES
from laidline.methods.base import Distances
from laidline.methods.versions import QUARTER_TURNS
from laidline.workflows.explore.groups.print_vectors import PrintVectors, identity
from laidline.workflows.measuring.spaces import Space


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


def _placed(space: Space, prints: Listing, id: str, known: PrintVectors) -> _Print:
    samples = [each for each in prints.samples_of[id] if identity(prints, each) in known.rows]
    if not samples:
        return _Print(space.points[:0], [])
    rows = [known.rows[identity(prints, sample)] for sample in samples]
    points = space.references.place(np.concatenate(known.vectors[rows]))
    return _Print(points, [sample.view for sample in samples])


def _matrix(space: Space, placed: Sequence[_Print], upright: Points, layout: Layout) -> Distances:
    """Return all pairs, each at its best turn. As in a search, a turned one counts farther."""
    matrix = np.full((len(placed), len(placed)), np.nan)
    for number, (points, own_views) in enumerate(placed):
        if not own_views:
            continue
        distances = space.between(points, upright)
        as_captured, *others = (
            views.to_sheets(distances[turn::QUARTER_TURNS], own_views, layout)
            for turn in range(QUARTER_TURNS)
        )
        turned = np.min(others, axis=0)
        matrix[number] = np.fmin(as_captured, TURNED_TIMES * turned)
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
    every_view = np.array([view for each in placed for view in each.views], np.str_)
    matrix = _matrix(space, placed, upright, Layout(owners, every_view, len(placed)))
    remoteness = float(np.median(upright.radii) / np.median(space.points.radii))
    if limit is not None and space.choice.scaled:
        radii = np.array([each.radius for each in placed])
        matrix = groups.tightened(matrix, radii, remoteness=remoteness, cut=limit)
    return PrintDistances(matrix=matrix, tree=trees.linkage(matrix), remoteness=remoteness)
