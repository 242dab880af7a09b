"""Find the references that are closest to a query."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.imaging import window
from laidline.imaging.decode import Photograph, Source
from laidline.methods.base import Windows
from laidline.records import Record, Sample, Scale
from laidline.tables.listing import Filters, Listing
from laidline.tables.write import csv_bytes
from laidline.workflows.context import Context
from laidline.workflows.spaces import Space
from laidline.workflows.vectors import frame_of


@dataclass(frozen=True, eq=False)
class Capture:
    """A query's window, cut at the references' scale. Nothing of it is stored."""

    name: str
    window: window.Window
    sample: Sample | None = None


@dataclass(frozen=True)
class Match:
    sample: Sample
    record: Record
    distance: float


@dataclass(frozen=True)
class Result:
    query: Capture
    matches: list[Match]


def capture(
    references: Listing,
    name: str,
    source: Source,
    scale: Scale,
    centre: tuple[float, float] | None = None,
) -> Capture:
    """Raises `ImageError` with the cause, or `UnknownScaleError` where the user must be asked."""
    window.check_scale(scale.um_per_px)
    frame, photograph = frame_of(references), Photograph(source)
    size = photograph.width, photograph.height
    window.check_size(*size)
    box = window.place(frame, *size, window.own_scale(frame, *size, scale), centre)
    return Capture(name, window.cut(photograph, box, frame))


def capture_of_sample(
    ctx: Context, references: Listing, home: Listing, sample: Sample, scale: Scale
) -> Capture:
    """A stored sample as a query. One from a collection of another frame is cut afresh."""
    own = frame_of(home)
    if own == frame_of(references):
        return Capture(sample.record, ctx.workspace.files.load_window(sample.window), sample)
    if scale == Scale():
        scale = Scale(sample.um_per_px or own.um_per_px)
    source = ctx.workspace.files.source_of(sample)
    fresh = capture(references, sample.record, source, scale, sample.box.centre)
    return Capture(sample.record, fresh.window, sample)


def search(space: Space, query: Capture, count: int, filters: Filters | None = None) -> Result:
    """The closest `count` samples that pass the filters. A sample never finds itself."""
    listing = space.listing
    allowed = listing.passing(filters or Filters())[: len(listing.samples)]
    if query.sample and listing.has(query.sample.key):
        allowed[listing.position(query.sample.key)] = False
        vector = space.vectors[[listing.position(query.sample.key)]]
    else:
        vector = space.method.describe(Windows(query.window[None], frame_of(listing).reduction))
    distances = space.method.distances(vector, space.vectors)[0]
    positions = np.flatnonzero(allowed)
    nearest = positions[np.argsort(distances[positions], kind="stable")[:count]]
    samples = [(listing.samples[at], float(distances[at])) for at in nearest]
    return Result(query, [Match(s, listing.records[s.record], distance) for s, distance in samples])


def results_csv(space: Space, results: Sequence[Result]) -> bytes:
    fields = space.listing.collection.fields
    rows: list[list[object]] = [["query", "rank", "id", "file", "distance", "method", *fields]]
    for result in results:
        for rank, match in enumerate(result.matches, 1):
            found = [rank, match.record.id, match.sample.file, match.distance, space.choice.name]
            rows.append(
                [result.query.name, *found, *(match.record.fields.get(f, "") for f in fields)]
            )
    return csv_bytes(rows)
