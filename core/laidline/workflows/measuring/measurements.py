"""Compare papers by what was measured on them.

"By record" means one entry for each of `listing.records`, in that order, with or without an image.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis import measurements as mathematics
from laidline.analysis import neighbours
from laidline.cache import derived
from laidline.domain.arrays import Floats, Mask, Positions
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.measurements import Agreement, Measurement, Outcome
from laidline.domain.records import Record
from laidline.workflows.measuring.glyphs import glyph, query_glyph
from laidline.workflows.measuring.properties import (
    Property,
    measured_fields,
    property_of,
    record_positions,
    records_in_order,
)
from laidline.workflows.measuring.query_values import read_query, stored_values, unrecorded_notes

__all__ = [
    "MeasuredRecords",
    "agreements",
    "allowed_records",
    "by_record",
    "closest",
    "distances",
    "glyph",
    "measured",
    "query_glyph",
    "read_query",
    "stored_values",
    "unrecorded_notes",
]

_ROUNDING = 1e-9
"""0.27 less 0.25 is a little more than 0.02 in binary, and must still be within 0.02."""


@dataclass(frozen=True, eq=False)
class MeasuredRecords:
    """A collection's records under all its measured numbers and colours."""

    properties: Sequence[Property]
    has_any: Mask
    """By record, whether anything was measured."""

    @property
    def names(self) -> list[str]:
        """The measured fields."""
        return [each.field for each in self.properties]

    def between(self, rows: Positions, columns: Positions) -> Floats:
        """Return the symmetric distances between records, and NaN for one that has no value."""
        if not self.properties:
            return np.full((len(rows), len(columns)), np.nan)
        parts = []
        for own in self.properties:
            known = own.tolerances_between(own.values[rows], own.values[columns])
            from_row = own.typical_tolerances(own.values[rows])[:, None]
            from_column = own.typical_tolerances(own.values[columns])
            typical = np.where(own.recorded[rows, None], from_row, from_column)
            parts.append(np.where(np.isnan(known), typical, known))
        found = np.where(rows[:, None] == columns, 0.0, mathematics.combined(parts))
        return np.where(self.has_any[rows, None] & self.has_any[columns], found, np.nan)


def measured(listing: Listing) -> MeasuredRecords:
    """Return a collection's records, ready to be compared by their measurements."""
    properties = [property_of(listing, field) for field in measured_fields(listing)]
    has_any = np.zeros(len(listing.records), bool)
    for each in properties:
        has_any |= each.recorded
    return MeasuredRecords(properties, has_any)


@derived
def records_of_items(listing: Listing) -> Positions:
    """Return, for each of `listing.items`, the place of its record."""
    positions = record_positions(listing)
    return np.array([positions[item.record.id] for item in listing.items], np.intp)


@derived
def pictured_records(listing: Listing) -> Positions:
    """Return the places of the records that have an image, as `listing.pictured_ids` lists them."""
    return np.unique(records_of_items(listing)[: len(listing.samples)])


def by_record(listing: Listing, to_pictured: Floats) -> Floats:
    """Spread the last axis from the records with an image to all records, with NaN for the rest."""
    spread = np.full((*to_pictured.shape[:-1], len(listing.records)), np.nan)
    spread[..., pictured_records(listing)] = to_pictured
    return spread


def allowed_records(listing: Listing, filters: Filters | None) -> Mask:
    """Return, by record, whether it passes the filters with any of its images."""
    allowed = np.zeros(len(listing.records), bool)
    allowed[records_of_items(listing)[listing.passing(filters or Filters())]] = True
    return allowed


def _to_query(listing: Listing, query: Sequence[Measurement]) -> Floats:
    parts = []
    for measurement in query:
        own = property_of(listing, measurement.field)
        value = own.value_of(measurement)
        known = own.tolerances_between(value, own.values)[0]
        parts.append(np.where(own.recorded, known, own.typical_tolerances(value)))
    return mathematics.combined(parts)


def distances(
    listing: Listing,
    query: Sequence[Measurement],
    texture: Floats | None = None,
    allowed: Mask | None = None,
) -> Floats:
    """Return the number by which records are ordered and shown, by record. NaN leaves one out.

    With `texture`, by record, it is that distance, lengthened as far as the measurements differ.
    A value or an image that a record lacks counts as a typical one.
    """
    if texture is not None and not query:
        found = texture
    elif texture is not None and np.isfinite(texture).any():
        filled = np.full(len(texture), np.nanmedian(texture))
        filled[pictured_records(listing)] = texture[pictured_records(listing)]
        found = mathematics.joined(filled, _to_query(listing, query))
    elif query:
        found = _to_query(listing, query)
    else:
        found = np.full(len(listing.records), np.nan)
    return found if allowed is None else np.where(allowed, found, np.nan)


def closest(listing: Listing, record: Record, count: int) -> list[tuple[Record, float]]:
    """Return the other records that a search by this one's measurements lists first."""
    found = distances(listing, read_query(listing, stored_values(listing, listing, record)))
    found[record_positions(listing)[record.id]] = np.nan
    records = records_in_order(listing)
    return [(records[at], float(found[at])) for at in neighbours.nearest(found, count)]


def _outcome(tolerances: float) -> Outcome:
    if np.isnan(tolerances):
        return "not recorded"
    if tolerances <= 1 + _ROUNDING:
        return "agrees"
    return "differs" if tolerances <= mathematics.PLAINLY + _ROUNDING else "plainly differs"


def agreements(
    listing: Listing, query: Sequence[Measurement], record: Record
) -> tuple[Agreement, ...]:
    """Return how each of the query's measurements compares with one reference's."""
    position = record_positions(listing)[record.id]
    found = []
    for measurement in query:
        own = property_of(listing, measurement.field)
        tolerances = own.tolerances_between(own.value_of(measurement), own.values[[position]])
        agreement = Agreement(
            field=own.field,
            label=own.label,
            query=measurement.shown,
            reference=own.shown(position, record.fields.get(own.field, "")),
            outcome=_outcome(tolerances.item()),
        )
        found.append(agreement)
    return tuple(found)
