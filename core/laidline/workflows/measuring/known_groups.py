"""Which samples are known to belong together."""

import numpy as np

from laidline.analysis.retrieval import codes, connected
from laidline.cache import derived
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.domain.text import find, words
from laidline.errors import LaidlineError

LEVELS = ("group", "sheet", "package", "edition", "designation", "product")
"""The names that a field of known groups usually has, the closest relation first."""


def check_known(listing: Listing, field: str) -> None:
    """Refuse a field that an algorithm filled, since it cannot say who belongs together."""
    if name := find(field, [*listing.collection.computed, *listing.scores]):
        raise LaidlineError(
            f'"{name}" was computed from distances, so it cannot say whether distances are right. '
            "Choose a field that a person filled in."
        )


def known_groups(listing: Listing, field: str) -> Positions:
    """Return a number for each sample, equal within a group. A blank cell is a group of its own."""
    name = listing.field(field)
    check_known(listing, name)
    cells = listing.column(name).codes[: len(listing.samples)]
    return codes([code or None for code in cells.tolist()])


def families(listing: Listing, field: str | None = None) -> Positions:
    """Number the samples that a held-out test must not split: of one record, image or group."""
    ties = [
        codes([sample.record for sample in listing.samples]),
        codes([sample.sha256 for sample in listing.samples]),
    ]
    if field:
        ties.append(known_groups(listing, field))
    return connected(ties)


def _place_among_levels(name: str) -> int:
    return LEVELS.index(words(name)) if words(name) in LEVELS else len(LEVELS)


@derived
def _candidate_fields(listing: Listing) -> tuple[str, ...]:
    items = listing.items[: len(listing.samples)] or listing.items
    one_a_record = np.unique(codes([item.record.id for item in items]))

    def splits(name: str) -> bool:
        cells = listing.column(name).codes[one_a_record]
        largest_group = np.bincount(cells, minlength=1)[1:].max(initial=0)
        return bool(1 < largest_group < len(cells))

    collection = listing.collection
    entered = [name for name in collection.fields if name not in collection.computed]
    shown = [name for name in entered if not listing.setting(name).hidden]
    return tuple(sorted(filter(splits, shown), key=_place_among_levels))


def candidate_fields(listing: Listing) -> list[str]:
    """Return the fields that split the records into groups, those named like a grouping first."""
    return list(_candidate_fields(listing))
