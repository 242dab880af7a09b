"""The fields of a collection that describe the paper itself, as numbers down its records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from laidline.analysis import measurements as mathematics
from laidline.cache import derived
from laidline.domain import measurable, misfits
from laidline.domain.arrays import Floats, Mask
from laidline.domain.listing import Listing
from laidline.domain.measurements import Kind, Measurement, number_text, with_unit
from laidline.domain.records import Record


@dataclass(frozen=True, kw_only=True, eq=False)
class Property:
    """One field down a collection's records, in the order of `listing.records`."""

    field: str
    label: str
    kind: Kind
    values: Floats
    """(records, channels): a number, L*a*b*, or a place in `categories`. NaN if not recorded."""
    unit: str = ""
    tolerance: float = 1.0
    least_share: float = 0.0
    """The tolerance is never less than this share of the greater of two numbers."""
    categories: Sequence[str] = ()
    spellings: Sequence[str] = ()
    """Each of the `categories` as the catalogue first spells it."""
    is_of_marks: bool = False
    """Whether a blank means that the paper has none."""
    unit_of_length: str = ""
    """The unit of a field of lengths, even where it is not stated."""

    @property
    def recorded(self) -> Mask:
        """Which records have a value."""
        return np.asarray(np.isfinite(self.values[:, 0]))

    @property
    def has_mark(self) -> Mask:
        """Which records have a value other than "none", in a field of marks."""
        return np.asarray(self.values[:, 0] != self.categories.index(measurable.NO))

    def value_of(self, measurement: Measurement) -> Floats:
        """Return a query's measurement as one more row of `values`, of shape (1, channels)."""
        if self.kind == "colour":
            return _colours([measurement.text])
        if self.kind == "number":
            return np.array([[float(measurement.text)]])
        wanted = measurable.category(measurement.text)
        return np.array([[self.categories.index(wanted) if wanted in self.categories else -1.0]])

    def percentiles(self, rows: Floats) -> Floats:
        """Return the place of (n, channels) values among the records', from 0 to 1."""
        pairs = zip(rows.T, self.values.T, strict=True)
        return np.column_stack([mathematics.percentiles(own, among) for own, among in pairs])

    def tolerances_between(self, rows: Floats, columns: Floats) -> Floats:
        """Return the (rows, columns) differences in tolerances. Two categories differ by 2."""
        differences = mathematics.differences(rows, columns)
        if self.kind == "category":
            return np.asarray(np.sign(differences) * mathematics.PLAINLY)
        greater = np.maximum(np.abs(rows[:, :1]), np.abs(columns[:, 0]))
        return np.asarray(differences / np.maximum(self.tolerance, self.least_share * greater))

    def typical_tolerances(self, rows: Floats) -> Floats:
        """Return how far each row lies from a typical record. A missing value counts as that.

        A row that is itself missing gets the typical difference between two records.
        """
        spread = self._representatives
        if self.kind == "category" or not len(spread):
            return np.ones(len(rows))
        typical = np.median(self.tolerances_between(rows, spread), axis=1)
        between_two = np.median(self.tolerances_between(spread, spread))
        return np.where(np.isnan(typical), between_two, typical)

    @cached_property
    def _representatives(self) -> Floats:
        return mathematics.representatives(self.values)

    @cached_property
    def extent(self) -> str:
        """What the records have, such as `0.08 to 0.45 mm`. Nothing unless it is a number."""
        known = self.values[self.recorded]
        if self.kind != "number" or not len(known):
            return ""
        ends = dict.fromkeys(map(number_text, (known.min(), known.max())))
        return with_unit(" to ".join(ends), self.unit)

    def shown(self, position: int, cell: str) -> str:
        """Return a record's value with its unit, or nothing if it has none."""
        if not np.isfinite(self.values[position, 0]):
            return ""
        if self.kind == "number":
            return with_unit(number_text(self.values[position, 0]), self.unit)
        return cell or measurable.NONE


def _colours(cells: Sequence[str]) -> Floats:
    rgb = np.array([measurable.colour(cell) or (np.nan,) * 3 for cell in cells], np.float64)
    return mathematics.to_lab(rgb.reshape(-1, 3))


def _some_cells(listing: Listing, field: str) -> list[str]:
    return measurable.some_of(record.fields.get(field, "") for record in listing.records.values())


def _cells(listing: Listing, field: str) -> list[str]:
    return [record.fields.get(field, "") for record in listing.records.values()]


