"""Boxes for what was measured on a query. What is typed lives in the address, as `m.FIELD`."""

from collections.abc import Mapping

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.text import natural
from laidline.workflows.measuring import properties
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.identify import subjects

BOXES_IN_A_ROW = 9
_MOST_BOXES = 60
_LETTER_PX = 7.5
_NARROWEST_PX = 84
_WIDEST_PX = 200
_HINT_PX = 380
_LEAVE_OUT = "-"


def _parameter(field: str) -> str:
    return f"m.{field}"


def typed(listing: Listing) -> dict[str, str]:
    """Return what the address holds for this collection's fields, without drawing anything."""
    values = {field: url.get(_parameter(field)).strip() for field in properties.kinds(listing)}
    return {field: text for field, text in values.items() if text}


def _box(listing: Listing, field: str, stored: str) -> None:
    own = properties.property_of(listing, field)
    label = f"{own.label} ({own.unit})" if own.unit else own.label
    width = int(min(max(_LETTER_PX * len(label), _NARROWEST_PX), _WIDEST_PX))
    value = url.get(_parameter(field))
    if own.kind != "category":
        hint = stored or ("#rrggbb" if own.kind == "colour" else None)
        st.text_input(
            plain(label), placeholder=hint, width=width, **url.bound(_parameter(field), value)
        )
        return
    choices = [*sorted(own.spellings, key=natural), value, _LEAVE_OUT if stored else ""]
    choices = list(dict.fromkeys(filter(None, choices)))
    st.selectbox(
        plain(label),
        choices,
        None,
        url.distinct(choices),
        placeholder=stored or "Not observed",
        width=_WIDEST_PX,
        **url.bound(_parameter(field), value or None),
    )


def boxes(listing: Listing, stored: Mapping[str, str]) -> dict[str, str]:
    """Draw a box for each property of the references, and return what is typed, by field.

    `stored` is what the query's own record says. It shows in every box that is left empty. A value
    that is to be left out comes back blank.
    """
    in_use = typed(listing)
    in_row = properties.measured_fields(listing)[:BOXES_IN_A_ROW]
    others = [field for field in properties.kinds(listing) if field not in in_row]
    others = [field for at, field in enumerate(others) if at < _MOST_BOXES or field in in_use]
    if not in_row and not others:
        return {}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        for field in in_row:
            _box(listing, field, stored.get(field, ""))
        if others:
            count = sum(field in in_use or field in stored for field in others)
            label = f"Observed ({count})" if count else "Observed"
            with (
                st.popover(label, key="observed"),
                st.container(horizontal=True, width=2 * _WIDEST_PX + 20),
            ):
                for field in others:
                    _box(listing, field, stored.get(field, ""))
        if subjects.has_typed():
            st.button("Clear", "clear.measured", on_click=subjects.forget_typed, type="tertiary")
        if stored:
            st.caption(
                "The grey values come from the print's record, and are used. "
                f'Type over one to try another, or "{_LEAVE_OUT}" to leave it out.',
                width=_HINT_PX,
            )
    return {field: "" if text == _LEAVE_OUT else text for field, text in in_use.items()}
