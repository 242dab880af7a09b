"""A collection's vectors under a method: computed once, kept, and then held in memory."""

from collections.abc import Sequence
from threading import Lock

import numpy as np
from cachetools import LRUCache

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
    return Windows(
        np.stack(list(in_threads(ctx.workspace.files.load_window, keys))), frame.reduction
    )


def _stored(ctx: Context, listing: Listing, method: Method) -> Vectors | None:
    if isinstance(method, Composite):
        parts = [m for part in method.parts if (m := _remembered(ctx, listing, part)) is not None]
        return method.assemble(parts) if len(parts) == len(method.parts) else None
    matrix = vectors.load(ctx.workspace, fingerprint(method), listing.windows)
    return matrix if len(matrix) == len(listing.windows) else None


def _remembered(ctx: Context, listing: Listing, method: Method) -> Vectors | None:
    """The whole matrix, or None while any of it is missing."""
    key = (ctx.workspace.root, fingerprint(method), listing.digest)
    with _matrices_lock:
        matrix = _matrices.get(key)
    if matrix is None and (matrix := _stored(ctx, listing, method)) is not None:
        with _matrices_lock:
            _matrices[key] = matrix
    return matrix


def _compute(ctx: Context, listing: Listing, method: Method, progress: Progress) -> None:
    key, frame, name = fingerprint(method), frame_of(listing), method.weights.kind
    if isinstance(method, Downloaded) and vectors.missing(ctx.workspace, key, listing.windows):
        method.fetch(progress)
    with ctx.workspace.lock(f"vectors-{key}", wait_s=-1):
        todo = vectors.missing(ctx.workspace, key, listing.windows)
        for start in range(0, len(todo), SAVE_EVERY):
            keys, rows = todo[start : start + SAVE_EVERY], []
            try:
                for at in range(0, len(keys), BATCH):
                    progress(f"Measuring with {name}", start + at, len(todo))
                    rows.append(method.describe(load_windows(ctx, frame, keys[at : at + BATCH])))
            finally:  # what was done before a cancel is kept
                if rows:
                    done = np.concatenate(rows)
                    vectors.save(ctx.workspace, key, keys[: len(done)], done)
            progress(f"Measuring with {name}", start + len(keys), len(todo))


def matrix_of(
    ctx: Context, listing: Listing, method: Method, progress: Progress = silent
) -> Vectors:
    while (matrix := _remembered(ctx, listing, method)) is None:
        for part in measured_parts(method):
            _compute(ctx, listing, part, progress)
    return matrix


def count_missing(ctx: Context, listing: Listing, method: Method) -> int:
    def count() -> int:
        if _remembered(ctx, listing, method) is not None:
            return 0
        keys = map(fingerprint, measured_parts(method))
        return max(len(vectors.missing(ctx.workspace, key, listing.windows)) for key in keys)

    return ctx.workspace.remembered(
        ("missing", fingerprint(method), listing.digest), ctx.workspace.stamp(), count
    )
