"""The distance between every two prints, by the rules of a search."""

from dataclasses import dataclass

import numpy as np

from laidline.analysis import matching, trees
from laidline.analysis.sheets import Layout
from laidline.cache import derived
from laidline.domain.listing import Listing
from laidline.domain.verdict import SECOND_CHANCE
from laidline.methods.base import Distances
from laidline.workflows.explore.groups.measuring import PrintVectors, identity
from laidline.workflows.measuring.ranking import QUARTER_TURNS
from laidline.workflows.measuring.spaces import Points, Space


@dataclass(frozen=True, eq=False, kw_only=True)
class PrintDistances:
    """All pairs of a collection's prints, in the order of `listing.pictured_ids`."""

    matrix: Distances
    """Symmetric, with NaN for two that share no view and for a print that was not measured."""
    tree: Distances
    remoteness: float
    """How far the prints typically lie from the references, as a multiple of how far the
    references lie from one another."""


def _placed(
    space: Space, prints: Listing, id: str, known: PrintVectors
) -> tuple[Points, list[str]]:
    """Return a print's measured images as (images × turns) points, and the view of each image."""
    samples = [each for each in prints.samples_of[id] if identity(prints, each) in known.rows]
    if not samples:
        return space.points[:0], []
    rows = [known.rows[identity(prints, sample)] for sample in samples]
    own_record = -1
    if space.listing.has(samples[0].key):
        own_record = int(space.layout.sheets[space.listing.position(samples[0].key)])
    vectors = np.concatenate(known.vectors[rows])
    signatures = np.concatenate(known.signatures[rows])
    return space.place(vectors, signatures, own_record), [sample.view for sample in samples]


@derived
def between_prints(space: Space, prints: Listing, known: PrintVectors) -> PrintDistances:
    """Compare the prints view by view, with the space's collection as their neighbourhood.

    A pair counts at another turn only where that brings it clearly closer.
    """
    placed = [_placed(space, prints, id, known) for id in prints.pictured_ids]
    upright = Points.joined([points[::QUARTER_TURNS] for points, _ in placed])
    counts = [len(views) for _, views in placed]
    every_view = np.array([view for _, views in placed for view in views], np.str_)
    layout = Layout(np.repeat(np.arange(len(placed)), counts), every_view, len(placed))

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
    matrix = trees.symmetric(matrix)
    np.fill_diagonal(matrix, 0)
    remoteness = float(np.median(upright.radii) / np.median(space.points.radii))
    return PrintDistances(matrix=matrix, tree=trees.linkage(matrix), remoteness=remoteness)
