"""Train the triplet network on a collection."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from laidline.analysis.retrieval import codes, connected
from laidline.device import best_device, is_out_of_memory, turn_on
from laidline.domain.arrays import Positions
from laidline.domain.listing import Listing
from laidline.errors import LaidlineError
from laidline.methods.base import Weights, Windows
from laidline.progress import Progress, silent
from laidline.store.checkpoints import Checkpoints
from laidline.store.workspace import explained
from laidline.workflows.context import Context
from laidline.workflows.measuring import (
    cuts,
    first_fit,
    known_groups,
    methods,
    model_cards,
    twins,
    vectors,
)

if TYPE_CHECKING:
    import torch

RECIPES = ("fast", "paper")

_LEAST_FAMILIES = 5
"""Three are held out, and a triplet takes two more."""


@dataclass(frozen=True)
class Settings:
    """What the user chooses about a run."""

    recipe: str = "fast"
    minutes: float | None = None
    """With neither this nor `steps`, training runs until it stops improving."""
    steps: int | None = None
    group_by: str | None = None
    start_from: str | None = None
    seed: int = 0


def _check(settings: Settings) -> None:
    budgets = [budget for budget in (settings.minutes, settings.steps) if budget is not None]
    if settings.recipe not in RECIPES or not all(budget > 0 for budget in budgets):
        raise LaidlineError("The recipe must be fast or paper, and a budget must be above 0.")


def _starting_weights(ctx: Context, settings: Settings) -> Weights | None:
    if settings.start_from is None:
        return None
    chosen = methods.choice(ctx, settings.start_from)
    method = methods.method_for(ctx, chosen) if chosen.kind == "triplet" else None
    if method is None:
        raise LaidlineError(
            f'"{chosen.name}" is not a triplet network, so training cannot start from it.'
        )
    its_recipe = "fast" if method.weights.settings["flat_fielded"] else "paper"
    if its_recipe != settings.recipe:
        raise LaidlineError(
            f'"{chosen.name}" expects images prepared by the {its_recipe} recipe. Choose that one.'
        )
    return method.weights


def labels(ctx: Context, listing: Listing, group_by: str | None) -> tuple[Positions, Positions]:
    """Return each sample's label and family. Two views of a paper look unalike, so they differ.

    A family is a paper with all its twins, and is held out whole.
    """
    first_fit.require_images(listing, "train")
    records = twins.records_of_samples(listing)
    groups = known_groups.known_groups(listing, group_by) if group_by else codes(records.tolist())
    families = connected([codes(twins.papers_of(ctx, listing)[records].tolist()), groups])
    what = f'groups by "{group_by}"' if group_by else "records with images"
    for numbers, least, noun in (
        (groups, first_fit.MIN_IMAGES, what),
        (families, _LEAST_FAMILIES, "different papers"),
    ):
        if (count := len(np.unique(numbers))) < least:
            raise LaidlineError(
                f"It takes at least {least} {noun} to train, since some are held out for "
                f"validation. There are {count}: add {least - count} more."
            )
    if group_by is None:
        return codes(listing.windows), families
    views = [sample.view for sample in listing.samples]
    return codes(list(zip(groups.tolist(), views, strict=True))), families


def _windows_in_pieces(ctx: Context, listing: Listing, progress: Progress) -> Iterator[Windows]:
    frame = vectors.frame_of(listing)
    samples = listing.samples
    for start in range(0, len(samples), vectors.BATCH):
        end = min(start + vectors.BATCH, len(samples))
        yield cuts.load(ctx.workspace.files, frame, samples[start:end])
        progress("Loading windows", end, len(samples))


def _run(
    ctx: Context,
    listing: Listing,
    settings: Settings,
    checkpoints: Checkpoints,
    device: "torch.device",
    progress: Progress,
) -> tuple[Weights, dict[str, Any]]:
    """Train from the last checkpoint of the same run, and return the weights and how it went."""
    from laidline.training import fast, loop, paper, recipe

    numbers, families = labels(ctx, listing, settings.group_by)
    start = _starting_weights(ctx, settings)
    data = recipe.Data(_windows_in_pieces(ctx, listing, progress), numbers, families)
    make_recipe = fast.Fast if settings.recipe == "fast" else paper.Paper
    trainer = loop.Trainer(make_recipe(data, device, settings.seed), device, settings.seed, start)

    what_makes_the_run = (
        listing.digest,
        numbers.tolist(),
        families.tolist(),
        settings.recipe,
        settings.seed,
        start.digest if start else None,
        device.type,
    )
    signature = hashlib.sha256(repr(what_makes_the_run).encode()).hexdigest()[:24]
    state = checkpoints.load(signature)
    if state is None:
        checkpoints.clear()
    else:
        trainer.resume(state)

    def keep_checkpoint() -> None:
        checkpoints.save(signature, trainer.checkpoint(), trainer.course.curve)

    limits = loop.Limits(
        seconds=60 * (settings.minutes or np.inf), steps=settings.steps or loop.Limits.steps
    )
    with explained(ctx.workspace.root):
        weights = trainer.run(limits, progress, keep_checkpoint)
    course = trainer.course
    return weights, {
        "device": device.type,
        "steps": course.steps,
        "tiles": course.steps * trainer.recipe.tiles_per_step,
        "seconds": course.seconds,
        "validation_mrr": course.best_mrr,
        "stopped": trainer.reason_to_stop(limits),
        "curve": course.curve,
    }


def _card(ctx: Context, listing: Listing, settings: Settings) -> dict[str, Any]:
    labelled: set[str] = set()
    told = "from its images alone"
    if settings.start_from:
        labelled |= methods.choice(ctx, settings.start_from).labelled
    if settings.group_by:  # validation chose the weights, so its labels count too
        labelled |= {methods.image_mark(sample) for sample in listing.samples}
        told = f'with the groups in "{settings.group_by}"'
    about = f'Trained on "{listing.collection.name}" by the {settings.recipe} recipe, {told}.'
    return {
        **model_cards.data_card(listing, about),
        "settings": asdict(settings),
        "labelled": sorted(labelled),
    }


def train(
    ctx: Context, collection: str, name: str, settings: Settings, progress: Progress = silent
) -> dict[str, Any]:
    """Train a new model, and return its card. After a stop, it goes on from its last check."""
    name = model_cards.free_name(ctx, name)
    listing = ctx.listing(collection)
    _check(settings)
    checkpoints = Checkpoints(ctx.workspace.files, name)
    device = best_device()
    try:
        with turn_on(device):
            weights, course = _run(ctx, listing, settings, checkpoints, device, progress)
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise LaidlineError(
            "There is not enough memory to train on this collection. Close other programs, or "
            "train on a smaller one."
        ) from error
    card = model_cards.keep(ctx, name, weights, _card(ctx, listing, settings) | course)
    checkpoints.clear()
    return card


def curve(ctx: Context, name: str) -> list[list[float]]:
    """Return the step, seconds, loss and validation MRR at each check of a model or of a run."""
    with suppress(LaidlineError):
        return list(methods.choice(ctx, name).card.get("curve", []))
    return Checkpoints(ctx.workspace.files, name).curve()
