"""Learned attributes as scores from 0 to 100, for every sample and for any upload."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.cache import derived
from laidline.domain.capture import Capture
from laidline.domain.listing import Listing
from laidline.methods import registry, weights_file
from laidline.methods.base import Distances, Method, Vectors, Windows, part_of
from laidline.store import judgements, models
from laidline.store.workspace import Workspace
from laidline.workflows.context import Context
from laidline.workflows.measuring import vectors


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


@derived
def _of_fit(workspace: Workspace, model: models.Model) -> list[Attribute]:
    weights, card = weights_file.loads(models.weights(workspace, model))[0], model.card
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
    for model in fits(ctx, listing):
        own = _of_fit(ctx.workspace, model)
        offers += [
            ((model.card["assessment_key"], model.card["assessment_revision"], a.spearman or 0), a)
            for a in own
        ]
    return {
        attribute.field: attribute for _, attribute in sorted(offers, key=lambda offer: offer[0])
    }


def scores(ctx: Context, listing: Listing) -> dict[str, Distances]:
    """Return each learned attribute that is measured, as a field with one number a sample."""
    if not listing.samples:
        return {}
    return {
        field: attribute.scores(vectors.matrix_of(ctx, listing, attribute.method))
        for field, attribute in learned(ctx, listing).items()
        if vectors.count_missing(ctx, listing, attribute.method) <= vectors.AT_ONCE
    }


def of_capture(ctx: Context, listing: Listing, query: Capture) -> dict[str, float]:
    window, every = (
        Windows(query.window[None], vectors.frame_of(listing).reduction),
        learned(ctx, listing),
    )
    described = {id(a.method): a.method for a in every.values()}
    rows = {key: method.describe(window) for key, method in described.items()}
    return {field: float(a.scores(rows[id(a.method)])[0]) for field, a in every.items()}


KIND = "perception"


def fits(ctx: Context, listing: Listing) -> list[models.Model]:
    """The latest for each assessment and method, of the assessments that still exist."""
    alive = {each.key for each in judgements.assessments(ctx.workspace, listing.collection.key)}
    own = [
        m
        for m in models.every(ctx.workspace)
        if m.home == listing.collection.key and m.card["kind"] == KIND
    ]
    return list(
        {
            (m.card["assessment_key"], m.card["method"]): m
            for m in own
            if m.card["assessment_key"] in alive
        }.values()
    )
