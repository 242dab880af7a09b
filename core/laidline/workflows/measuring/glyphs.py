"""A paper's measurements as percentiles of a collection, for a small picture of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.cache import derived
from laidline.domain import measurable
from laidline.domain.arrays import Floats
from laidline.domain.listing import Listing
from laidline.domain.measurements import Glyph, Measurement, Spoke
from laidline.domain.records import Record
from laidline.workflows.measuring.properties import Property, kinds, property_of, record_positions

MOST_SPOKES = 8


@dataclass(frozen=True)
class _Design:
    """What all the glyphs of one collection show."""

    spokes: list[Property]
    percentiles: list[Floats]
    """For each spoke, the place of every record from 0 to 1."""
    colour_field: str


@derived
def _design(listing: Listing) -> _Design:
    numbers = [name for name, kind in kinds(listing).items() if kind == "number"]
    colours = [name for name, kind in kinds(listing).items() if kind == "colour"]
    spokes = [property_of(listing, name) for name in numbers[:MOST_SPOKES]]
    percentiles = [each.percentiles(each.values)[:, 0] for each in spokes]
    return _Design(spokes, percentiles, next(iter(colours), ""))


def _hex(colour_cell: str) -> str:
    rgb = measurable.colour(colour_cell)
    return f"#{bytes(rgb).hex()}" if rgb else ""


def _glyph(design: _Design, places: Sequence[float], colour_cell: str) -> Glyph | None:
    colour = _hex(colour_cell)
    if not colour and np.isnan(places).all():
        return None
    spokes = [
        Spoke(own.label, None if np.isnan(place) else round(100 * float(place), 1))
        for own, place in zip(design.spokes, places, strict=True)
    ]
    return Glyph(tuple(spokes), colour)


def of_records(listing: Listing, records: Sequence[Record]) -> tuple[list[str], Floats, list[str]]:
    """Return many glyphs at once: the petals' labels, (records, petals) places, and the colours."""
    design = _design(listing)
    positions = record_positions(listing)
    places = np.reshape(design.percentiles, (len(design.spokes), len(positions))).T
    return (
        [spoke.label for spoke in design.spokes],
        places[[positions[record.id] for record in records]],
        [_hex(record.fields.get(design.colour_field, "")) for record in records],
    )


def glyph(listing: Listing, record: Record) -> Glyph | None:
    """Return the glyph of one of the collection's records, or None if nothing was measured."""
    design = _design(listing)
    position = record_positions(listing)[record.id]
    places = [percentiles[position] for percentiles in design.percentiles]
    return _glyph(design, places, record.fields.get(design.colour_field, ""))


def query_glyph(listing: Listing, query: Sequence[Measurement]) -> Glyph | None:
    """Return the glyph of a query among the collection, or None if it would show nothing."""
    design = _design(listing)
    by_field = {each.field: each for each in query}
    places = [
        own.percentiles(own.value_of(by_field[own.field])).item()
        if own.field in by_field
        else np.nan
        for own in design.spokes
    ]
    colour = by_field.get(design.colour_field)
    return _glyph(design, places, colour.text if colour else "")