def seems_of_marks(listing: Listing, field: str) -> bool:
    """Return whether a field seems to be of marks, whatever the user has said."""
    return measurable.seems_of_marks(field, _cells(listing, field))


def eligible_fields(listing: Listing) -> list[str]:
    """Return the fields that could be evidence: never a date, nor one computed or hidden."""
    collection = listing.collection
    barred = {*collection.columns.of_the_date, collection.columns.approximate, *collection.computed}
    return [
        name
        for name in collection.fields
        if name not in barred and not listing.setting(name).hidden
    ]


def guessed_kind(listing: Listing, field: str) -> Kind | None:
    """Return the kind of property that a field seems to hold, whatever the user has said."""
    if field == listing.collection.level:
        return None
    return measurable.guessed(field, _some_cells(listing, field), listing.setting(field).unit)


def readable_kind(listing: Listing, field: str) -> Kind:
    """Return how a field's cells can be compared, were it taken as a property."""
    return measurable.kind_of(field, _some_cells(listing, field), listing.setting(field).unit)


@derived
def kinds(listing: Listing) -> dict[str, Kind]:
    """Return the kind of each field that describes the paper, by the settings or by a guess."""
    found = {}
    for name in eligible_fields(listing):
        is_measured = listing.setting(name).measured
        if is_measured is False:
            continue
        kind = readable_kind(listing, name) if is_measured else guessed_kind(listing, name)
        if kind:
            found[name] = kind
    return found


def measured_fields(listing: Listing) -> list[str]:
    """Return the fields that hold a measured number or colour."""
    return [name for name, kind in kinds(listing).items() if kind != "category"]


def _as_numbers(own: Property, listing: Listing) -> Property:
    """A filler, or a value in another unit, is as if it had not been recorded."""
    setting = listing.setting(own.field)
    stated_unit = setting.unit or measurable.name_and_unit(own.field)[1]
    numbers, unit = measurable.quantities(_cells(listing, own.field), stated_unit)
    odd = misfits.misfits(own.field, unit, np.array(numbers))
    values = np.where(odd.fillers | odd.strays, np.nan, numbers)[:, None]
    return replace(
        own,
        values=values,
        unit=unit,
        unit_of_length=odd.unit_of_length,
        tolerance=setting.tolerance or mathematics.usual_tolerance(values),
        least_share=0.0 if setting.tolerance else mathematics.LEAST_SHARE,
    )


def _as_colours(own: Property, listing: Listing) -> Property:
    spellings, codes = np.unique(_cells(listing, own.field), return_inverse=True)
    tolerance = listing.setting(own.field).tolerance or mathematics.COLOUR_TOLERANCE
    return replace(own, values=_colours(spellings.tolist())[codes], tolerance=tolerance)


def _as_categories(own: Property, listing: Listing) -> Property:
    cells = _cells(listing, own.field)
    is_of_marks = listing.setting(own.field).blank_is_none
    if is_of_marks is None:
        is_of_marks = measurable.seems_of_marks(own.field, cells)
    meanings = {cell: measurable.category(cell) for cell in dict.fromkeys(cells)}
    spellings = {measurable.NO: measurable.NONE} if is_of_marks else {}
    meanings[""] = measurable.NO if is_of_marks else ""
    for cell, meaning in meanings.items():
        if meaning:
            spellings.setdefault(meaning, meaning if meaning in measurable.YES_OR_NO else cell)
    places = {meaning: place for place, meaning in enumerate(spellings)}
    values = [places.get(meanings[cell], np.nan) for cell in cells]
    return replace(
        own,
        values=np.array(values, np.float64)[:, None],
        categories=list(spellings),
        spellings=list(spellings.values()),
        is_of_marks=is_of_marks,
    )


@derived
def property_of(listing: Listing, field: str) -> Property:
    """Return a field as numbers. One that is not among `kinds` is read as categories."""
    kind = kinds(listing).get(field, "category")
    label = listing.setting(field).label or measurable.name_and_unit(listing.label(field))[0]
    readers = {"number": _as_numbers, "colour": _as_colours, "category": _as_categories}
    return readers[kind](Property(field=field, label=label, kind=kind, values=np.empty(0)), listing)


@derived
def records_in_order(listing: Listing) -> list[Record]:
    """Return `listing.records` as a list, so that each can be had by its place."""
    return list(listing.records.values())


@derived
def record_positions(listing: Listing) -> dict[str, int]:
    """Return the place of each record in `listing.records`, by its id."""
    return {id: position for position, id in enumerate(listing.records)}
