"""A collection under a method, ready to be searched. Every distance that is shown comes from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis import scaling
from laidline.analysis.sheets import Layout
from laidline.cache import derived
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.methods.base import Distances, Method, Vectors, Windows
from laidline.methods.signature import SIGNATURE
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import (
    derived_fields,
    methods,
    neighbourhood,
    rereading,
    self_fitting,
    vectors,
)
from laidline.workflows.measuring.neighbourhood import Measured

SCALED_KINDS = ("relief", "combined")
"""The published methods keep the distances that their papers define."""


@dataclass(frozen=True, eq=False)
class Points:
    """Images as a space sees them: one row each, with the radius of its neighbourhood there."""

    vectors: Vectors
    radii: Distances

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Positions | slice) -> "Points":
        return Points(self.vectors[rows], self.radii[rows])

    @classmethod
    def joined(cls, parts: Sequence["Points"]) -> "Points":
        """Return the rows of all the parts, in order."""
        return cls(
            np.concatenate([part.vectors for part in parts]),
            np.concatenate([part.radii for part in parts]),
        )


@dataclass(frozen=True, eq=False)
class Space:
    """A collection under one method. Row n of `vectors` belongs to `listing.samples[n]`."""

    listing: Listing
    choice: methods.Choice
    measured: Measured

    @property
    def cache_key(self) -> object:
        """What the cache knows this snapshot by."""
        return self.listing, self.choice.name, self.measured

    @property
    def method(self) -> Method:
        """The method, with the weights that it has here."""
        return self.measured.method

    @property
    def vectors(self) -> Vectors:
        """One row a sample."""
        return self.measured.vectors

    @property
    def layout(self) -> Layout:
        """The record, by number, and the view of each sample."""
        return self.measured.layout

    @property
    def is_scaled(self) -> bool:
        """Whether a distance is divided by the size of its ends' neighbourhoods."""
        return self.choice.kind in SCALED_KINDS

    @property
    def points(self) -> Points:
        """The collection's own samples."""
        if not self.is_scaled:
            return Points(self.vectors, np.ones(len(self.vectors)))
        return Points(self.vectors, neighbourhood.own_radii(self.measured))

    def place(self, vectors: Vectors, signatures: Vectors, own_record: int = -1) -> Points:
        """Return images from elsewhere as points, with these references as their neighbours."""
        if not self.is_scaled:
            return Points(vectors, np.ones(len(vectors)))
        nearest = neighbourhood.nearest_to(self.measured, vectors, signatures, own_record)
        return Points(vectors, nearest.radii())

    def describe(self, windows: Windows, own_record: int = -1) -> Points:
        """Measure windows that were cut to this collection's frame, and place them."""
        return self.place(self.method.describe(windows), SIGNATURE.describe(windows), own_record)

    def visitors(self, other: "Space") -> Points:
        """Return the samples of another collection, of equal frame and method, as points here."""
        return self.place(other.vectors, other.measured.signatures)

    def between(self, rows: Points, columns: Points) -> Distances:
        """Return the (rows, columns) distances, as every page and command shows them."""
        distances = self.method.distances(rows.vectors, columns.vectors)
        if not self.is_scaled:
            return distances
        return scaling.scaled(distances, rows.radii, columns.radii)

    def rows(self, positions: Positions) -> Distances:
        """Return the distances from some of the collection's samples to all of them."""
        points = self.points
        return self.between(points[positions], points)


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
    rereading.catch_up(ctx, progress)
    listing = ctx.listing(collection)
    vectors.frame_of(listing)
    chosen = methods.choice(ctx, name, listing.collection)
    method = self_fitting.fitted(ctx, ctx.listing(fitted_to or collection), chosen, progress)
    measured = Measured(
        version=listing.images_version,
        method=method,
        vectors=vectors.matrix_of(ctx, listing, method, progress),
        signatures=vectors.matrix_of(ctx, listing, SIGNATURE, progress),
        layout=_layout(listing),
    )
    return Space(derived_fields.added_to(ctx, listing), chosen, measured)


@derived
def _layout(listing: Listing) -> Layout:
    counts = [len(listing.samples_of[id]) for id in listing.pictured_ids]
    numbers = np.repeat(np.arange(len(counts)), counts)
    views = np.array([sample.view for sample in listing.samples], np.str_)
    return Layout(numbers, views, len(counts))


def is_ready(
    ctx: Context,
    collection: str,
    name: str | None = None,
    fitted_to: str | None = None,
    at_once: int = vectors.AT_ONCE,
) -> bool:
    """Say whether `space` would answer in a moment."""
    if rereading.count_due(ctx):
        return False
    listing = ctx.listing(collection)
    chosen = methods.choice(ctx, name, listing.collection)
    method = methods.method_for(ctx, chosen, ctx.collection(fitted_to or collection).key)
    if method is None:
        return False
    if vectors.count_missing(ctx, listing, method) > (0 if chosen.slow else at_once):
        return False
    return vectors.count_missing(ctx, listing, SIGNATURE) <= 10 * at_once
