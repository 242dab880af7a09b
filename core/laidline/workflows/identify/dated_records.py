"""A collection's records as dated witnesses: their years, and which of them belong together."""

from dataclasses import dataclass

import numpy as np

from laidline.analysis.measurements import Floats
from laidline.cache import derived
from laidline.domain.listing import Listing
from laidline.domain.positions import Mask, Positions
from laidline.identify import papers
from laidline.identify.papers import Bond

TRIAL_PAIRS = 5_000_000
"""A trial compares about this many pairs at most, so that it fits inside a search."""
_LEAST_TRIED = 60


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


@derived
def dated_records(listing: Listing) -> DatedRecords:
    """Return each record's years and package."""
    spans = np.full((len(listing.records), 2), np.nan)
    if listing.collection.columns.date:
        for position, record in enumerate(listing.records.values()):
            years = listing.years_of(record)
            if years:
                spans[position] = (years.first or -np.inf, years.last or np.inf)

    labels = [
        "known group" if listing.setting(name).hidden else listing.label(name)
        for (name,) in papers.ties_of(listing, Bond.PACKAGE)
        if 1 < len(np.unique(papers.tied(listing, (name,)))) < len(listing.records)
    ]
    return DatedRecords(
        firsts=spans[:, 0],
        lasts=spans[:, 1],
        groups=papers.together(listing, Bond.PACKAGE),
        group_labels=tuple(labels),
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
