"""Train the triplet network on a collection."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from laidline.analysis.retrieval import codes
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.errors import LaidlineError
from laidline.methods.base import Weights, Windows
from laidline.progress import Progress, silent
from laidline.store.checkpoints import Checkpoints
from laidline.store.workspace import explained
from laidline.workflows.context import Context
from laidline.workflows.measuring import known_groups, methods, model_cards, self_fitting, vectors

RECIPES = ("fast", "paper")


@dataclass(frozen=True)
class Settings:
    recipe: str = "fast"
    minutes: float | None = None
    """With neither this nor `steps`, training runs until it stops improving."""
    steps: int | None = None
    group_by: str | None = None
    start_from: str | None = None
    seed: int = 0


def _start(ctx: Context, settings: Settings) -> Weights | None:
    if settings.start_from is None:
        return None
    chosen = methods.choice(ctx, settings.start_from)
    if chosen.kind != "triplet" or (method := methods.method_for(ctx, chosen)) is None:
        raise LaidlineError(
            f'"{chosen.name}" is not a triplet network, so training cannot start from it.'
        )
    own = "fast" if method.weights.settings["flat_fielded"] else "paper"
    if own != settings.recipe:
        raise LaidlineError(
            f'"{chosen.name}" expects images prepared by the {own} recipe. Choose that one.'
        )
    return method.weights


def labels(listing: Listing, group_by: str | None) -> tuple[Positions, Positions]:
    """Labels and families. Two views of one paper look unalike, so they get two labels."""
    self_fitting.require_images(listing, "train")
    families = known_groups.families(listing, group_by)
    if (count := len(np.unique(families))) < self_fitting.MIN_IMAGES:
        what = f'groups by "{group_by}"' if group_by else "records with images"
        raise LaidlineError(
            f"It takes at least {self_fitting.MIN_IMAGES} {what} to train, since some are held out "
            f"for validation. There are {count}: add {self_fitting.MIN_IMAGES - count} more."
        )
    if group_by is None:
        return codes(listing.windows), families
    known = known_groups.known_groups(listing, group_by).tolist()
    return codes(
        [(group, s.view) for group, s in zip(known, listing.samples, strict=True)]
    ), families


def train(
    ctx: Context, collection: str, name: str, settings: Settings, progress: Progress = silent
) -> dict[str, Any]:
    """Gives the new model's card. Called again after a stop, it goes on from its last check."""
    from laidline.device import best_device
    from laidline.training import fast, loop, paper, recipe

    name, listing = model_cards.free_name(ctx, name), ctx.listing(collection)
    if settings.recipe not in RECIPES or not all(
        n is None or n > 0 for n in (settings.minutes, settings.steps)
    ):
        raise LaidlineError("The recipe must be fast or paper, and a budget must be above 0.")
    label, family = labels(listing, settings.group_by)
    start, frame, device = _start(ctx, settings), vectors.frame_of(listing), best_device()

    def pieces() -> Iterator[Windows]:
        for at in range(0, len(label), vectors.BATCH):
            yield vectors.load_windows(ctx, frame, listing.windows[at : at + vectors.BATCH])
            progress("Loading windows", min(at + vectors.BATCH, len(label)), len(label))

    make = fast.Fast if settings.recipe == "fast" else paper.Paper
    trainer = loop.Trainer(
        make(recipe.Data(pieces(), label, family), device, settings.seed),
        device,
        settings.seed,
        start,
    )
    same_run = (
        listing.digest,
        label.tolist(),
        family.tolist(),
        settings.recipe,
        settings.seed,
        start and start.digest,
        device.type,
    )
    signature, kept = (
        hashlib.sha256(repr(same_run).encode()).hexdigest()[:24],
        Checkpoints(ctx.workspace.files, name),
    )
    if (state := kept.load(signature)) is not None:
        trainer.resume(state)
    else:
        kept.clear()
    limits = loop.Limits(60 * (settings.minutes or np.inf), settings.steps or loop.Limits.steps)
    with explained(ctx.workspace.root):
        weights = trainer.run(
            limits,
            progress,
            lambda: kept.save(signature, trainer.checkpoint(), trainer.course.curve),
        )

    course = trainer.course
    labelled = set(methods.choice(ctx, settings.start_from).labelled if start else ())
    if settings.group_by:  # validation chose the weights, so its labels count too
        labelled |= set(map(methods.image_mark, listing.samples))
    told = f'with the groups in "{settings.group_by}"' if settings.group_by else "without labels"
    card = {
        **model_cards.data_card(
            listing,
            f'Trained on "{listing.collection.name}" by the {settings.recipe} recipe, {told}.',
        ),
        "settings": asdict(settings),
        "device": device.type,
        "steps": course.steps,
        "tiles": course.steps * trainer.recipe.tiles_per_step,
        "seconds": course.seconds,
        "validation_mrr": course.best_mrr,
        "stopped": trainer.reason_to_stop(limits),
        "curve": course.curve,
        "labelled": sorted(labelled),
    }
    card = model_cards.keep(ctx, name, weights, card)
    kept.clear()
    return card


def curve(ctx: Context, name: str) -> list[list[float]]:
    """Step, seconds, loss and validation MRR at each check, of a model or of a run under way."""
    with suppress(LaidlineError):
        return list(methods.choice(ctx, name).card.get("curve", []))
    return Checkpoints(ctx.workspace.files, name).curve()
