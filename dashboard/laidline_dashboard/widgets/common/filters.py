"""Text search and filters on any field, with counts. All of it lives in the address."""

import math
from dataclasses import replace

import numpy as np
import streamlit as st

from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.text import natural
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import plain

LISTED_VALUES = 1000


def _range(name: str) -> tuple[float, float] | None:
    try:
        low, high = map(float, st.query_params.get_all(f"f.range.{name}"))
    except ValueError:
        return None
    return (low, high) if low <= high else None


def _fields(listing: Listing) -> list[str]:
    """Those that are in use always show, so that no filter acts unseen."""
    in_use = [n for n in listing.fields if url.get(f"f.is.{n}") or _range(n)]
    asked = [name for name in st.query_params.get_all("f") if name in listing.fields]
    return list(dict.fromkeys([*(asked or listing.headline), *in_use]))


def current(listing: Listing) -> Filters:
    values = {
        n: st.query_params.get_all(f"f.is.{n}") for n in listing.fields if url.get(f"f.is.{n}")
    }
    ranges = {n: span for n in listing.fields if (span := _range(n))}
    return Filters(url.get("q"), values, ranges)


def _values(listing: Listing, filters: Filters, name: str, label: str) -> None:
    others = replace(filters, values={k: v for k, v in filters.values.items() if k != name})
    counts = listing.column(name).counts(listing.passing(others))
    common = [value for value, count in counts.most_common(LISTED_VALUES) if count]
    options = sorted(
        {*common, *filters.values.get(name, ())}, key=lambda v: (-counts[v], natural(v))
    )
    url.several(
        label,
        f"f.is.{name}",
        options,
        format_func=lambda v: f"{v} ({counts[v]:,})",
        placeholder="Any",
    )


def _slider(listing: Listing, filters: Filters, name: str) -> bool:
    spans = listing.spans(name)
    known = np.unique(spans[np.isfinite(spans)]) if spans is not None else np.empty(0)
    if len(known) <= 2 and name not in filters.ranges:
        return False
    least, most = (float(known[0]), float(known[-1])) if len(known) > 1 else filters.ranges[name]
    whole = bool((known == known.round()).all())
    step = 1.0 if whole else 10.0 ** (math.floor(math.log10(most - least or 1)) - 2)
    least, most = (
        round(math.floor(least / step) * step, 9),
        round(math.ceil(most / step) * step + step * (least == most), 9),
    )
    parameter = f"f.range.{name}"

    def forget_the_whole_range() -> None:
        if _range(name) == (least, most):
            url.put(parameter, None)

    value = tuple(min(max(end, least), most) for end in filters.ranges.get(name, (least, most)))
    is_date = name == listing.collection.columns.date
    st.slider(
        plain(name),
        least,
        most,
        step=step,
        format="%g",
        help="Keeps every date that could fall in this range. Undated papers drop out."
        if is_date
        else None,
        **url.bound(parameter, value, forget_the_whole_range),
    )
    return True


def _forget(names: list[str]) -> None:
    for key in list(st.query_params):
        if any(key in (f"f.is.{name}", f"f.range.{name}") for name in names):
            del st.query_params[key]


def panel(listing: Listing) -> Filters:
    filters, shown = current(listing), _fields(listing)
    st.text_input(
        "Find text",
        placeholder="An id, a maker, any word",
        icon=":material/search:",
        **url.bound("q", filters.text),
    )
    for name in shown:
        ranged = _slider(listing, filters, name)
        if not ranged or name in filters.values or name != listing.collection.columns.date:
            _values(listing, filters, name, plain(name) + " is exactly" * ranged)
    if listing.fields:

        def forget_hidden() -> None:
            _forget([name for name in shown if name not in st.query_params.get_all("f")])

        st.multiselect(
            "Filter by",
            listing.fields,
            select_all=False,
            wrap=True,
            **url.bound("f", shown, forget_hidden),
        )
    if filters != Filters() and st.button("Clear filters", icon=":material/filter_alt_off:"):
        _forget(listing.fields)
        url.put("q", None)
        st.rerun()
    return filters


def popover(listing: Listing) -> Filters:
    filters = current(listing)
    count = bool(filters.text) + len(filters.values) + len(filters.ranges)
    with st.popover(
        f"Filters ({count})" if count else "Filters", icon=":material/filter_alt:", key="filters"
    ):
        return panel(listing)
