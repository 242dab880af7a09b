"""Learn a similarity and attributes from an assessment."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.positions import Mask, Positions
from laidline.domain.text import unused
from laidline.errors import LaidlineError
from laidline.methods.base import nested
from laidline.perception import forest, ranksvm, similarity
from laidline.perception.splits import IMAGES, PAIRS
from laidline.progress import Progress, silent
from laidline.store import collections
from laidline.workflows.context import Context
from laidline.workflows.measuring import known_groups, methods, model_cards, spaces
from laidline.workflows.measuring.attributes import KIND
from laidline.workflows.teach import judgements
from laidline.workflows.teach.teachable import targets

SIMILARITY = "similarity"


@dataclass(frozen=True)
class Settings:
    form: str = forest.SYMMETRIC
    dimensions: int = similarity.DIMENSIONS
    test: tuple[str, str] | None = None
    """A field and the value that marks the test images. Else they are drawn at random."""


def _test_mask(listing: Listing, positions: Positions, test: tuple[str, str] | None) -> Mask | None:
    if test is None:
        return None
    mask = listing.column(listing.field(test[0])).holds([test[1]])[positions]
    if not 3 <= mask.sum() <= len(mask) - 3:
        raise LaidlineError(
            f'{mask.sum()} of the {len(mask)} judged images have {test[0]} "{test[1]}". '
            "Both sides need at least 3."
        )
    return mask


def _publish(
    ctx: Context,
    space: spaces.Space,
    name: str,
    arrays: Mapping[str, Any],
    form: str,
    card: dict[str, Any],
) -> None:
    own = nested("perceived", [space.method.weights], {"form": form}, arrays)
    model_cards.keep(ctx, name, own, {**card, "slow": space.choice.slow})


def verdict_on(scored: similarity.Scored) -> str:
    if scored.spearman is None:
        return "There are too few judgements to score it on unseen images."
    better = scored.spearman > (scored.raw_spearman or 0) + 0.01
    return (
        f"Spearman {scored.spearman:.2f} on unseen images, "
        f"{'above' if better else 'no better than'} the raw distance "
        f"({scored.raw_spearman or 0:.2f})."
    )


def fit(
    ctx: Context,
    collection: str,
    assessment: str,
    method: str | None,
    settings: Settings | None = None,
    progress: Progress = silent,
    name: str | None = None,
) -> dict[str, Any]:
    """Gives the fit's card. The similarity becomes a model; the attributes become scores."""
    ctx.require(Role.EDITOR, "learn from judgements")
    settings, listing = settings or Settings(), ctx.listing(collection)
    source, chosen = (
        judgements.assessment(ctx, collection, assessment),
        methods.choice(ctx, method, listing.collection),
    )
    wanted = targets(listing, judgements.load(ctx, collection, assessment))
    if wanted.similarity is None and not wanted.attributes:
        raise LaidlineError(" ".join(wanted.lacking))
    name = model_cards.free_name(
        ctx, name or unused(f"{source.name}-{chosen.name}"[:90], methods.choices(ctx))
    )
    test, families = (
        _test_mask(listing, wanted.positions, settings.test),
        known_groups.families(listing)[wanted.positions],
    )
    space = spaces.space(ctx, collection, chosen.name, progress)
    every, vectors = (
        space.vectors,
        space.vectors[[space.listing.position(listing.samples[at].key) for at in wanted.positions]],
    )
    whose = (
        f"the {'simulated ' * source.simulated}{'ratings' if wanted.derived else 'judgements'} "
        f'"{source.name}"'
    )
    card = model_cards.data_card(listing, f"Learned from {whose}, over {chosen.name}.") | {
        "assessment": source.name,
        "assessment_key": source.key,
        "assessment_revision": source.revision,
        "simulated_judgements": source.simulated,
        "method": chosen.name,
        "settings": asdict(settings),
        "lacking": wanted.lacking,
        "labelled": sorted(
            {methods.image_mark(listing.samples[at]) for at in wanted.positions} | chosen.labelled
        ),
    }
    arrays, scores = dict[str, Any](), dict[str, Any]()
    for number, (attribute, pairs) in enumerate(wanted.attributes.items()):
        progress("Learning attributes", number, len(wanted.attributes))
        scores[attribute] = {
            split: asdict(s) for split, s in ranksvm.score(vectors, pairs, families, test).items()
        }
        arrays[f"direction {number}"] = direction = ranksvm.fit(vectors, pairs)
        arrays[f"centiles {number}"] = np.percentile(every @ direction, np.arange(101))
    found: dict[str, Any] = {"attributes": scores, SIMILARITY: None, "model": None}
    if wanted.similarity is not None:
        ticks = iter(range(1, 100))
        raw, how = space.method.distances(vectors, vectors), (settings.form, settings.dimensions)
        scored = similarity.score(
            vectors,
            raw,
            wanted.similarity,
            families,
            test,
            *how,
            lambda: progress("Growing forests", n := next(ticks), max(n + 1, 6)),
        )
        model, residual = similarity.fit(vectors, wanted.similarity, *how)
        found |= {
            SIMILARITY: {split: asdict(s) for split, s in scored.items()},
            "model": name,
            "residual": residual.tolist(),
            "summary": verdict_on(scored[IMAGES]),
        }
        _publish(
            ctx,
            space,
            name,
            model,
            settings.form,
            card | {"about": f"{card['about']} {found['summary']}"},
        )
    weights = nested(KIND, [space.method.weights], {}, arrays)
    card = model_cards.keep(
        ctx, secrets.token_hex(8), weights, card | found, home=listing.collection.key
    )
    with ctx.workspace.writing() as db:
        collections.update(db, listing.collection.key)  # its scores have changed
    return card


def score_rows(card: Mapping[str, Any]) -> list[dict[str, Any]]:
    every = {**({SIMILARITY: card[SIMILARITY]} if card[SIMILARITY] else {}), **card["attributes"]}
    return [
        {
            "target": target,
            "split": split,
            **{k: v for k, v in own[split].items() if k != "plotted"},
            "optimistic": split == PAIRS,
        }
        | ({"model": card["model"]} if target == SIMILARITY else {})
        for target, own in every.items()
        for split in (IMAGES, PAIRS)
    ]
