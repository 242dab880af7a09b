"""The paper that is open on the wall, and its closest, as plain data for the browser."""

from collections.abc import Sequence
from typing import Any

from laidline.domain.finding import distance_text
from laidline.domain.listing import Item, Listing
from laidline.errors import LaidlineError
from laidline.figures.glyph import glyph_svg
from laidline.workflows.explore.wall import closest
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard import remedies
from laidline_dashboard.widgets.common import grid, url
from laidline_dashboard.widgets.explore.scope import Scope


def _name(item: Item) -> str:
    """Return what the address and the browser know a paper by."""
    return f"s{item.sample.key}" if item.sample else f"r{item.record.id}"


def _unit_named(panel: Panel, name: str) -> int | None:
    if name.startswith("s") and url.is_number(name[1:]):
        return panel.unit_of(int(name[1:]))
    return next((at for at, unit in enumerate(panel.units) if f"r{unit.record.id}" == name), None)


def card(listing: Listing, item: Item, *, labelled: bool = True) -> dict[str, Any]:
    """Return a paper's picture, or else its glyph, and the link to its page or its file."""
    shown = grid.card(listing, item)
    svg = glyph_svg(shown.glyph, labelled=labelled) if shown.glyph else ""
    return {
        "name": _name(item),
        "title": item.record.id,
        "picture": shown.image or (svg and grid.inline(svg.encode(), "svg+xml")),
        "href": shown.href,
        "is_print": listing.collection.of_prints,
    }


def cards(panel: Panel, found: Sequence[closest.Close]) -> list[dict[str, Any]]:
    """Return the closest papers, each with its distance."""
    listed = []
    for each in found:
        unit = panel.units[each.unit]
        shown = card(unit.listing, Item(unit.record, each.sample), labelled=False)
        listed.append(shown | {"distance": distance_text(each.distance)})
    return listed


def opened(chosen: Scope, panel: Panel) -> dict[str, Any] | None:
    """Return the paper that the address opens, if it is on this map."""
    name = url.get("open")
    at = _unit_named(panel, name) if name else None
    if at is None:
        return None
    paper = card(panel.units[at].listing, panel.units[at].item) | {"name": name, "closest": []}
    try:
        return paper | {
            "closest": cards(panel, closest.of_unit(chosen.ctx, panel, at, chosen.filters))
        }
    except LaidlineError as error:
        return paper | {"fault": remedies.message(error)}
