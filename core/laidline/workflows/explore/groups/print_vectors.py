"""The prints' vectors at each quarter turn, as a space of references would describe them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.errors import LaidlineError
from laidline.methods.base import Vectors, fingerprint
from laidline.methods.versions import QUARTER_TURNS, versions
from laidline.progress import Progress, silent
from laidline.store import maps
from laidline.workflows.context import Context
from laidline.workflows.measuring import areas, captures
from laidline.workflows.measuring.spaces import Space
from laidline.workflows.measuring.vectors import frame_of

AT_ONCE = 8
"""A page measures this many images while the user waits."""


class NotMeasuredError(LaidlineError):
    """The prints have yet to be measured, and that takes more than a moment."""


@dataclass(frozen=True, eq=False, kw_only=True)
class PrintVectors:
    """What is known of each image, under its `identity`."""

    rows: Mapping[str, int]
    vectors: Vectors
    """(rows, turns, length)."""
    failures: Mapping[str, str]
    """Why each of the other images could not be cut to the references' frame."""


def identity(prints: Listing, sample: Sample) -> str:
    """Return text that changes when an image's window, area or scale does."""
    state = repr((sample.window, sample.area, prints.um_per_px(sample)))
    return hashlib.blake2b(state.encode(), digest_size=8).hexdigest()


def _subject(space: Space, prints: Listing, scale: Scale) -> str:
    geometry = (frame_of(space.listing), areas.usual_tiles(space.listing, space.method), scale)
    facts = (prints.collection.key, fingerprint(space.method), *geometry)
    return f"prints {facts!r}"


def _load(ctx: Context, subject: str) -> PrintVectors:
    stored = maps.load(ctx.workspace, subject)
    if stored is None:
        nothing = np.empty((0, QUARTER_TURNS, 0), np.float32)
        return PrintVectors(rows={}, vectors=nothing, failures={})
    index = json.loads(stored["index"].tobytes())
    return PrintVectors(
        rows=index["rows"],
        vectors=stored["vectors"],
        failures=index["failures"],
    )


def _save(ctx: Context, prints: Listing, subject: str, made: PrintVectors) -> None:
    index = json.dumps({"rows": made.rows, "failures": made.failures})
    arrays: dict[str, NDArray[Any]] = {
        "index": np.frombuffer(index.encode(), np.uint8),
        "vectors": made.vectors,
    }
    maps.save(ctx.workspace, prints.collection.key, subject, arrays)


def _at_each_turn(
    ctx: Context, space: Space, prints: Listing, sample: Sample, scale: Scale
) -> Vectors:
    query = captures.capture_of_sample(ctx, space.listing, prints, sample, scale)
    windows = areas.windows_of(space.listing, space.method, [query])
    return versions(space.method, lambda part: part.describe(windows))[:QUARTER_TURNS, 0]


def _completed(
    ctx: Context,
    space: Space,
    prints: Listing,
    scale: Scale,
    earlier: PrintVectors,
    progress: Progress,
) -> PrintVectors:
    """Measure what `earlier` lacks. If no image at all can be cut, raise the first reason."""
    samples = {identity(prints, sample): sample for sample in prints.samples}
    vectors = {}
    errors = {}
    for done, (name, sample) in enumerate(samples.items()):
        if name in earlier.rows:
            vectors[name] = earlier.vectors[earlier.rows[name]]
            continue
        progress("Measuring the prints", done, len(samples))
        try:
            vectors[name] = _at_each_turn(ctx, space, prints, sample, scale)
        except LaidlineError as error:
            errors[name] = error.about(sample.file)
    progress("Measuring the prints", len(samples), len(samples))
    if not vectors:
        raise next(iter(errors.values()))
    return PrintVectors(
        rows={name: row for row, name in enumerate(vectors)},
        vectors=np.stack(list(vectors.values())),
        failures={name: error.cause for name, error in errors.items()},
    )


def measured(
    ctx: Context, space: Space, prints: Listing, scale: Scale, progress: Progress | None
) -> PrintVectors:
    """Return the prints' vectors, measuring and keeping those that are missing.

    With `progress` None, someone is waiting: `NotMeasuredError` is raised if the work would take
    long, and images that failed before are not tried again.
    """
    subject = _subject(space, prints, scale)
    stored = _load(ctx, subject)
    missing = {identity(prints, sample) for sample in prints.samples} - stored.rows.keys()
    if progress is None:
        missing -= stored.failures.keys()
        if len(missing) > (0 if space.choice.slow else AT_ONCE):
            raise NotMeasuredError("The prints are being measured.")
    if not missing:
        return stored
    made = _completed(ctx, space, prints, scale, stored, progress or silent)
    _save(ctx, prints, subject, made)
    return made
