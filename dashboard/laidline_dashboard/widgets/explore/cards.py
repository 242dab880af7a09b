"""A panel's units as cards, and the addresses that they lead to."""

from dataclasses import replace
from typing import Any

from laidline.domain.listing import Item
from laidline.domain.records import Sample
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import grid


def unit_card(
    panel: Panel, at: int, fields: int = 1, *, sample: Sample | None = None, **changes: Any
) -> grid.Card:
    """Return a unit's card, with so many lines of fields, and by default its first image."""
    unit = panel.units[at]
    item = Item(unit.record, sample) if sample else unit.item
    keys = [each.key for each in unit.samples]
    return replace(grid.card(unit.listing, item, fields, title=unit.label, keys=keys), **changes)


def destination(panel: Panel, a: int, b: int) -> tuple[str, dict[str, str]]:
    """Return the page, and its parameters, that shows two units side by side.

    Where they are one, or one has no image, it is the first one's own page.
    """
    first = panel.units[a]
    second = panel.units[b]
    if a == b or not (first.samples and second.samples):
        where = {"s": str(first.samples[0].key)} if first.samples else {"r": first.record.id}
        return "sample", {"c": first.listing.collection.name, **where}
    parameters = {"a": str(first.samples[0].key), "b": str(second.samples[0].key)}
    if not panel.by_record:
        parameters["views"] = "1"
    return "pair", parameters


def pair_address(panel: Panel, a: int, b: int) -> str:
    """Return the address of the `destination` of two units."""
    page, parameters = destination(panel, a, b)
    return pages.address(page, **parameters)
