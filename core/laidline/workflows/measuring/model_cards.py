"""Keep a fitted model with a card that says how it was made."""

import hashlib
from collections.abc import Mapping
from typing import Any

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.names import checked_name
from laidline.domain.text import find
from laidline.errors import ConflictError
from laidline.methods import registry, weights_file
from laidline.methods.base import Weights
from laidline.store import models
from laidline.store.workspace import now
from laidline.workflows.context import Context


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
