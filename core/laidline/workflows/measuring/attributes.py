"""Learned attributes as scores from 0 to 100, for every sample and for any upload."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.cache import derived
from laidline.domain.capture import Capture
from laidline.domain.judgements import Assessment
from laidline.domain.listing import Listing
from laidline.domain.text import folded
from laidline.methods import registry, weights_file
from laidline.methods.base import Distances, Method, Vectors, Windows, part_of
from laidline.store import judgements, models
from laidline.store.workspace import Workspace
from laidline.workflows.context import Context
from laidline.workflows.measuring import model_sources, vectors

KIND = "perception"
"""The kind of the stored model that holds all the attributes of one fit."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Attribute:
    """A quality such as "bumpy", as one set of judgements has taught it."""

    name: str
    field: str = ""
    """The name of the computed field that holds its scores."""
    assessment_key: int
    method_name: str
    method: Method
    direction: NDArray[Any]
    """The direction among the method's vectors in which the attribute grows."""
    centiles: NDArray[Any]
    """(101,) places along that direction, which divide the collection into hundredths."""
    spearman: float | None
    """How well it orders images that it has not seen, or None if too few were judged."""

    def scores(self, rows: Vectors) -> Distances:
        """Return for each vector the percentage of the collection, at the fit, that has less."""
        scores = np.interp(rows @ self.direction, self.centiles, np.arange(101))
        return np.asarray(scores.round(1))


def fits(ctx: Context, assessment: Assessment) -> list[models.Model]:
    """Return what has been learned from a set of judgements: the latest fit over each method."""
    by_method = {
        model.card["method"]: model
        for model, _ in model_sources.visible(ctx)
        if model.card["kind"] == KIND and model.card["assessment_key"] == assessment.key
    }
    return list(by_method.values())


@derived
def _of_fit(workspace: Workspace, model: models.Model) -> list[Attribute]:
    weights, _ = weights_file.loads(models.weights(workspace, model))
    method = registry.build(part_of(weights, 0))
    return [
        Attribute(
            name=name,
            assessment_key=model.card["assessment_key"],
            method_name=model.card["method"],
            method=method,
            direction=weights.arrays[f"direction {number}"],
            centiles=weights.arrays[f"centiles {number}"],
            spearman=scored["images"]["spearman"],
        )
        for number, (name, scored) in enumerate(model.card["attributes"].items())
    ]


def _best_of(ctx: Context, assessment: Assessment) -> list[Attribute]:
    """Return each attribute of a set once: from its latest answers, the best on unseen images."""
    offers = [
        (model.card["assessment_revision"], attribute)
        for model in fits(ctx, assessment)
        for attribute in _of_fit(ctx.workspace, model)
    ]
    offers.sort(key=lambda offer: (offer[0], offer[1].spearman or 0))
    return list({attribute.name: attribute for _, attribute in offers}.values())


def _plain_field(attribute: Attribute, assessment: Assessment) -> str:
    origin = "simulated" if assessment.simulated else "learned"
    return f"{attribute.name} ({origin})"


def learned(ctx: Context, listing: Listing) -> dict[str, Attribute]:
    """Return a collection's learned attributes by field, such as "bumpy (learned)".

    Where several sets of judgements have taught one attribute, each has a field that names it.
    """
    taught = [
        (attribute, assessment)
        for assessment in judgements.assessments(ctx.workspace, listing.collection.key)
        for attribute in _best_of(ctx, assessment)
    ]
    teachers = Counter(folded(_plain_field(*each)) for each in taught)
    by_field = {}
    for attribute, assessment in taught:
        field = _plain_field(attribute, assessment)
        if teachers[folded(field)] > 1:
            field = f"{field.removesuffix(')')} from {assessment.name})"
        by_field[field] = replace(attribute, field=field)
    return by_field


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
    """Return a query's score on each learned attribute, by field."""
    window = Windows(query.window[None], vectors.frame_of(listing).reduction, [query.area])
    described: dict[str, Vectors] = {}
    found = {}
    for field, attribute in learned(ctx, listing).items():
        digest = attribute.method.weights.digest
        if digest not in described:
            described[digest] = attribute.method.describe(window)
        found[field] = float(attribute.scores(described[digest])[0])
    return found
