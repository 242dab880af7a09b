"""The closest papers of one on the wall, and where a paper from elsewhere lands among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis import neighbours
from laidline.domain.capture import Capture
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.records import Record, Sample
from laidline.errors import LaidlineError
from laidline.methods.base import Distances
from laidline.workflows.context import Context
from laidline.workflows.explore import compare
from laidline.workflows.explore.maps import Map
from laidline.workflows.measuring import captures, measurements, panels
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.measuring.properties import record_positions
from laidline.workflows.measuring.rulers import TextureRuler

COUNT = 8


@dataclass(frozen=True)
class Close:
    """One of the closest papers, by the image that a search shows it with."""

    unit: int
    sample: Sample | None
    distance: float


@dataclass(frozen=True)
class Landing:
    """Where a paper that is not on the map belongs, and its closest papers."""

    place: Distances
    closest: Sequence[Close]


def _by_texture(
    ctx: Context, panel: Panel, sheet: Sequence[Capture], filters: Filters
) -> list[Close]:
    """Each record is listed once, as a search lists it, even where its images stand apart."""
    names = [listing.collection.name for listing in panel.listings]
    found = compare.standings(panels.panel(ctx, names, panel.method, True), sheet, filters)
    samples = {found.sample_of(at): float(found.distances[at]) for at in found.top(COUNT)}
    units = ((panel.unit_of(sample.key), sample) for sample in samples)
    return [Close(unit, sample, samples[sample]) for unit, sample in units if unit is not None]


def _nearest(panel: Panel, distances: Distances, filters: Filters) -> list[Close]:
    allowed = np.where(panel.passing(filters), distances, np.nan)
    return [
        Close(at, panel.units[at].item.sample, float(allowed[at]))
        for at in neighbours.nearest(allowed, COUNT)
    ]


def of_unit(ctx: Context, panel: Panel, unit: int, filters: Filters) -> list[Close]:
    """Return a unit's closest papers among those that pass, as its own page lists them."""
    if isinstance(panel.ruler, TextureRuler):
        home, record, *_ = panel.units[unit]
        sheet = captures.sheet_of(ctx, panel.listings[0], home, record.id)
        return _by_texture(ctx, panel, sheet, filters)
    distances = panel.to_other_records(np.array([unit]), np.arange(len(panel)))[0]
    return _nearest(panel, distances, filters)


def of_sheet(
    ctx: Context, panel: Panel, made: Map, sheet: Sequence[Capture], filters: Filters
) -> Landing:
    """Return where the captures of one sheet land. The filters narrow only its closest papers."""
    place = made.place(compare.standings(panel, sheet).distances)
    return Landing(place, _by_texture(ctx, panel, sheet, filters))


def of_measured(
    panel: Panel, made: Map, home: Listing, record: Record, filters: Filters
) -> Landing:
    """Return where a record of another collection lands on a map of measurements."""
    listing = panel.listings[0]
    query = measurements.read_query(listing, measurements.stored_values(listing, home, record))
    if not query:
        raise LaidlineError(
            f'{record.id} has none of the measurements of "{listing.collection.name}". '
            "Enter some in the print's file."
        )
    positions = record_positions(listing)
    records = [positions[unit.record.id] for unit in panel.units]
    distances = measurements.distances(listing, query)[records]
    return Landing(made.place(distances), _nearest(panel, distances, filters))
