"""Which samples are known to belong together."""

import numpy as np

from laidline.analysis.retrieval import codes, connected
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.domain.text import find, words
from laidline.errors import LaidlineError

LEVELS = ("group", "sheet", "package", "edition", "designation", "product")


def check_known(listing: Listing, field: str) -> None:
    if name := find(field, [*listing.collection.computed, *listing.scores]):
        raise LaidlineError(
            f'"{name}" was computed from distances, so it cannot say whether distances are right. '
            "Choose a field that a person filled in."
        )


def known_groups(listing: Listing, field: str) -> Positions:
    """A number for each sample, equal within a group. A blank cell is a group of its own."""
    check_known(listing, name := listing.field(field))
    cells = listing.column(name).codes[: len(listing.samples)]
    return codes([code or None for code in cells.tolist()])


def families(listing: Listing, field: str | None = None) -> Positions:
    """Samples that a held-out test must not split: one record, one image, or one known group."""
    ties = [codes([s.record for s in listing.samples]), codes([s.sha256 for s in listing.samples])]
    return connected([*ties, known_groups(listing, field)] if field else ties)


def candidate_fields(listing: Listing) -> list[str]:
    """Fields that split the records into groups, those named like a grouping first."""
    collection, firsts = listing.collection, np.unique(codes([s.record for s in listing.samples]))

    def splits(name: str) -> bool:
        cells = listing.column(name).codes[firsts]
        return bool(len(cells)) and 1 < np.bincount(cells)[1:].max(initial=0) < len(cells)

    usable = [
        name for name in collection.fields if name not in collection.computed and splits(name)
    ]
    return sorted(usable, key=lambda name: (*LEVELS, words(name)).index(words(name)))


def graded_fields(listing: Listing) -> list[str]:
    """Sheet, then package, then designation, as far as the catalogue has them."""
    usable = candidate_fields(listing)
    return [name for name in usable if words(name) in LEVELS[1:]] or usable[:1]
