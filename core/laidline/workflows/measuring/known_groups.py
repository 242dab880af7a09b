"""The groups that one chosen field gives, against which a method is scored or trained."""

import numpy as np

from laidline.analysis.retrieval import codes
from laidline.cache import derived
from laidline.domain.arrays import Positions
from laidline.domain.listing import Listing
from laidline.domain.text import find, stated, words
from laidline.errors import LaidlineError
from laidline.identify import papers
from laidline.identify.papers import Bond

LEVELS = ("group", "sheet", "package", "edition", "designation", "product")
"""The names that a field of known groups usually has, the closest relation first."""


def check_known(listing: Listing, field: str) -> None:
    """Refuse a field that an algorithm filled, since it cannot say who belongs together."""
    if name := find(field, [*listing.collection.computed, *listing.scores]):
        raise LaidlineError(
            f'"{name}" was computed from distances, so it cannot say whether distances are right. '
            "Choose a field that a person filled in."
        )


def entered_field(listing: Listing, field: str) -> str:
    """Return the spelling of a catalogue's field that a person filled in, or refuse any other."""
    name = listing.field(field)
    check_known(listing, name)
    if name not in listing.collection.fields:
        raise LaidlineError(f'"{name}" is about an image, so it cannot say which paper that shows.')
    return name


def known_groups(listing: Listing, field: str) -> Positions:
    """Return a number for each sample, equal within a group. A blank cell is a group of its own."""
    name = listing.field(field)
    check_known(listing, name)
    column = listing.column(name)
    values = [stated(label) for label in column.labels]
    return codes([values[code] for code in column.codes[: len(listing.samples)].tolist()])


def group_field(listing: Listing) -> str | None:
    """Return a field that by itself says which records show one paper, if one splits them."""
    singles = (tie[0] for tie in papers.ties_of(listing, Bond.PAPER) if len(tie) == 1)
    candidates = candidate_fields(listing)
    if listing.collection.level in candidates:
        return listing.collection.level
    return min((name for name in singles if name in candidates), key=candidates.index, default=None)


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
