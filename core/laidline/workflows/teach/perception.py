"""Learn a similarity and attributes from a set of judgements."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.domain.actors import Role
from laidline.domain.arrays import Mask, Positions
from laidline.domain.judgements import Assessment
from laidline.domain.listing import Listing
from laidline.errors import LaidlineError
from laidline.methods import registry
from laidline.methods.base import Vectors, nested
from laidline.perception import forest, ranksvm, similarity
from laidline.perception.splits import IMAGES, PAIRS, Holdout, Pairs
from laidline.progress import Progress, silent
from laidline.store import collections
from laidline.workflows.context import Context
from laidline.workflows.measuring import (
    attributes,
    methods,
    model_cards,
    model_sources,
    spaces,
    twins,
)
from laidline.workflows.teach import judgements, teachable

SIMILARITY = "similarity"
_MIN_ON_EACH_SIDE = 3
_CLEARLY_BETTER = 0.01
_GRADES = ((0.8, "very well"), (0.6, "well"), (0.4, "fairly well"), (0.2, "poorly"))
"""The least rank correlation that earns each word."""


@dataclass(frozen=True)
class Settings:
    """How a similarity is learned, and which images it is tested on."""

    form: str = forest.SYMMETRIC
    dimensions: int = similarity.DIMENSIONS
    test: tuple[str, str] | None = None
    """A field and the value that marks the test images. Otherwise they are drawn at random."""


def grade(spearman: float | None) -> str:
    """Return in plain words how well something follows the judges, from its rank correlation."""
    if spearman is None:
        return "too few answers to tell"
    return next((words for least, words in _GRADES if spearman >= least), "not at all")


def summary(spearman: float | None, raw_spearman: float | None) -> str:
    """Return a sentence on a learned similarity, beside the method that it was learned over."""
    if spearman is None:
        return "There are too few judgements to test it on papers that it has not seen."
    raw = raw_spearman or 0
    comparison = "better than" if spearman > raw + _CLEARLY_BETTER else "no better than"
    return (
        f"On papers that it has not seen, it follows the judges {grade(spearman)} "
        f"({spearman:.2f}, where 1 is perfect), which is {comparison} the method alone ({raw:.2f})."
    )


def _test_images(listing: Listing, positions: Positions, settings: Settings) -> Mask | None:
    if settings.test is None:
        return None
    field, value = settings.test
    is_test = listing.column(listing.field(field)).holds([value])[positions]
    if min(is_test.sum(), (~is_test).sum()) < _MIN_ON_EACH_SIDE:
        raise LaidlineError(
            f'{is_test.sum()} of the {len(is_test)} judged images have {field} "{value}". '
            f"Both sides need at least {_MIN_ON_EACH_SIDE}."
        )
    return is_test


def _card(
    listing: Listing,
    source: Assessment,
    chosen: methods.Choice,
    wanted: teachable.Targets,
    settings: Settings,
) -> dict[str, Any]:
    """Return what the similarity and the attributes both record of how they were learned."""
    answers = "ratings" if wanted.from_ratings else "judgements"
    if source.simulated:
        answers = f"simulated {answers}"
    about = f'Learned from the {answers} "{source.name}", over {registry.label(chosen.name)}.'
    judged = {methods.image_mark(listing.samples[at]) for at in wanted.positions}
    return {
        **model_cards.data_card(listing, about),
        "assessment": source.name,
        "assessment_key": source.key,
        "assessment_revision": source.revision,
        "simulated_judgements": source.simulated,
        "method": chosen.name,
        "settings": asdict(settings),
        "lacking": wanted.lacking,
        "labelled": sorted(judged | chosen.labelled),
    }


def _learn_attributes(
    every: Vectors,
    judged: Vectors,
    asked: Mapping[str, Pairs],
    holdout: Holdout,
    progress: Progress,
) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
    """Return the attributes' arrays, and each one's scores by split."""
    arrays = {}
    scores = {}
    for number, (attribute, pairs) in enumerate(asked.items()):
        progress("Learning attributes", number, len(asked))
        scored = ranksvm.score(judged, pairs, holdout)
        scores[attribute] = {split: asdict(score) for split, score in scored.items()}
        direction = ranksvm.fit(judged, pairs)
        arrays[f"direction {number}"] = direction
        arrays[f"centiles {number}"] = np.percentile(every @ direction, np.arange(101))
    return arrays, scores


def _learn_similarity(
    space: spaces.Space,
    rows: Positions,
    pairs: Pairs,
    holdout: Holdout,
    settings: Settings,
    progress: Progress,
) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
    """Return the forest's arrays, and what the fit's card says of it."""
    judged = space.vectors[rows]
    scored = similarity.score(
        judged,
        space.method.distances(judged, judged),
        pairs,
        holdout,
        form=settings.form,
        dimensions=settings.dimensions,
        progress=progress,
    )
    arrays, residual = similarity.fit(judged, pairs, settings.form, settings.dimensions)
    return arrays, {
        SIMILARITY: {split: asdict(score) for split, score in scored.items()},
        "residual": residual.tolist(),
        "summary": summary(scored[IMAGES].spearman, scored[IMAGES].raw_spearman),
    }


def fit(
    ctx: Context,
    collection: str,
    assessment: str,
    method: str | None,
    settings: Settings | None = None,
    progress: Progress = silent,
    name: str | None = None,
) -> dict[str, Any]:
    """Learn from a set of judgements over a method's vectors, and return the fit's card.

    The similarity becomes a model called `name`. The attributes become fields of the collection.
    """
    ctx.require(Role.EDITOR, "learn from judgements")
    settings = settings or Settings()
    listing = ctx.listing(collection)
    source = judgements.assessment(ctx, collection, assessment)
    chosen = methods.choice(ctx, method, listing.collection)
    wanted = teachable.targets(listing, judgements.load(ctx, collection, assessment))
    if wanted.is_empty:
        raise LaidlineError(" ".join(wanted.lacking))
    name = name or model_cards.suggested_name(ctx, f"{source.name}-{chosen.name}")
    name = model_cards.free_name(ctx, name)
    holdout = Holdout(
        families=twins.sheets_of_samples(listing)[wanted.positions],
        test=_test_images(listing, wanted.positions, settings),
    )
    space = spaces.space(ctx, collection, chosen.name, progress)
    # Images may have been added while the collection was being measured.
    rows = np.array([space.listing.position(listing.samples[at].key) for at in wanted.positions])
    card = _card(listing, source, chosen, wanted, settings)

    directions, scores = _learn_attributes(
        space.vectors, space.vectors[rows], wanted.attributes, holdout, progress
    )
    results: dict[str, Any] = {"attributes": scores, SIMILARITY: None, "model": None}
    if wanted.similarity is not None:
        trees, outcome = _learn_similarity(
            space, rows, wanted.similarity, holdout, settings, progress
        )
        results |= {**outcome, "model": name}
        perceived = nested("perceived", [space.method.weights], {"form": settings.form}, trees)
        about = f"{card['about']} {outcome['summary']}"
        model_cards.keep(ctx, name, perceived, {**card, "about": about, "slow": chosen.slow})

    key = listing.collection.key
    weights = nested(attributes.KIND, [space.method.weights], {}, directions)
    card = model_cards.keep(ctx, secrets.token_hex(8), weights, card | results, home=key)
    with ctx.workspace.writing() as db:
        collections.update(db, key)  # its learned fields have changed
    return card


def model_of(ctx: Context, card: Mapping[str, Any]) -> str | None:
    """Return the present name of the similarity that a fit learned, or None if it is deleted."""
    origin = ("assessment_key", "assessment_revision", "method")
    for model, _ in reversed(model_sources.visible(ctx)):
        is_of_this_fit = all(model.card.get(key) == card[key] for key in origin)
        if is_of_this_fit and model.home is None and card["model"] in model.names:
            return model.name
    return None


def score_rows(card: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return a fit's scores: one row for each thing that was learned and each way of testing it."""
    targets = list(card["attributes"].items())
    if card[SIMILARITY]:
        targets.insert(0, (SIMILARITY, card[SIMILARITY]))
    rows = []
    for target, by_split in targets:
        for split in (IMAGES, PAIRS):
            scores = {name: value for name, value in by_split[split].items() if name != "plotted"}
            row = {"target": target, "split": split, **scores, "optimistic": split == PAIRS}
            if by_split is card[SIMILARITY]:
                row["model"] = card["model"]
            rows.append(row)
    return rows
