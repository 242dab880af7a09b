"""Keep, export and import models. A model records how it was made, and never changes."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from laidline.errors import ConflictError, LaidlineError
from laidline.methods import registry, weights_file
from laidline.methods.base import Downloaded, Weights, Windows, measured_parts
from laidline.records import Role
from laidline.store import models
from laidline.store.workspace import now
from laidline.tables.listing import Listing
from laidline.tables.text import find
from laidline.workflows import methods
from laidline.workflows.context import Context
from laidline.workflows.manage import checked_name

MAX_BYTES = 200_000_000
_AUTHORS = "Weights of Lackey, Grootveld and Klein (2020), or of their code."


def free_name(ctx: Context, name: str) -> str:
    """Asked before the work begins, so that none is wasted on a name that is taken."""
    ctx.require(Role.EDITOR, "make a model")
    name = checked_name(name, "model")
    if find(name, [*registry.KINDS, *(model.name for model in models.every(ctx.workspace))]):
        raise ConflictError(f'"{name}" is already a method or a model. Choose another name.')
    return name


def data_card(listing: Listing, about: str) -> dict[str, Any]:
    """What a model records of the collection that it is fitted on."""
    collection = listing.collection
    return {
        "about": about + " These are simulated papers." * collection.simulated,
        "collection": collection.name,
        "collection_keys": [collection.key],
        "collection_revision": collection.revision,
        "images": len(listing.samples),
        "images_sha256": hashlib.sha256(
            "".join(s.sha256 for s in listing.samples).encode()
        ).hexdigest(),
        "frame": vars(collection.frame) if collection.frame else None,
        "simulated": collection.simulated,
    }


def keep(
    ctx: Context, name: str, weights: Weights, card: Mapping[str, Any], home: int | None = None
) -> dict[str, Any]:
    whole = {
        "made": now(),
        "by": ctx.actor.name,
        **card,
        "kind": weights.kind,
        "weights_sha256": weights.digest,
    }
    models.save(ctx.workspace, name, home, whole, weights_file.dumps(weights, whole))
    return whole


def every(ctx: Context) -> list[methods.Choice]:
    return [choice for choice in methods.choices(ctx).values() if choice.card]


def export(ctx: Context, name: str) -> bytes:
    chosen = methods.choice(ctx, name)
    if not chosen.card and not registry.KINDS[chosen.kind].shipped:
        raise LaidlineError(f'"{chosen.name}" is built in, and has no weights to export.')
    method = methods.method_for(ctx, chosen)
    assert method is not None
    return weights_file.dumps(method.weights, chosen.card or {"about": chosen.about})


def _try_out(weights: Weights) -> None:
    """A model that cannot describe a window is refused now, not when it is first used."""
    window = Windows(np.random.default_rng(0).integers(20_000, 40_000, (2, 128, 128), np.uint16))
    try:
        method = registry.build(weights)
        finite = all(np.isfinite(array).all() for array in weights.arrays.values())
        if not any(isinstance(part, Downloaded) for part in measured_parts(method)):
            vectors = method.describe(window)
            finite &= bool(np.isfinite(method.distances(vectors, vectors)).all())
    except (LookupError, RuntimeError, TypeError, ValueError):
        finite = False
    if not finite:
        raise LaidlineError("the model is damaged, or comes from a newer Laidline.")


def import_model(ctx: Context, name: str, file: str, data: bytes) -> dict[str, Any]:
    """From an export of Laidline's, or from the authors' Keras file with their preprocessing."""
    from laidline.methods import keras

    name = free_name(ctx, name)
    try:
        if len(data) > MAX_BYTES:
            raise LaidlineError(f"the file is over the limit of {MAX_BYTES // 10**6} MB.")
        if data.startswith(keras.SIGNATURE):
            weights, card = keras.read_keras(data), dict[str, Any](about=_AUTHORS)
        else:
            weights, card = weights_file.loads(data)
        _try_out(weights)
    except LaidlineError as error:
        raise LaidlineError(f"{file}: {error}") from error
    about = str(card.get("about", "Imported."))
    return keep(
        ctx, name, weights, {**card, "about": about, "collection_keys": [], "imported_from": file}
    )
