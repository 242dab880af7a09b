"""Text search and filters on any field, with counts. All of it lives in the address."""

import math
from dataclasses import replace

import numpy as np
import streamlit as st

from laidline.domain.arrays import Floats
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.text import natural
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import plain

LISTED_VALUES = 1000
_DATE_HELP = "Keeps every date that could fall in this range. Undated papers drop out."


def _range(name: str) -> tuple[float, float] | None:
    """Return the range that the address gives a field, if it gives a proper one."""
    try:
        low, high = map(float, st.query_params.get_all(f"f.range.{name}"))
    except ValueError:
        return None
    is_proper = low <= high and math.isfinite(low) and math.isfinite(high)
    return (low, high) if is_proper else None


def current(listing: Listing) -> Filters:
    """Return the filters in the address. One on a hidden field has no effect."""
    values = {}
    ranges = {}
    for name in listing.visible_fields:
        if url.get(f"f.is.{name}"):
            values[name] = st.query_params.get_all(f"f.is.{name}")
        span = _range(name)
        if span:
            ranges[name] = span
    return Filters(url.get("q"), values, ranges)


def _shown_fields(listing: Listing, filters: Filters) -> list[str]:
    """Return the fields to draw. Those in use always show, so that no filter acts unseen."""
    visible = listing.visible_fields
    asked = [name for name in st.query_params.get_all("f") if name in visible]
    in_use = [name for name in visible if name in filters.values or name in filters.ranges]
    return list(dict.fromkeys([*(asked or listing.headline), *in_use]))


def _title(listing: Listing, name: str) -> str:
    """Return a field's label with its unit, as Markdown."""
    label = listing.label(name)
    unit = listing.setting(name).unit
    return plain(f"{label} ({unit})" if unit and f"({unit})" not in label else label)


def _choice_of_values(listing: Listing, filters: Filters, name: str, label: str) -> None:
    """Draw a field's values, each with the count that it has under the other filters."""
    other_values = {field: values for field, values in filters.values.items() if field != name}
    counts = listing.column(name).counts(listing.passing(replace(filters, values=other_values)))
    common = [value for value, count in counts.most_common(LISTED_VALUES) if count]
    options = {*common, *filters.values.get(name, ())}
    url.several(
        label,
        f"f.is.{name}",
        sorted(options, key=lambda value: (-counts[value], natural(value))),
        format_func=lambda value: f"{value} ({counts[value]:,})",
        placeholder="Any",
        wrap=True,
    )


def _slider_scale(known: Floats) -> tuple[float, float, float]:
    """Return a round start, end and step for a slider that covers these sorted values."""
    extent = float(known[-1] - known[0])
    is_whole = (known == known.round()).all()
    step = 1.0 if is_whole else 10.0 ** (math.floor(math.log10(extent or 1)) - 2)
    start = round(math.floor(known[0] / step) * step, 9)
    end = round(math.ceil(known[-1] / step) * step, 9)
    return start, max(end, start + step), step


def _slider(listing: Listing, filters: Filters, name: str) -> bool:
    """Draw a slider if the field is a date or has several numbers, and return whether it does."""
    spans = listing.spans(name)
    known = np.empty(0) if spans is None else np.unique(spans[np.isfinite(spans)])
    if len(known) <= 2 and name not in filters.ranges:
        return False
    start, end, step = _slider_scale(known if len(known) > 1 else np.array(filters.ranges[name]))
    parameter = f"f.range.{name}"

    def forget_the_whole_range() -> None:
        if _range(name) == (start, end):
            url.put(parameter, None)

    value = tuple(min(max(each, start), end) for each in filters.ranges.get(name, (start, end)))
    st.slider(
        _title(listing, name),
        start,
        end,
        step=step,
        format="%g",
        help=_DATE_HELP if name == listing.collection.columns.date else None,
        **url.bound(parameter, value, forget_the_whole_range),
    )
    return True


def _field_filter(listing: Listing, filters: Filters, name: str) -> None:
    title = _title(listing, name)
    if not _slider(listing, filters, name):
        _choice_of_values(listing, filters, name, title)
    elif name in filters.values or name != listing.collection.columns.date:
        _choice_of_values(listing, filters, name, f"{title} is exactly")


def _forget(names: list[str]) -> None:
    for name in names:
        url.put(f"f.is.{name}", None)
        url.put(f"f.range.{name}", None)


def panel(listing: Listing) -> Filters:
    """Draw the text search and the chosen fields' filters, and return what they say."""
    filters = current(listing)
    shown = _shown_fields(listing, filters)
    visible = listing.visible_fields
    st.text_input(
        "Find text",
        placeholder="An id, a maker, any word",
        icon=":material/search:",
        **url.bound("q", filters.text),
    )
    for name in shown:
        _field_filter(listing, filters, name)

    def forget_those_removed() -> None:
        _forget([name for name in shown if name not in st.query_params.get_all("f")])

    if visible:
        st.multiselect(
            "Filter by",
            visible,
            format_func=url.distinct(visible, listing.label),
            select_all=False,
            wrap=True,
            **url.bound("f", shown, forget_those_removed),
        )
    if filters != Filters() and st.button("Clear filters", icon=":material/filter_alt_off:"):
        _forget(listing.fields)
        url.put("q", None)
        st.rerun()
    return filters


def popover(listing: Listing) -> Filters:
    """Draw the same behind a button that counts the filters in use, and return what they say."""
    filters = current(listing)
    count = len(filters.values) + len(filters.ranges)
    if filters.text:
        count += 1
    label = f"Filters ({count})" if count else "Filters"
    with st.popover(label, icon=":material/filter_alt:", key="filters"):
        return panel(listing)
