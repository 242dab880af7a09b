"""A collection's records as dated witnesses: their years, and which of them belong together."""

import re
from dataclasses import dataclass

import numpy as np

from laidline.analysis.measurements import Floats
from laidline.analysis.retrieval import codes, connected
from laidline.cache import derived
from laidline.domain.listing import Listing
from laidline.domain.positions import Mask, Positions
from laidline.domain.text import folded, words
from laidline.workflows.measuring.known_groups import LEVELS
from laidline.workflows.measuring.measurements import records_of_items

TRIAL_PAIRS = 5_000_000
"""A trial compares about this many pairs at most, so that it fits inside a search."""
_LEAST_TRIED = 60
_LETTERED_ID = re.compile(r"(\d+)[a-z]{1,3}", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class DatedRecords:
    """One entry for each of `listing.records`."""

    firsts: Floats
    lasts: Floats
    """Both are NaN for an undated record, and infinite at an open end."""
    groups: Positions
    """Equal for records that a trial must hide together."""
    group_labels: tuple[str, ...]
    """The fields that the groups come from."""


def _group_fields(listing: Listing) -> list[str]:
    collection = listing.collection
    return [
        name
        for name in collection.fields
        if name not in collection.computed and (name == collection.level or words(name) in LEVELS)
    ]


@derived
def dated_records(listing: Listing) -> DatedRecords:
    """Return each record's years and group.

    Besides the known groups, records are tied by an identical image, and by a catalogue number
    that differs only in its letters: 17a and 17b are usually two leaves of one sample book.
    """
    records = listing.records.values()
    items = records_of_items(listing)
    first_items = np.unique(items, return_index=True)[1]
    date_field = listing.collection.columns.date
    spans = np.full((len(records), 2), np.nan)
    if date_field:
        for position, record in enumerate(records):
            years = listing.years_of(record)
            if years:
                spans[position] = (years.first or -np.inf, years.last or np.inf)

    lettered = [_LETTERED_ID.fullmatch(record.id) for record in records]
    ties = [
        codes([own[1] if own else id for own, id in zip(lettered, listing.records, strict=True)])
    ]
    labels = []
    for name in _group_fields(listing):
        tie = codes([folded(record.fields.get(name, "")) for record in records])
        if 1 < len(np.unique(tie)) < len(records):
            ties.append(tie)
            labels.append("known group" if listing.setting(name).hidden else listing.label(name))
    images = codes([item.sample.sha256 if item.sample else None for item in listing.items])
    groups = connected([images, *(first_items[tie][items] for tie in ties)])[first_items]
    return DatedRecords(
        firsts=spans[:, 0], lasts=spans[:, 1], groups=groups, group_labels=tuple(labels)
    )


def to_try(candidates: Mask, most: int | None = None) -> Positions:
    """Return the positions that a trial uses: all candidates, or a fixed sample of `most`.

    By default there are as many as `TRIAL_PAIRS` allows.
    """
    positions = np.flatnonzero(candidates)
    most = most or max(TRIAL_PAIRS // max(len(candidates), 1), _LEAST_TRIED)
    if len(positions) <= most:
        return positions
    return np.sort(np.random.default_rng(0).choice(positions, most, replace=False))
