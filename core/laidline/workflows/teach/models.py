"""List, rename, bin, export and import models. A model's weights never change."""

from typing import Any

import numpy as np
from pydantic import BaseModel

from laidline.domain.actors import Role
from laidline.domain.names import checked_name
from laidline.domain.text import folded
from laidline.errors import LaidlineError, NotAllowedError
from laidline.methods import registry, weights_file
from laidline.methods.base import Downloaded, Weights, Windows, measured_parts
from laidline.store import bin, collections, history, models
from laidline.store.workspace import Connection
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods, model_cards, model_sources

MAX_BYTES = 200_000_000
NO_COLLECTION = 0
"""Stands in the bin for a model that is of no one collection. No limited link sees it."""
_AUTHORS = "Weights of Lackey, Grootveld and Klein (2020), or of their code."
_DAMAGED = "the model is damaged, or comes from a newer Laidline."


class _TrainingSettings(BaseModel):
    start_from: str | None = None


class _CardInFile(BaseModel):
    """The parts of an imported card that Laidline goes on to read, with their types."""

    about: str = ""
    collection: str = ""
    method: str = ""
    parts: list[str] = []
    map_alone: dict[str, float] = {}
    settings: _TrainingSettings = _TrainingSettings()
    labelled: list[str] = []
    largest: int = 0
    slow: bool = False
    simulated_judgements: bool = False
    curve: list[tuple[float, float, float | None, float]] = []


def every(ctx: Context) -> list[methods.Choice]:
    """Return the models that this person may use, the oldest first."""
    return [choice for choice in methods.choices(ctx).values() if choice.card]


def _to_change(ctx: Context, name: str, action: str) -> tuple[models.Model, frozenset[int]]:
    """Return a model that this person may rename or bin, and the collections that it is from."""
    ctx.require(Role.EDITOR, f"{action} a model")
    chosen = methods.choice(ctx, name)
    if not chosen.card:
        raise LaidlineError(f'"{chosen.name}" is built in, so you cannot {action} it.')
    users = [
        collection.key
        for collection in collections.every(ctx.workspace)
        if collection.default_method == chosen.name
    ]
    if not all(map(ctx.sees, [_place_in_bin(chosen.collection_keys), *users])):
        raise NotAllowedError(f"Only someone who sees every collection can {action} this model.")
    named = (model for model in models.every(ctx.workspace) if model.home is None)
    model = next(model for model in named if model.name == chosen.name)
    return model, chosen.collection_keys


def _place_in_bin(collection_keys: frozenset[int]) -> int:
    """Return the collection under which a model from these collections is binned."""
    if len(collection_keys) == 1:
        return min(collection_keys)
    return NO_COLLECTION


def _write_sources(db: Connection, traced: list[tuple[models.Model, frozenset[int]]]) -> None:
    """Write down where older models come from, which is traced by names that are about to go."""
    for model, keys in traced:
        if keys != set(model.card.get("collection_keys", ())):
            models.set_sources(db, model, keys)


def rename(ctx: Context, name: str, new_name: str) -> str:
    """Rename a model, and return the new name. Defaults and saved examinations follow it."""
    model, keys = _to_change(ctx, name, "rename")
    new_name = checked_name(new_name, "model")
    if new_name == model.name:
        return new_name
    if folded(new_name) != folded(model.name):
        model_cards.free_name(ctx, new_name)
    traced = model_sources.of_every_model(ctx.workspace)
    with ctx.workspace.writing() as db:
        _write_sources(db, traced)
        models.rename(db, model, new_name)
        what = f'Renamed the model "{model.name}" to "{new_name}"'
        history.note(db, ctx.actor.name, _place_in_bin(keys), what)
    return new_name


def delete(ctx: Context, name: str) -> None:
    """Move a model to the bin. Where it was the default, the built-in default takes over."""
    model, keys = _to_change(ctx, name, "delete")
    traced = model_sources.of_every_model(ctx.workspace)
    who = ctx.actor.name
    with ctx.workspace.writing() as db:
        _write_sources(db, traced)
        for collection in models.move_to_bin(db, model):
            what = f"Moved the default model to the bin, so {registry.DEFAULT} is the default"
            history.note(db, who, collection, what)
        bin.mark(db, _place_in_bin(keys), f'The model "{model.name}"', who, "model", model.key)


def export(ctx: Context, name: str) -> bytes:
    """Return a model and its card as the content of a .safetensors file."""
    chosen = methods.choice(ctx, name)
    if not chosen.card and not registry.KINDS[chosen.kind].shipped:
        raise LaidlineError(f'"{chosen.name}" is built in, and has no weights to export.')
    method = methods.method_for(ctx, chosen)
    assert method is not None
    return weights_file.dumps(method.weights, chosen.card or {"about": chosen.about})


def _works(weights: Weights) -> bool:
    """Tell whether weights give finite distances. A part that needs a download is not run."""
    if not all(np.isfinite(array).all() for array in weights.arrays.values()):
        return False
    method = registry.build(weights)
    if any(isinstance(part, Downloaded) for part in measured_parts(method)):
        return True
    noise = np.random.default_rng(0).integers(20_000, 40_000, (2, 128, 128), np.uint16)
    vectors = method.describe(Windows(noise))
    return bool(np.isfinite(method.distances(vectors, vectors)).all())


def read_model(data: bytes) -> tuple[Weights, dict[str, Any]]:
    """Return the weights and the card in a file. A bad model is refused now, not on first use."""
    from laidline.methods import keras

    if len(data) > MAX_BYTES:
        raise LaidlineError(f"the file is over the limit of {MAX_BYTES // 10**6} MB.")
    card: dict[str, Any] = {"about": _AUTHORS}
    if data.startswith(keras.SIGNATURE):
        weights = keras.read_keras(data)
    else:
        weights, card = weights_file.loads(data)
    try:
        _CardInFile.model_validate(card)
        works = _works(weights)
    except (LookupError, RuntimeError, TypeError, ValueError) as error:
        raise LaidlineError(_DAMAGED) from error
    if not works:
        raise LaidlineError(_DAMAGED)
    return weights, card


def import_model(ctx: Context, name: str, file: str, data: bytes) -> dict[str, Any]:
    """Keep an export of Laidline's, or the authors' Keras file, as a model. Return its card."""
    name = model_cards.free_name(ctx, name)
    try:
        weights, card = read_model(data)
    except LaidlineError as error:
        raise error.about(file) from error
    # The keys in the file are those of the workspace that wrote it.
    card = {"about": "Imported.", **card, "collection_keys": [], "imported_from": file}
    return model_cards.keep(ctx, name, weights, card)
