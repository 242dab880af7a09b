"""A collection's vectors under a method: computed once, kept, and then held in memory."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from laidline.cache import Version, derived
from laidline.domain.geometry import Frame
from laidline.domain.listing import Listing
from laidline.errors import LaidlineError
from laidline.methods.base import (
    Composite,
    Downloaded,
    Method,
    Vectors,
    Windows,
    fingerprint,
    measured_parts,
)
from laidline.progress import Progress, silent
from laidline.store import vectors
from laidline.store.workspace import Workspace
from laidline.workflows.context import Context
from laidline.workflows.threads import in_threads

AT_ONCE = 16
"""As many missing vectors as a page computes while the user waits."""
BATCH = 32
SAVE_EVERY = 256


def frame_of(listing: Listing) -> Frame:
    """Return a collection's frame, or refuse if it has no images yet."""
    if not listing.samples or listing.collection.frame is None:
        raise LaidlineError(f'"{listing.collection.name}" has no images yet. Add some first.')
    return listing.collection.frame


def load_windows(ctx: Context, frame: Frame, keys: Sequence[str]) -> Windows:
    """Return the stored windows with these keys."""
    pixels = list(in_threads(ctx.workspace.files.load_window, keys))
    return Windows(np.stack(pixels), frame.reduction)


@dataclass(frozen=True)
class _Wanted:
    """Some of a collection's windows, or with `chosen` None, one for each of its samples."""

    listing: Listing
    chosen: Sequence[str] | None

    @property
    def keys(self) -> Sequence[str]:
        return self.listing.windows if self.chosen is None else self.chosen

    @property
    def cache_key(self) -> object:
        return self.listing.images_version, self.chosen


class _MissingError(Exception):
    """Some of the wanted vectors have yet to be computed."""


@derived
def _stored(workspace: Workspace, wanted: _Wanted, method: Method) -> Vectors:
    if isinstance(method, Composite):
        return method.assemble([_stored(workspace, wanted, part) for part in method.parts])
    matrix = vectors.load(workspace, fingerprint(method), wanted.keys)
    if len(matrix) < len(wanted.keys):
        raise _MissingError
    return matrix


def _compute(
    ctx: Context, frame: Frame, windows: Sequence[str], method: Method, progress: Progress
) -> None:
    """Measure the windows that have no vector, saving them a few at a time."""
    key = fingerprint(method)
    stage = f"Measuring with {method.weights.kind}"
    if isinstance(method, Downloaded) and vectors.missing(ctx.workspace, key, windows):
        method.fetch(progress)
    with ctx.workspace.lock(f"vectors-{key}", wait_s=-1):
        todo = vectors.missing(ctx.workspace, key, windows)
        for start in range(0, len(todo), SAVE_EVERY):
            keys = todo[start : start + SAVE_EVERY]
            rows = []
            try:
                for at in range(0, len(keys), BATCH):
                    progress(stage, start + at, len(todo))
                    rows.append(method.describe(load_windows(ctx, frame, keys[at : at + BATCH])))
            finally:  # what was done before a cancel is kept
                if rows:
                    with ctx.workspace.writing() as db:
                        vectors.save(db, key, keys[: sum(map(len, rows))], np.concatenate(rows))
            progress(stage, start + len(keys), len(todo))


def matrix_of(
    ctx: Context,
    listing: Listing,
    method: Method,
    progress: Progress = silent,
    windows: Sequence[str] | None = None,
) -> Vectors:
    """Return a vector for each sample, or for each of `windows`, computing any that is missing."""
    wanted = _Wanted(listing, windows)
    while True:
        with suppress(_MissingError):
            return _stored(ctx.workspace, wanted, method)
        for part in measured_parts(method):
            _compute(ctx, frame_of(listing), wanted.keys, part, progress)


def count_missing(
    ctx: Context, listing: Listing, method: Method, windows: Sequence[str] | None = None
) -> int:
    """Return how many of the windows have no vector yet under this method."""
    wanted = _Wanted(listing, windows)
    return _count_missing(ctx.workspace, ctx.workspace.version, wanted, method)


@derived
def _count_missing(workspace: Workspace, _version: Version, wanted: _Wanted, method: Method) -> int:
    with suppress(_MissingError):
        _stored(workspace, wanted, method)
        return 0
    keys = map(fingerprint, measured_parts(method))
    return max(len(vectors.missing(workspace, key, wanted.keys)) for key in keys)
