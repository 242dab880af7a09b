"""Learned attributes as scores from 0 to 100, for every sample and for any upload."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.methods import registry, weights_file
from laidline.methods.base import Distances, Method, Vectors, Windows, part_of
from laidline.store import models
from laidline.tables.listing import Listing
from laidline.workflows import perception, spaces, vectors
from laidline.workflows.captures import Capture
from laidline.workflows.context import Context


@dataclass(frozen=True, eq=False)
class Attribute:
    name: str
    field: str
    method_name: str
    method: Method
    direction: NDArray[Any]
    centiles: NDArray[Any]
    spearman: float | None

    def scores(self, rows: Vectors) -> Distances:
        """The share of the collection, as it was at the fit, that has less of it."""
        return np.asarray(np.interp(rows @ self.direction, self.centiles, np.arange(101)).round(1))


def _of_fit(ctx: Context, model: models.Model) -> list[Attribute]:
    weights, card = weights_file.loads(models.weights(ctx.workspace, model))[0], model.card
    method, mark = (
        registry.build(part_of(weights, 0)),
        "simulated" if card["simulated_judgements"] else "learned",
    )
    return [
        Attribute(
            name,
            f"{name} ({mark})",
            card["method"],
            method,
            weights.arrays[f"direction {n}"],
            weights.arrays[f"centiles {n}"],
            scored["images"]["spearman"],
        )
        for n, (name, scored) in enumerate(card["attributes"].items())
    ]


def learned(ctx: Context, listing: Listing) -> dict[str, Attribute]:
    """By field. Of several fits of one attribute: from the latest answers, the best on unseen
    images.
    """
    offers = []
    for model in perception.fits(ctx, listing):
        own = ctx.workspace.remembered(
            ("attributes", model.name), None, partial(_of_fit, ctx, model)
        )
        offers += [
            ((model.card["assessment_key"], model.card["assessment_revision"], a.spearman or 0), a)
            for a in own
        ]
    return {
        attribute.field: attribute for _, attribute in sorted(offers, key=lambda offer: offer[0])
    }


def attach(ctx: Context, listing: Listing) -> Listing:
    """Give the listing each attribute as a field to sort, filter and colour by, once it is
    measured.
    """
    for field, attribute in learned(ctx, listing).items() if listing.samples else ():
        if (
            field not in listing.scores
            and vectors.count_missing(ctx, listing, attribute.method) <= spaces.AT_ONCE
        ):
            scores = attribute.scores(vectors.matrix_of(ctx, listing, attribute.method))
            listing.scores = {**listing.scores, field: scores}
    return listing


def of_capture(ctx: Context, listing: Listing, query: Capture) -> dict[str, float]:
    window, every = (
        Windows(query.window[None], vectors.frame_of(listing).reduction),
        learned(ctx, listing),
    )
    described = {id(a.method): a.method for a in every.values()}
    rows = {key: method.describe(window) for key, method in described.items()}
    return {field: float(a.scores(rows[id(a.method)])[0]) for field, a in every.items()}
