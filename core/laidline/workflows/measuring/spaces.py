"""A collection under a method, ready to be searched. Every distance that is shown comes from it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from laidline.analysis.retrieval import codes
from laidline.analysis.sheets import Layout
from laidline.cache import derived
from laidline.domain.arrays import Positions
from laidline.domain.listing import Listing
from laidline.identify import papers
from laidline.identify.references import Points, References
from laidline.methods.base import Distances, Method, Vectors, fingerprint, measured_parts
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import (
    derived_fields,
    first_fit,
    methods,
    old_cuts,
    twins,
    vectors,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Space:
    """A collection under one method. Row n of `vectors` belongs to `listing.samples[n]`."""

    listing: Listing
    choice: methods.Choice
    method: Method
    """With the weights that it has here."""
    vectors: Vectors
    parts: Mapping[str, Vectors]
    """What each part of the method measured, by the part's fingerprint."""
    seen: Positions
    papers: Positions
    """Each has a number for every one of `listing.records`. It is equal for the twins that the
    images show, and for those together with the catalogue's."""

    @cached_property
    def images_key(self) -> object:
        """All that its distances depend on. An edit of a field keeps it, unless it makes twins."""
        by_sample = self.papers[twins.records_of_samples(self.listing)]
        grouping = hashlib.blake2b(np.unique(by_sample, return_inverse=True)[1].tobytes()).digest()
        return self.listing.images_version, self.method, self.choice.scaled, grouping

    @property
    def cache_key(self) -> object:
        """What the cache knows this snapshot by."""
        return self.listing, self.choice.name, self.images_key

    @cached_property
    def references(self) -> References:
        """Its images with their papers and neighbourhoods, as `identify` takes them."""
        return _references(_Images(self))

    @cached_property
    def layout(self) -> Layout:
        """The record, by number, and the view of each sample."""
        return _layout(self.listing)

    @property
    def points(self) -> Points:
        """The collection's own samples."""
        return self.references.points

    @property
    def blind(self) -> "Space":
        """The same, with no twins from the catalogue, for a test against the catalogue's groups."""
        return replace(self, papers=self.seen)

    def between(self, rows: Points, columns: Points) -> Distances:
        """Return the (rows, columns) distances, as every page and command shows them."""
        return self.references.between(rows, columns)

    def rows(self, positions: Positions) -> Distances:
        """Return the distances from some of the collection's samples to all of them."""
        return self.between(self.points[positions], self.points)


@dataclass(frozen=True, eq=False)
class _Images:
    """A space, known to the cache by its images alone."""

    space: Space

    @property
    def cache_key(self) -> object:
        return self.space.images_key


@derived
def _references(images: _Images) -> References:
    space = images.space
    listing = space.listing
    by_sample = codes(space.papers[twins.records_of_samples(listing)].tolist())
    lots = twins.lots(listing)
    return References(
        space.method, space.vectors, space.layout, by_sample, lots, scaled=space.choice.scaled
    )


@derived
def _layout(listing: Listing) -> Layout:
    counts = [len(listing.samples_of[id]) for id in listing.pictured_ids]
    numbers = np.repeat(np.arange(len(counts)), counts)
    views = np.array([sample.view for sample in listing.samples], np.str_)
    return Layout(numbers, views, len(counts))


def space(
    ctx: Context,
    collection: str,
    name: str | None = None,
    progress: Progress = silent,
    *,
    fitted_to: str | None = None,
) -> Space:
    """Return a collection under a method, by default its own, computing whatever is missing.

    `fitted_to` names the collection whose fit is used, by a method that fits itself.
    """
    old_cuts.catch_up(ctx, progress)
    listing = ctx.listing(collection)
    vectors.frame_of(listing)
    chosen = methods.choice(ctx, name, listing.collection)
    method = first_fit.fitted(ctx, ctx.listing(fitted_to or collection), chosen, progress)
    matrix = vectors.matrix_of(ctx, listing, method, progress)
    seen = twins.seen(ctx, listing, progress)
    return Space(
        listing=derived_fields.added_to(ctx, listing),
        choice=chosen,
        method=method,
        vectors=matrix,
        parts={fingerprint(p): vectors.matrix_of(ctx, listing, p) for p in measured_parts(method)},
        seen=seen,
        papers=papers.together(listing, papers.Bond.PAPER, [seen]),
    )


def is_ready(
    ctx: Context,
    collection: str,
    name: str | None = None,
    fitted_to: str | None = None,
    at_once: int = vectors.AT_ONCE,
) -> bool:
    """Say whether `space` would answer in a moment."""
    if old_cuts.count_due(ctx):
        return False
    listing = ctx.listing(collection)
    chosen = methods.choice(ctx, name, listing.collection)
    method = methods.method_for(ctx, chosen, ctx.collection(fitted_to or collection).key)
    if method is None:
        return False
    if vectors.count_missing(ctx, listing, method) > (0 if chosen.slow else at_once):
        return False
    return vectors.count_missing(ctx, listing, twins.finder()) <= at_once
