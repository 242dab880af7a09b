"""Boxes for what was measured on a query. What is typed lives in the address, as `m.FIELD`."""

from collections.abc import Mapping

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.text import natural
from laidline.workflows.identify.offered_fields import OfferedFields, offered_fields
from laidline.workflows.measuring import properties
from laidline.workflows.measuring.properties import Property
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.identify import subjects

_MOST_BOXES = 60
_BOX_PX = 150
_LEAVE_OUT = "-"
_ALL = "all_fields"


def _parameter(field: str) -> str:
    return f"m.{field}"


def typed(listing: Listing) -> dict[str, str]:
    """Return what the address holds for this collection's fields, without drawing anything."""
    values = {field: url.get(_parameter(field)).strip() for field in properties.kinds(listing)}
    return {field: text for field, text in values.items() if text}


def _choice(own: Property, label: str, stored: str) -> None:
    value = url.get(_parameter(own.field))
    choices = [*sorted(own.spellings, key=natural), value, _LEAVE_OUT if stored else ""]
    choices = list(dict.fromkeys(filter(None, choices)))
    st.selectbox(
        label,
        choices,
        None,
        url.distinct(choices),
        placeholder=stored or "Not observed",
        **url.bound(_parameter(own.field), value or None),
    )


def _box(listing: Listing, field: str, stored: str) -> None:
    own = properties.property_of(listing, field)
    label = plain(f"{own.label} ({own.unit})" if own.unit else listing.label(field))
    parameter = _parameter(own.field)
    with st.container(width=_BOX_PX, gap="xxsmall"):
        if own.kind == "category":
            _choice(own, label, stored)
            return
        st.text_input(label, placeholder=stored or None, **url.bound(parameter, url.get(parameter)))
        st.caption("A colour, as \\#f0e9d6" if own.kind == "colour" else plain(own.extent))


def _what_they_are(listing: Listing, offered: OfferedFields, stored: Mapping[str, str]) -> str:
    if stored:
        return (
            "The grey values come from the print's record, and are used. "
            f'Type over one to try another, or "{_LEAVE_OUT}" to leave it out.'
        )
    sentences = ["Give whatever you know of the print."]
    if offered.telling and len(offered.every) > len(offered.first):
        sentences.append("Those that date these papers best come first.")
    if "number" in properties.kinds(listing).values():
        sentences.append("Under a box is the references' range.")
    return " ".join(sentences)


def _switches(offered: OfferedFields, unseen: int) -> None:
    """`unseen` counts the values of the print's record that have no box, and are used."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(offered.every) > len(offered.first):
            also = f" ({unseen} more of the record's are used)" if unseen else ""
            url.switch(f"Show all {len(offered.every[:_MOST_BOXES])} fields{also}", _ALL)
        if subjects.has_typed():
            st.button("Clear", "clear.measured", on_click=subjects.forget_typed, type="tertiary")


def boxes(listing: Listing, stored: Mapping[str, str]) -> dict[str, str]:
    """Draw boxes for the properties of the references, and return what is typed, by field.

    `stored` is what the query's own record says. It shows in every box that is left empty. A value
    that is to be left out comes back blank.
    """
    offered = offered_fields(listing)
    if not offered.every:
        return {}
    in_use = typed(listing)
    asked = offered.every[:_MOST_BOXES] if url.get(_ALL) else offered.first
    shown = [field for field in offered.every if field in asked or field in in_use]
    with st.container(horizontal=True, gap="xsmall"):
        for field in shown:
            _box(listing, field, stored.get(field, ""))
        with st.container(gap="xxsmall", key="beside-measurements"):
            _switches(offered, unseen=len(stored.keys() - {*shown}))
            st.caption(_what_they_are(listing, offered, stored))
    return {field: "" if text == _LEAVE_OUT else text for field, text in in_use.items()}
