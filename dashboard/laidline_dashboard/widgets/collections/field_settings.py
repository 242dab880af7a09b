"""Give each of a collection's fields a label, a unit and a tolerance, or hide it."""

import streamlit as st

from laidline.domain.fields import FieldSetting
from laidline.domain.listing import Listing
from laidline.domain.measurements import number_text
from laidline.domain.numbers import numbers
from laidline.workflows.collections.field_settings import set_field
from laidline.workflows.context import Context
from laidline.workflows.measuring import properties
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import done, explained
from laidline_dashboard.widgets.common.table import table

_USES = {
    "number": "Measurement",
    "colour": "Measured colour",
    "category": "Category; a blank says nothing",
}


def _use(listing: Listing, field: str) -> str:
    if listing.setting(field).hidden:
        return "Hidden"
    if field in listing.collection.columns.of_the_date:
        return "Date"
    kind = properties.kinds(listing).get(field, "")
    if kind and properties.property_of(listing, field).is_of_marks:
        return "Marks; a blank means none"
    return _USES.get(kind, "Shown only")


def _row(listing: Listing, field: str) -> list[str]:
    if field not in properties.measured_fields(listing):
        return [field, listing.label(field), _use(listing, field), listing.setting(field).unit, ""]
    own = properties.property_of(listing, field)
    tolerance = number_text(own.tolerance)
    if own.kind == "colour":
        tolerance += " ΔE"
    if listing.setting(field).tolerance is None:
        tolerance += " (automatic)"
    return [field, own.label, _use(listing, field), own.unit, tolerance]


def _form(ctx: Context, listing: Listing, field: str) -> None:
    setting = listing.setting(field)
    is_guessed = properties.guessed_kind(listing, field) is not None
    columns = listing.collection.columns
    is_barred = field in (*columns.of_the_date, columns.approximate, *listing.collection.computed)
    # The key changes with the stored setting, so the form never shows an older one.
    with st.form(f"field.{listing.collection.key}.{field}.{setting}", border=False):
        with st.container(horizontal=True):
            label = st.text_input(
                "Label", setting.label, placeholder=listing.label(field), width=220
            )
            unit = st.text_input("Unit", setting.unit, help="The unit of its cells.", width=110)
            tolerance = st.text_input(
                "Tolerance",
                number_text(setting.tolerance) if setting.tolerance else "",
                placeholder="Automatic",
                help="How far two readings of one paper may differ. For a colour, in ΔE.",
                width=130,
            )
        is_measured = st.checkbox(
            "It describes the paper: use it to search, to date and to test claims",
            not is_barred and (is_guessed if setting.measured is None else setting.measured),
            disabled=is_barred,
        )
        seems_of_marks = properties.seems_of_marks(listing, field)
        is_of_marks = seems_of_marks if setting.blank_is_none is None else setting.blank_is_none
        if not is_barred and properties.readable_kind(listing, field) == "category":
            is_of_marks = st.checkbox(
                "A blank means that the paper has none",
                is_of_marks,
                help="Right for marks that most papers lack, such as a backprint. Otherwise a "
                "blank means that nobody looked, and says nothing.",
            )
        is_hidden = st.checkbox("Hide it from pages, reports and packs", setting.hidden)
        if not st.form_submit_button("Save field"):
            return
    with explained():
        changed = FieldSetting(
            label=label,
            unit=unit,
            tolerance=numbers([tolerance.strip()])[0] if tolerance.strip() else None,
            hidden=is_hidden,
            measured=None if is_barred or is_measured == is_guessed else is_measured,
            blank_is_none=None if is_of_marks == seems_of_marks else is_of_marks,
        )
        set_field(ctx, listing.collection.name, field, changed)
        done(f'Saved the settings of "{field}".')


def show(ctx: Context, listing: Listing) -> None:
    """Show how every field is used, and a form that changes one of them."""
    used = [*properties.measured_fields(listing), *properties.kinds(listing)]
    fields = list(dict.fromkeys([*used, *listing.collection.fields]))
    if not fields:
        st.caption("Add a catalogue, and its columns can be labelled and used as measurements.")
        return
    overview, change = st.columns([1.15, 1], gap="medium")
    with overview:
        rows = [_row(listing, field) for field in fields]
        table(["Field", "Shown as", "Used as", "Unit", "Tolerance"], rows, "fields", max_rows=14)
    with change:
        _form(ctx, listing, url.select("Field to change", "field", fields, width=220))
