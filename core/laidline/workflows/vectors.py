"""A collection's vectors under a method: computed once, kept, and then held in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache

from laidline.errors import LaidlineError
from laidline.methods import registry
from laidline.methods.base import Distances, Method, Vectors, Windows, fingerprint
from laidline.progress import Progress, silent
from laidline.records import Frame
from laidline.store import vectors
from laidline.tables.listing import Listing, Positions
from laidline.workflows import methods
from laidline.workflows.context import Context
from laidline.workflows.threads import in_threads

BATCH = 32
SAVE_EVERY = 256
AT_ONCE = 16
"""As many missing vectors as a page computes while the user waits."""

_matrices: LRUCache[tuple[object, ...], Vectors] = LRUCache(
    500_000_000, lambda v: min(v.nbytes, 500_000_000)
)
_matrices_lock = Lock()


@dataclass(frozen=True)
class Space:
    """A collection under one method. Row n of `vectors` belongs to `listing.samples[n]`."""

    listing: Listing
    choice: methods.Choice
    method: Method
    vectors: Vectors

    def rows(self, positions: Positions) -> Distances:
        return self.method.distances(self.vectors[positions], self.vectors)


def frame_of(listing: Listing) -> Frame:
    if not listing.samples or listing.collection.frame is None:
        raise LaidlineError(f'"{listing.collection.name}" has no images yet. Add some first.')
    return listing.collection.frame


def load_windows(ctx: Context, frame: Frame, keys: Sequence[str]) -> Windows:
    return Windows(
        np.stack(list(in_threads(ctx.workspace.files.load_window, keys))), frame.reduction
    )


def _remembered(ctx: Context, listing: Listing, method: Method) -> Vectors | None:
    """The whole matrix, or None while any of it is missing."""
    key = (ctx.workspace.root, fingerprint(method), listing.digest)
    with _matrices_lock:
        matrix = _matrices.get(key)
    if matrix is None:
        matrix = vectors.load(ctx.workspace, fingerprint(method), listing.windows)
        if len(matrix) < len(listing.windows):
            return None
        with _matrices_lock:
            _matrices[key] = matrix
    return matrix


def _compute(ctx: Context, listing: Listing, name: str, method: Method, progress: Progress) -> None:
    key, frame = fingerprint(method), frame_of(listing)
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
    ctx: Context, listing: Listing, name: str, method: Method, progress: Progress = silent
) -> Vectors:
    while (matrix := _remembered(ctx, listing, method)) is None:
        _compute(ctx, listing, name, method, progress)
    return matrix


def space(
    ctx: Context, collection: str, name: str | None = None, progress: Progress = silent
) -> Space:
    """Computes whatever is missing. With no `name`, the collection's default method."""
    listing = ctx.listing(collection)
    frame_of(listing)
    chosen = methods.choice(ctx, name, listing.collection)
    method = methods.method_for(ctx, chosen, listing.collection.key)
    assert method is not None
    return Space(listing, chosen, method, matrix_of(ctx, listing, chosen.name, method, progress))


def is_ready(ctx: Context, collection: str, name: str | None = None) -> bool:
    """Whether `space` would answer in a moment."""
    listing = ctx.listing(collection)
    chosen = methods.choice(ctx, name, listing.collection)
    method = methods.method_for(ctx, chosen, listing.collection.key)
    if method is None:
        return False
    if _remembered(ctx, listing, method) is not None:
        return True
    todo = vectors.missing(ctx.workspace, fingerprint(method), listing.windows)
    return not chosen.slow and len(todo) <= AT_ONCE


def warm_up(ctx: Context) -> None:
    """Do beforehand what would make a first search slow."""
    blank = Windows(np.ones((1, 256, 256), np.uint16))
    method = registry.build(registry.built_in(registry.DEFAULT))
    method.distances(*[method.describe(blank)] * 2)
    for collection in ctx.collections()[-3:]:
        if ctx.listing(collection.name).samples:
            is_ready(ctx, collection.name)
