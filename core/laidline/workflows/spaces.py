"""A collection under a method, ready to be searched."""

from dataclasses import dataclass

import numpy as np

from laidline.analysis.retrieval import codes
from laidline.analysis.sheets import Layout
from laidline.methods.base import Distances, Method, Vectors
from laidline.progress import Progress, silent
from laidline.tables.listing import Listing, Positions
from laidline.workflows import fitting, methods, vectors
from laidline.workflows.context import Context

AT_ONCE = 16
"""As many missing vectors as a page computes while the user waits."""


@dataclass(frozen=True)
class Space:
    """A collection under one method. Row n of `vectors` belongs to `listing.samples[n]`."""

    listing: Listing
    choice: methods.Choice
    method: Method
    vectors: Vectors
    layout: Layout
    """The record, by number, and the view of each sample."""

    def rows(self, positions: Positions) -> Distances:
        return self.method.distances(self.vectors[positions], self.vectors)


def space(
    ctx: Context,
    collection: str,
    name: str | None = None,
    progress: Progress = silent,
    *,
    fitted_to: str | None = None,
) -> Space:
    """Computes whatever is missing. With no `name`, the collection's default method.

    `fitted_to` names the collection whose fit is used, by a method that fits itself.
    """
    listing = ctx.listing(collection)
    vectors.frame_of(listing)
    chosen = methods.choice(ctx, name, listing.collection)
    method = fitting.fitted(ctx, ctx.listing(fitted_to or collection), chosen, progress)

    def layout() -> Layout:
        numbers = np.unique(codes([s.record for s in listing.samples]), return_inverse=True)[1]
        return Layout(
            numbers, np.array([s.view for s in listing.samples], np.str_), len(listing.samples_of)
        )

    laid_out = ctx.workspace.remembered(
        ("layout", listing.collection.key), listing.collection.revision, layout
    )
    return Space(
        listing, chosen, method, vectors.matrix_of(ctx, listing, method, progress), laid_out
    )


def is_ready(
    ctx: Context,
    collection: str,
    name: str | None = None,
    fitted_to: str | None = None,
    at_once: int = AT_ONCE,
) -> bool:
    """Whether `space` would answer in a moment."""
    listing = ctx.listing(collection)
    chosen = methods.choice(ctx, name, listing.collection)
    method = methods.method_for(ctx, chosen, ctx.collection(fitted_to or collection).key)
    if method is None:
        return False
    return vectors.count_missing(ctx, listing, method) <= (0 if chosen.slow else at_once)
