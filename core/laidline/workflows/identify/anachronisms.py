"""List what a paper has that no reference of its claimed date or earlier has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis.anachronisms import Trait, absence, wrongly_flagged
from laidline.cache import derived
from laidline.domain import measurable
from laidline.domain.claims import Anachronism, WrongFlags
from laidline.domain.listing import Listing
from laidline.domain.measurements import Measurement
from laidline.domain.positions import Mask
from laidline.workflows.identify.dated_records import dated_records, to_try
from laidline.workflows.measuring.properties import property_of

_COLOUR_WORDS = (("as light", "as dark"), ("as red", "as green"), ("as yellow", "as blue"))
"""For the high and the low end of L*, a* and b*."""


@dataclass(frozen=True)
class _Test:
    """A trait, with the channel of its field that it reads and its name in a sentence."""

    trait: Trait
    channel: int
    words: str


def _tests(listing: Listing, field: str) -> list[_Test]:
    own = property_of(listing, field)
    if own.kind == "category":
        values = own.values[:, 0]
        if measurable.NO not in own.categories:  # then a blank is how the catalogue says "none"
            values = np.nan_to_num(values, nan=0.0)
        return [_Test(Trait(values, "the same"), 0, "")]
    margin = listing.setting(field).tolerance or 0.0
    names = _COLOUR_WORDS if own.kind == "colour" else (("as high", "as low"),)
    tests = []
    for channel, (high, low) in enumerate(names):
        values = np.ascontiguousarray(own.values[:, channel])
        tests.append(_Test(Trait(values, "as high", margin), channel, high))
        tests.append(_Test(Trait(values, "as low", margin), channel, low))
    return tests


def _observed(measurement: Measurement, test: _Test) -> str:
    if measurement.kind != "category":
        return f"{measurement.label} {test.words} as {measurement.shown}"
    if measurable.category(measurement.text) == measurable.YES:
        return measurement.label
    return f'{measurement.label} "{measurement.text}"'


def testable(
    listing: Listing, query: Sequence[Measurement], claimed_last: int, allowed: Mask
) -> list[Measurement]:
    """Return the measurements that some allowed reference of that date or earlier records."""
    is_early = allowed & (dated_records(listing).firsts <= claimed_last)
    return [
        measurement
        for measurement in query
        if np.isfinite(_tests(listing, measurement.field)[0].trait.values[is_early]).any()
    ]


def anachronisms(
    listing: Listing, query: Sequence[Measurement], claimed_last: int, allowed: Mask
) -> list[Anachronism]:
    """Return each property of the query that only references later than `claimed_last` have.

    A reference is early if any year of its date is. `allowed` is by record.
    """
    dated = dated_records(listing)
    firsts = np.where(allowed, dated.firsts, np.nan)
    records = list(listing.records.values())
    found = []
    for measurement in query:
        value = property_of(listing, measurement.field).value_of(measurement)[0]
        for test in _tests(listing, measurement.field):
            counts = absence(test.trait, value[test.channel], claimed_last, firsts, dated.groups)
            earliest = listing.years_of(records[counts.earliest]) if counts else None
            if counts is None or earliest is None:
                continue
            anachronism = Anachronism(
                field=measurement.field,
                observed=_observed(measurement, test),
                claimed_last=claimed_last,
                early_count=counts.early_count,
                later_count=counts.later_count,
                first_id=records[counts.earliest].id,
                first_years=earliest,
                telling=counts.telling,
            )
            found.append(anachronism)
    return sorted(found, key=lambda each: (not each.telling, -each.later_count))


@derived
def wrong_flags(
    listing: Listing, fields: Sequence[str], allowed: Mask, most: int | None = None
) -> WrongFlags | None:
    """Test the references' own dates by these fields, each with its group hidden.

    Those that record the most of the fields are tried, since each field is one more chance to err.
    """
    dated = dated_records(listing)
    candidates = allowed & np.isfinite(dated.lasts)
    tests = [_tests(listing, field) for field in fields]
    recorded = np.sum([np.isfinite(own[0].trait.values) for own in tests], axis=0)
    if not recorded[candidates].any():
        return None
    tried = to_try(candidates & (recorded >= max(np.median(recorded[candidates]), 1)), most)
    traits = [test.trait for own in tests for test in own]
    firsts = np.where(allowed, dated.firsts, np.nan)
    flagged = wrongly_flagged(traits, tried, firsts, dated.lasts, dated.groups)
    return WrongFlags(flagged=flagged, count=len(tried), groups=dated.group_labels)
