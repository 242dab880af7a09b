"""A collection's vectors under a method: computed once, kept, and then held in memory."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from laidline.cache import Version, derived
from laidline.domain.geometry import Frame
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.errors import LaidlineError
from laidline.methods.base import (
    Composite,
    Downloaded,
    Method,
    Vectors,
    fingerprint,
    measured_parts,
    reads_area,
)
from laidline.progress import Progress, silent
from laidline.store import vectors
from laidline.store.workspace import Workspace
from laidline.workflows.context import Context
from laidline.workflows.measuring import cuts

AT_ONCE = 16
"""As many missing vectors as a page computes while the user waits."""
BATCH = 32
SAVE_EVERY = 256


def frame_of(listing: Listing) -> Frame:
    """Return a collection's frame, or refuse if it has no images yet."""
    if not listing.samples or listing.collection.frame is None:
        raise LaidlineError(f'"{listing.collection.name}" has no images yet. Add some first.')
    return listing.collection.frame


def key_of(sample: Sample, method: Method) -> str:
    """Return the key under which a sample's vector is kept: that of what the method looks at."""
    return sample.area if sample.area and reads_area(method) else sample.window


@dataclass(frozen=True)
class _Wanted:
    """Some of a collection's samples, or with `chosen` None, all of them."""

    listing: Listing
    chosen: Sequence[Sample] | None

    @property
    def samples(self) -> Sequence[Sample]:
        return self.listing.samples if self.chosen is None else self.chosen

    @property
    def cache_key(self) -> object:
        keys = self.chosen and " ".join(f"{each.window}{each.area}" for each in self.chosen)
        return self.listing.images_version, keys

    def keys(self, method: Method) -> list[str]:
        return [key_of(sample, method) for sample in self.samples]


class _MissingError(Exception):
    """Some of the wanted vectors have yet to be computed."""


@derived
def _stored(workspace: Workspace, wanted: _Wanted, method: Method) -> Vectors:
    if isinstance(method, Composite):
        return method.assemble([_stored(workspace, wanted, part) for part in method.parts])
    matrix = vectors.load(workspace, fingerprint(method), wanted.keys(method))
    if len(matrix) < len(wanted.samples):
        raise _MissingError
    return matrix


def _compute(ctx: Context, wanted: _Wanted, method: Method, progress: Progress) -> None:
    """Measure the samples that have no vector, saving them a few at a time."""
    name = fingerprint(method)
    stage = "Measuring the images"
    by_key = dict(zip(wanted.keys(method), wanted.samples, strict=True))
    if isinstance(method, Downloaded) and vectors.missing(ctx.workspace, name, list(by_key)):
        method.fetch(progress)

    def described(keys: Sequence[str]) -> Vectors:
        samples = [by_key[key] for key in keys]
        frame = frame_of(wanted.listing)
        windows = cuts.load(ctx.workspace.files, frame, samples, areas=reads_area(method))
        return method.describe(windows)

    with ctx.workspace.lock(f"vectors-{name}", wait_s=-1):
        todo = vectors.missing(ctx.workspace, name, list(by_key))
        for start in range(0, len(todo), SAVE_EVERY):
            keys = todo[start : start + SAVE_EVERY]
            rows = []
            try:
                for at in range(0, len(keys), BATCH):
                    progress(stage, start + at, len(todo))
                    rows.append(described(keys[at : at + BATCH]))
            finally:  # what was done before a cancel is kept
                if rows:
                    with ctx.workspace.writing() as db:
                        vectors.save(db, name, keys[: sum(map(len, rows))], np.concatenate(rows))
            progress(stage, start + len(keys), len(todo))


def matrix_of(
    ctx: Context,
    listing: Listing,
    method: Method,
    progress: Progress = silent,
    samples: Sequence[Sample] | None = None,
) -> Vectors:
    """Return a vector for each sample, or for each of `samples`, computing any that is missing."""
    wanted = _Wanted(listing, samples)
    while True:
        with suppress(_MissingError):
            return _stored(ctx.workspace, wanted, method)
        for part in measured_parts(method):
            _compute(ctx, wanted, part, progress)


def count_missing(
    ctx: Context, listing: Listing, method: Method, samples: Sequence[Sample] | None = None
) -> int:
    """Return how many of the samples have no vector yet under this method."""
    wanted = _Wanted(listing, samples)
    return _count_missing(ctx.workspace, ctx.workspace.version, wanted, method)


@derived
def _count_missing(workspace: Workspace, _version: Version, wanted: _Wanted, method: Method) -> int:
    with suppress(_MissingError):
        _stored(workspace, wanted, method)
        return 0
    parts = measured_parts(method)
    return max(len(vectors.missing(workspace, fingerprint(p), wanted.keys(p))) for p in parts)


@derived
def fair_draw(listing: Listing, count: int) -> list[Sample]:
    """Return up to `count` samples with different windows. Their keys are hashes, so it is fair."""
    by_window = {sample.window: sample for sample in listing.samples}
    return [by_window[key] for key in sorted(by_window)[:count]]
