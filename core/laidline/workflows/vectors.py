"""A collection's vectors under a method: computed once, kept, and then held in memory."""

from collections.abc import Hashable, Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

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
from laidline.records import Frame
from laidline.store import vectors
from laidline.tables.listing import Listing
from laidline.workflows.context import Context
from laidline.workflows.threads import in_threads

BATCH = 32
SAVE_EVERY = 256

_matrices: LRUCache[tuple[object, ...], Vectors] = LRUCache(
    500_000_000, lambda v: min(v.nbytes, 500_000_000)
)
_matrices_lock = Lock()


def frame_of(listing: Listing) -> Frame:
    if not listing.samples or listing.collection.frame is None:
        raise LaidlineError(f'"{listing.collection.name}" has no images yet. Add some first.')
    return listing.collection.frame


def load_windows(ctx: Context, frame: Frame, keys: Sequence[str]) -> Windows:
    """A key may end in `@` and a number of quarter turns."""

    def load(key: str) -> NDArray[np.uint16]:
        stored, _, turn = key.partition("@")
        return np.rot90(ctx.workspace.files.load_window(stored), int(turn or 0))

    return Windows(np.stack(list(in_threads(load, keys))), frame.reduction)


class _Wanted(NamedTuple):
    keys: Sequence[str]
    digest: Hashable


def _wanted(listing: Listing, windows: Sequence[str] | None) -> _Wanted:
    return (
        _Wanted(listing.windows, listing.digest)
        if windows is None
        else _Wanted(windows, tuple(windows))
    )


def _stored(ctx: Context, wanted: _Wanted, method: Method) -> Vectors | None:
    if isinstance(method, Composite):
        parts = [m for part in method.parts if (m := _remembered(ctx, wanted, part)) is not None]
        return method.assemble(parts) if len(parts) == len(method.parts) else None
    matrix = vectors.load(ctx.workspace, fingerprint(method), wanted.keys)
    return matrix if len(matrix) == len(wanted.keys) else None


def _remembered(ctx: Context, wanted: _Wanted, method: Method) -> Vectors | None:
    """The whole matrix, or None while any of it is missing."""
    key = (ctx.workspace.root, fingerprint(method), wanted.digest)
    with _matrices_lock:
        matrix = _matrices.get(key)
    if matrix is None and (matrix := _stored(ctx, wanted, method)) is not None:
        with _matrices_lock:
            _matrices[key] = matrix
    return matrix


def _compute(
    ctx: Context, frame: Frame, windows: Sequence[str], method: Method, progress: Progress
) -> None:
    key, stage = fingerprint(method), f"Measuring with {method.weights.kind}"
    if isinstance(method, Downloaded) and vectors.missing(ctx.workspace, key, windows):
        method.fetch(progress)
    with ctx.workspace.lock(f"vectors-{key}", wait_s=-1):
        todo = vectors.missing(ctx.workspace, key, windows)
        for start in range(0, len(todo), SAVE_EVERY):
            keys, rows = todo[start : start + SAVE_EVERY], []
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
    """One row for each of the collection's samples, or for each of the given windows."""
    wanted = _wanted(listing, windows)
    while (matrix := _remembered(ctx, wanted, method)) is None:
        for part in measured_parts(method):
            _compute(ctx, frame_of(listing), wanted.keys, part, progress)
    return matrix


def count_missing(
    ctx: Context, listing: Listing, method: Method, windows: Sequence[str] | None = None
) -> int:
    wanted = _wanted(listing, windows)

    def count() -> int:
        if _remembered(ctx, wanted, method) is not None:
            return 0
        keys = map(fingerprint, measured_parts(method))
        return max(len(vectors.missing(ctx.workspace, key, wanted.keys)) for key in keys)

    return ctx.workspace.remembered(
        ("missing", fingerprint(method), wanted.digest), ctx.workspace.stamp(), count
    )
