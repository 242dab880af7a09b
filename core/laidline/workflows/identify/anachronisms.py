"""List what a paper has that no reference of its claimed date or earlier has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from laidline.analysis.anachronisms import Trait, absence, wrongly_flagged
from laidline.cache import derived
from laidline.domain import measurable
from laidline.domain.claims import Anachronism, WrongFlags
from laidline.domain.listing import Listing
from laidline.domain.measurements import Measurement, number_text, with_unit
from laidline.domain.positions import Mask
from laidline.domain.years import Years
from laidline.workflows.identify.dated_records import dated_records, to_try
from laidline.workflows.measuring.properties import property_of

_COLOUR_WORDS = (("as light", "as dark"), ("as reddish", "as greenish"), ("as warm", "as cool"))
"""For the high and the low end of L*, a* and b*."""


@dataclass(frozen=True)
class _Test:
    """A trait, with the channel of its field that it reads and its name in a sentence."""

    trait: Trait
    channel: int
    sign: int
    """-1 if the trait holds the negated values."""
    words: str


def _tests(listing: Listing, field: str) -> list[_Test]:
    own = property_of(listing, field)
    if own.kind == "category":
        values = own.values[:, 0]
        if measurable.NO not in own.categories:  # then a blank is how the catalogue says "none"
            values = np.nan_to_num(values, nan=0.0)
        return [_Test(Trait(values=values, is_graded=False), 0, 1, "")]
    names = _COLOUR_WORDS if own.kind == "colour" else (("as high", "as low"),)
    tests = []
    for channel, ends in enumerate(names):
        for sign, words in zip((1, -1), ends, strict=True):
            values = sign * own.values[:, channel]
            trait = Trait(values=values, is_graded=True, tolerance=own.tolerance)
            tests.append(_Test(trait, channel, sign, words))
    return tests


def _observed(measurement: Measurement, test: _Test, level: float) -> str:
    if measurement.kind == "number":
        value = with_unit(number_text(test.sign * level), measurement.unit)
        return f"{measurement.label} {test.words} as {value}"
    if measurement.kind == "colour":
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


def _anachronism(
    listing: Listing, measurement: Measurement, test: _Test, claimed_last: int, allowed: Mask
) -> Anachronism | None:
    dated = dated_records(listing)
    value = property_of(listing, measurement.field).value_of(measurement)[0, test.channel]
    firsts = np.where(allowed, dated.firsts, np.nan)
    counts = absence(test.trait, test.sign * value, claimed_last, firsts, dated.groups)
    if counts is None:
        return None
    if measurement.kind == "colour" and counts.level != test.sign * value:
        return None  # no reference has such a colour, so none can be named as the first
    earliest = list(listing.records.values())[counts.earliest]
    return Anachronism(
        field=measurement.field,
        label=measurement.label,
        observed=_observed(measurement, test, counts.level),
        claimed_last=claimed_last,
        early_count=counts.early_count,
        later_count=counts.later_count,
        first_id=earliest.id,
        first_years=cast("Years", listing.years_of(earliest)),
        telling=counts.telling,
    )


def _strongest_first(anachronism: Anachronism) -> tuple[bool, int]:
    return not anachronism.telling, -anachronism.later_count


def anachronisms(
    listing: Listing, query: Sequence[Measurement], claimed_last: int, allowed: Mask
) -> list[Anachronism]:
    """Return each property of the query that only references later than `claimed_last` have.

    A reference is early if any year of its date is. `allowed` is by record.
    """
    found = []
    for measurement in query:
        tests = _tests(listing, measurement.field)
        own = [_anachronism(listing, measurement, test, claimed_last, allowed) for test in tests]
        found += sorted(filter(None, own), key=_strongest_first)[:1]
    return sorted(found, key=_strongest_first)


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
