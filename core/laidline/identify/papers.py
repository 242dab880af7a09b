"""Which records belong together: as one sheet, one package or one paper."""

import re
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from laidline.analysis.retrieval import codes, connected, connected_pairs
from laidline.cache import derived
from laidline.domain.arrays import Positions
from laidline.domain.column_names import named
from laidline.domain.listing import Listing
from laidline.domain.text import stated

_LETTERED_ID = re.compile(r"(\d+)[a-z]{1,3}", re.IGNORECASE)

Tie = tuple[str, ...]
"""Fields that join two records if both have the same value in every one of them."""


class Bond(Enum):
    """What some records share."""

    SHEET = auto()
    PACKAGE = auto()
    """They were got together, so they share a date. A sample book holds several papers."""
    PAPER = auto()
    """They are twins: one product with one surface, from whatever year."""


def entered_fields(listing: Listing) -> list[str]:
    """Return the fields that people filled in. No other can say what belongs together."""
    collection = listing.collection
    return [name for name in collection.fields if name not in collection.computed]


def name_fields(fields: Sequence[str]) -> Tie:
    """Return those of the maker, the brand and the surface that are among these fields."""
    titles = (named(role, fields)[:1] for role in ("maker", "brand", "surface"))
    return tuple(name for title in titles for name in title)


def _product_ties(fields: Sequence[str]) -> list[Tie]:
    """A brand came in many surfaces, and one surface's letter was used by many makers."""
    name = name_fields(fields)
    ties: list[Tie] = [name] if len(name) == 3 else []
    ties += [tuple(dict.fromkeys([*name, title])) for title in named("product", fields)]
    return list(dict.fromkeys(ties))


def ties_of(listing: Listing, bond: Bond) -> list[Tie]:
    """Return the fields that show a bond: those that the user chose, or else by their names."""
    fields = entered_fields(listing)
    collection = listing.collection
    sheets: list[Tie] = [(title,) for title in named("sheet", fields)]
    if bond is Bond.SHEET:
        return sheets
    ties = [*sheets, *((title,) for title in named("package", fields))]
    if bond is Bond.PAPER:
        ties += _product_ties(fields)
        if collection.twins_by is not None and set(collection.twins_by) <= set(fields):
            ties = [collection.twins_by] if collection.twins_by else []
    if collection.level in fields:
        ties.append((collection.level,))
    return list(dict.fromkeys(ties))


def tied(listing: Listing, tie: Tie) -> Positions:
    """Return a number for each record, equal where a tie joins two. A blank joins nothing."""
    columns = []
    for name in tie:
        cells = [record.fields.get(name, "") for record in listing.records.values()]
        values = {cell: stated(cell) for cell in set(cells)}
        columns.append([values[cell] for cell in cells])
    return codes([row if all(row) else None for row in zip(*columns, strict=True)])


def _by_identical_images(listing: Listing) -> Positions:
    places = {id: place for place, id in enumerate(listing.records)}
    owners = np.array([places[sample.record] for sample in listing.samples], np.intp)
    first_uses = codes([sample.sha256 for sample in listing.samples])
    return connected_pairs(len(places), owners, owners[first_uses])


def by_lettered_ids(listing: Listing) -> Positions:
    """Return a number for each record. 17a and 17b are usually two leaves of one sample book."""
    matches = {id: _LETTERED_ID.fullmatch(id) for id in listing.records}
    return codes([match[1] if match else id for id, match in matches.items()])


@derived
def together(listing: Listing, bond: Bond, also: Sequence[Positions] = ()) -> Positions:
    """Return a number for each of `listing.records`, equal for those that share a bond.

    `also` holds further groupings to join them by, such as the twins that the images show. Each
    gives every record the place of another in its group, or its own.
    """
    groupings = [_by_identical_images(listing), *also]
    groupings += [tied(listing, tie) for tie in ties_of(listing, bond)]
    if bond is Bond.PACKAGE:
        groupings.append(by_lettered_ids(listing))
    return connected(groupings)
