"""Score a method against a collection's known groups."""

import numpy as np

from laidline.analysis.retrieval import Retrieval, codes, retrieve
from laidline.errors import LaidlineError
from laidline.methods.base import Distances
from laidline.tables.listing import Listing, Positions
from laidline.workflows.vectors import Space


def known_groups(listing: Listing, field: str) -> Positions:
    """A number for each sample, equal within a group. A blank cell is a group of its own."""
    name = listing.field(field)
    if name in listing.collection.computed:
        raise LaidlineError(
            f'"{name}" was computed from distances, so it cannot say whether distances are right. '
            "Choose a field that a person filled in."
        )
    cells = listing.column(name).codes[: len(listing.samples)]
    return codes([code or None for code in cells.tolist()])


def evaluate(space: Space, field: str) -> Retrieval:
    """Neither a query's own record nor a copy of its file ever counts as a match."""
    samples = space.listing.samples
    images = codes([sample.window for sample in samples])

    def rows(positions: Positions) -> Distances:
        return np.where(images[positions, None] == images, np.nan, space.rows(positions))

    found = retrieve(rows, known_groups(space.listing, field), codes([s.record for s in samples]))
    if not len(found.queries):
        raise LaidlineError(
            f'No two records with images have the same "{field}", so there is nothing to score.'
        )
    return found
