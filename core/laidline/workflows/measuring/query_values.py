"""Read what was measured on a query, typed or stored, in the terms of the references' fields."""

import math
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from laidline.analysis.measurements import PLAINLY
from laidline.cache import derived
from laidline.domain import measurable, misfits
from laidline.domain.listing import Listing
from laidline.domain.measurements import Measurement, number_text, with_unit
from laidline.domain.records import Record
from laidline.domain.text import first_few, stated, words
from laidline.errors import LaidlineError, NotFoundError
from laidline.workflows.measuring import properties
from laidline.workflows.measuring.properties import Property

_LARGEST = 1e30


def _bare(name: str) -> str:
    return words(measurable.name_and_unit(name)[0]).replace("color", "colour")


def field_named(listing: Listing, name: str, among: list[str]) -> str | None:
    """Return the one field that a name means: its title or its label, with or without a unit."""
    if name in among:
        return name
    by_title = [field for field in among if _bare(field) == _bare(name)]
    by_label = [field for field in among if _bare(listing.label(field)) == _bare(name)]
    found = by_title or by_label
    return found[0] if len(found) == 1 else None


def _property_named(listing: Listing, name: str) -> Property:
    known = list(properties.kinds(listing))
    field = field_named(listing, name, known)
    if field is None:
        # Any field of words may be named, such as a backprint with hundreds of kinds.
        field = field_named(listing, name, properties.eligible_fields(listing))
        if field and properties.readable_kind(listing, field) != "category":
            field = None
        if field and listing.setting(field).measured is False:
            field = None
    if field is None:
        offer = f"It has: {', '.join(known)}." if known else "Its catalogue has none."
        raise NotFoundError(f'"{listing.collection.name}" has no measurement "{name}". {offer}')
    return properties.property_of(listing, field)


def _standard_text(own: Property, typed: str) -> str:
    """Return a typed value in the form that `Measurement.text` has."""
    if own.kind == "number":
        value = measurable.quantities([typed], own.unit or own.unit_of_length)[0][0]
        if math.isnan(value) or abs(value) > _LARGEST:
            form = f"one number in {own.unit}" if own.unit else "one number"
            raise LaidlineError(f'{own.label}: "{typed}" is not clearly {form}. Write it as 0.25.')
        return number_text(value)
    if own.kind == "colour":
        rgb = measurable.colour(typed) or measurable.colour(f"#{typed}")
        if rgb is None:
            raise LaidlineError(f'{own.label}: "{typed}" is not a colour. Write it as #f0e9d6.')
        return f"#{bytes(rgb).hex()}"
    return typed


def _judged_number(own: Property, measurement: Measurement) -> Measurement:
    """Name a number outside those of all the references, and any unit in which it would fit."""
    known = own.values[own.recorded, 0]
    value = float(measurement.text)
    if known.min() <= value <= known.max():
        return measurement
    extent = with_unit(f"{number_text(known.min())} to {number_text(known.max())}", own.unit)
    warning = f"{_outside(measurement)}, which run from {extent}."
    unit = misfits.fitting_unit(value, own.unit_of_length, known)
    if unit:
        warning += f" It would fit if it were in {unit}: check its unit, such as {unit} for "
        warning += f"{own.unit_of_length}."
    in_doubt = bool(unit) or misfits.is_off_the_scale(value, known)
    return replace(measurement, warning=warning, unit_in_doubt=in_doubt)


def _outside(measurement: Measurement) -> str:
    return f"The {measurement.label}, {measurement.shown}, lies outside all the references"


def _judged(own: Property, measurement: Measurement) -> Measurement:
    """Return a measurement with a warning if no reference is like it."""
    value = own.value_of(measurement)
    known = own.values[own.recorded]
    if not len(known):
        return replace(measurement, warning=f"No reference records {own.label}.")
    if own.kind == "number":
        return _judged_number(own, measurement)
    if own.kind == "colour" and own.tolerances_between(value, known).min() > PLAINLY:
        return replace(measurement, warning=f"{_outside(measurement)}.")
    if own.kind == "category" and value not in known:
        close = get_close_matches(measurement.text, own.spellings, 3, 0.5) or own.spellings
        offer = f"They include {first_few(close)}."
        warning = f'No reference has {own.label} "{measurement.text}". {offer}'
        return replace(measurement, warning=warning)
    return measurement


def _says_nothing(own: Property, typed: str) -> bool:
    """Say whether a typed value is a blank, or one of the ways to write "not recorded"."""
    if own.kind == "number" and not math.isnan(value := measurable.quantities([typed])[0][0]):
        return misfits.is_filler(value, own.unit_of_length, own.values[own.recorded, 0])
    return not stated(typed)


def read_query(references: Listing, typed: Mapping[str, str]) -> tuple[Measurement, ...]:
    """Return a query's measurements from its values by field. A blank or a filler is none.

    Where two names mean one field, the later wins.
    """
    found: dict[str, Measurement] = {}
    for name, text in typed.items():
        own = _property_named(references, name)
        found.pop(own.field, None)
        if not _says_nothing(own, text.strip()):
            standard = _standard_text(own, text.strip())
            measurement = Measurement(
                field=own.field, label=own.label, kind=own.kind, text=standard, unit=own.unit
            )
            found[own.field] = _judged(own, measurement)
    return tuple(found.values())


def unrecorded_notes(references: Listing, typed: Mapping[str, str]) -> list[str]:
    """Return a sentence for each value that was typed, and only says "not recorded"."""
    properties_typed = [(_property_named(references, name), text) for name, text in typed.items()]
    return [
        f'The {own.label}, "{text}", is taken to mean "not recorded", and is untested.'
        for own, text in properties_typed
        if text.strip() and _says_nothing(own, text.strip())
    ]


def _stored_text(theirs: Property, home: Listing, record: Record, field: str) -> str:
    """Return a record's cell as `read_query` takes it, or nothing if it cannot be compared."""
    cell = record.fields.get(field, "")
    if theirs.kind == "category":
        return cell if measurable.category(cell) else ""
    if theirs.kind == "colour":
        return cell if measurable.colour(cell) else ""
    own = properties.property_of(home, field)
    if own.kind == "number":  # its whole column shows what a comma means
        value = own.values[properties.record_positions(home)[record.id], 0]
        value = measurable.converted(value, own.unit, theirs.unit or theirs.unit_of_length)
    else:
        value = measurable.quantities([cell], theirs.unit or theirs.unit_of_length)[0][0]
    return number_text(value) if np.isfinite(value) and abs(value) <= _LARGEST else ""


@derived
def field_for(references: Listing, field: str, home: Listing) -> str | None:
    """Return the field of the collection `home` that means one of the references' fields."""
    usable = properties.eligible_fields(home)
    usable = [name for name in usable if home.setting(name).measured is not False]
    return field_named(home, field, usable) or field_named(home, references.label(field), usable)


def stored_values(references: Listing, home: Listing, record: Record) -> dict[str, str]:
    """Return what a record of the collection `home` says of its paper, by the references' fields.

    Its date and its maker are claims, and so never among them.
    """
    values = {}
    for field in properties.kinds(references):
        own_field = field_for(references, field, home)
        if own_field and record.fields.get(own_field):
            theirs = properties.property_of(references, field)
            values[field] = _stored_text(theirs, home, record, own_field)
    return {field: text for field, text in values.items() if text}
