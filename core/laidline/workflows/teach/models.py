"""Keep, export and import models. A model records how it was made, and never changes."""

from typing import Any

import numpy as np

from laidline.errors import LaidlineError
from laidline.methods import registry, weights_file
from laidline.methods.base import Downloaded, Weights, Windows, measured_parts
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods
from laidline.workflows.measuring.model_cards import free_name, keep

MAX_BYTES = 200_000_000
_AUTHORS = "Weights of Lackey, Grootveld and Klein (2020), or of their code."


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
        raise error.about(file) from error
    about = str(card.get("about", "Imported."))
    return keep(
        ctx, name, weights, {**card, "about": about, "collection_keys": [], "imported_from": file}
    )
