"""Keep a fitted model with a card that says how it was made."""

import hashlib
from collections.abc import Mapping
from typing import Any

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.names import checked_name
from laidline.domain.text import find, folded, unused
from laidline.errors import ConflictError
from laidline.methods import registry, weights_file
from laidline.methods.base import Weights
from laidline.store import models
from laidline.store.workspace import now
from laidline.workflows.context import Context
from laidline.workflows.measuring import model_sources

_RESERVED_NAMES = ("measurements",)
"""Choices that pages list beside the methods."""
_SUGGESTED_LENGTH = 90


def _taken_names(ctx: Context) -> list[str]:
    stored = [model.name for model in models.every(ctx.workspace)]
    return [*registry.KINDS, *_RESERVED_NAMES, *stored]


def free_name(ctx: Context, name: str) -> str:
    """Return the name for a new model, tidied. Ask before the work, so that none is wasted."""
    ctx.require(Role.EDITOR, "make a model")
    name = checked_name(name, "model")
    if find(name, _taken_names(ctx)):
        if model_sources.names_a_hidden_model(ctx, name):
            raise ConflictError("That name cannot be used. Choose another name.")
        raise ConflictError(f'"{name}" is already a method or a model. Choose another name.')
    return name


def suggested_name(ctx: Context, name: str) -> str:
    """Return a name for a new model that is like this one, and is free."""
    name = name[:_SUGGESTED_LENGTH].strip()
    taken = set(map(folded, _taken_names(ctx)))
    return name + unused(folded(name), taken).removeprefix(folded(name))


def data_card(listing: Listing, about: str) -> dict[str, Any]:
    """Return what a model's card records of the collection that the model is fitted on."""
    collection = listing.collection
    if collection.simulated:
        about += " These are simulated papers."
    hashes = "".join(sample.sha256 for sample in listing.samples)
    return {
        "about": about,
        "collection": collection.name,
        "collection_keys": [collection.key],
        "collection_revision": collection.revision,
        "images": len(listing.samples),
        "images_sha256": hashlib.sha256(hashes.encode()).hexdigest(),
        "frame": vars(collection.frame) if collection.frame else None,
        "simulated": collection.simulated,
    }


def keep(
    ctx: Context, name: str, weights: Weights, card: Mapping[str, Any], home: int | None = None
) -> dict[str, Any]:
    """Store a model, and return its whole card. With a `home`, it belongs to that collection."""
    whole = {
        "made": now(),
        "by": ctx.actor.name,
        **card,
        "kind": weights.kind,
        "weights_sha256": weights.digest,
    }
    if weights.kind == "combined":
        whole["parts"] = [share["name"] for share in weights.settings["shares"]]
    whole["collection_keys"] = sorted(model_sources.of_new_card(ctx.workspace, whole))
    models.save(ctx.workspace, name, home, whole, weights_file.dumps(weights, whole))
    return whole
