"""A collection under a method, ready to be searched."""

from dataclasses import dataclass

import numpy as np

from laidline.analysis.retrieval import codes
from laidline.analysis.sheets import Layout
from laidline.cache import derived
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.methods.base import Distances, Method, Vectors, fingerprint
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import derived_fields, methods, self_fitting, vectors
from laidline.workflows.measuring.vectors import AT_ONCE


@dataclass(frozen=True)
class Space:
    """A collection under one method. Row n of `vectors` belongs to `listing.samples[n]`."""

    listing: Listing
    choice: methods.Choice
    method: Method
    vectors: Vectors
    layout: Layout
    """The record, by number, and the view of each sample."""

    @property
    def cache_key(self) -> object:
        """What the cache knows this snapshot by."""
        return self.listing, self.choice.name, fingerprint(self.method)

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
    method = self_fitting.fitted(ctx, ctx.listing(fitted_to or collection), chosen, progress)
    matrix = vectors.matrix_of(ctx, listing, method, progress)
    listing = derived_fields.added_to(ctx, listing)
    return Space(listing, chosen, method, matrix, _layout(listing))


@derived
def _layout(listing: Listing) -> Layout:
    numbers = np.unique(codes([s.record for s in listing.samples]), return_inverse=True)[1]
    views = np.array([sample.view for sample in listing.samples], np.str_)
    return Layout(numbers, views, len(listing.samples_of))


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
