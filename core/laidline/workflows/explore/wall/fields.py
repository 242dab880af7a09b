"""A panel's fields as columns of codes, on which a browser filters, colours and lays out.

A column runs down the items of all the panel's collections, so that a record passes a filter with
any of its images, as in `Panel.passing`. A collection in which a field is hidden gives blanks.
"""

from dataclasses import replace
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from laidline.domain.arrays import Positions
from laidline.domain.collection import Columns
from laidline.domain.column import TAGS
from laidline.domain.listing import Listing
from laidline.domain.record_dates import date_in, years_in
from laidline.domain.text import folded
from laidline.domain.years import Years
from laidline.workflows.measuring import properties
from laidline.workflows.measuring.panels import COLLECTION, Panel

COLOURS = 11
"""The wall has this many colours for the values of a field."""
_LEAST_COLOURED = 2 / 3
"""The wall opens on a field only if that many values cover this share of the papers."""

Span = list[float | None] | None
"""The least, the greatest and the middle value. None stands for an open end, or for no value."""


class _Part(NamedTuple):
    """A field in one collection. All but `codes` have one entry for each code."""

    codes: Positions
    labels: list[str]
    captions: list[str] | None = None
    spans: list[Span] | None = None


def _date_columns(listing: Listing) -> Columns:
    """Return the columns from which the wall reads dates. None of them is hidden."""
    columns = listing.shown_columns
    is_shown = columns.approximate in listing.visible_fields
    return columns if is_shown else replace(columns, approximate="")


def _span(years: Years | None) -> Span:
    if years is None:
        return None
    ends = [end for end in (years.first, years.last) if end]
    return [years.first, years.last, sum(ends) / len(ends)]


def _dates(listing: Listing, name: str) -> _Part:
    """A date may be spread over several columns, so each set of their cells has a code."""
    columns = _date_columns(listing)
    parts = filter(None, (*columns.of_the_date, columns.approximate))
    cells = np.column_stack([listing.column(part).codes for part in parts])
    _, rows, codes = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    column = listing.column(name)
    labels = [column.labels[code] for code in column.codes[rows]]
    records = [listing.items[row].record.fields for row in rows]
    spans = [_span(years_in(each, columns)) for each in records]
    captions = [date_in(each, columns) for each in records]
    return _Part(codes, labels, captions, spans if any(spans) else None)


def _part(listing: Listing, name: str) -> _Part:
    if name not in listing.visible_fields:
        label = listing.collection.name if name == COLLECTION else ""
        return _Part(np.zeros(len(listing.items), np.intp), [label])
    if name == listing.shown_columns.date:
        return _dates(listing, name)
    column = listing.column(name)
    used, rows, codes = np.unique(column.codes, return_index=True, return_inverse=True)
    labels = [column.labels[code] for code in used.tolist()]
    if column.numbers is None:
        return _Part(codes, labels)
    numbers = column.numbers[rows].tolist()
    return _Part(codes, labels, spans=[[each] * 3 if isfinite(each) else None for each in numbers])


def column(panel: Panel, name: str, rows: Positions) -> dict[str, Any]:
    """Return a field at these rows as plain data. Two codes may have one label."""
    parts = [_part(listing, name) for listing in panel.listings]
    offsets = np.cumsum([0, *(len(part.labels) for part in parts[:-1])])
    codes = np.concatenate([part.codes + at for part, at in zip(parts, offsets, strict=True)])
    first = panel.listings[0]
    owner = next((each for each in panel.listings if name in each.visible_fields), None)
    made = {
        "name": name,
        "label": owner.label(name) if owner else name,
        "unit": owner.setting(name).unit if owner else "",
        "filters": owner is first,
        "is_date": owner is not None and name == owner.shown_columns.date,
        "holds_tags": folded(name) == TAGS,
        "codes": codes[rows].tolist(),
        "labels": [label for part in parts for label in part.labels],
    }
    if any(part.captions for part in parts):
        made["captions"] = [each for part in parts for each in part.captions or part.labels]
    if any(part.spans for part in parts):
        made["spans"] = [each for part in parts for each in part.spans or [None] * len(part.labels)]
    return made


def names(panel: Panel) -> list[str]:
    """Return the fields to show or to filter by. Views filter even where records are whole."""
    return list(dict.fromkeys([*panel.fields, *panel.listings[0].visible_fields]))


def measured(listing: Listing) -> list[str]:
    """Return the measured numbers, with those that are most often recorded first."""
    numbers = [name for name, kind in properties.kinds(listing).items() if kind == "number"]
    return sorted(numbers, key=lambda name: -properties.property_of(listing, name).recorded.sum())


def opening_colour(panel: Panel) -> str | None:
    """Return the first field that has few enough values to colour by, or else the date."""
    if len(panel.listings) > 1:
        return COLLECTION
    listing = panel.listings[0]
    rows = [unit.row for unit in panel.units]
    for name in dict.fromkeys([*listing.headline, *panel.fields]):
        counts = np.sort(np.bincount(listing.column(name).codes[rows])[1:])[::-1]
        groups_papers = 1 < np.count_nonzero(counts) < counts.sum()
        is_covered = counts[:COLOURS].sum() >= _LEAST_COLOURED * len(rows)
        if groups_papers and is_covered and listing.spans(name) is None:
            return name
    date = listing.shown_columns.date
    return date if date in panel.fields else None
