"""Take a collection's default model along, with no word of the workspace that it was made in."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from laidline.domain.collection import Collection
from laidline.domain.listing import Listing
from laidline.errors import LaidlineError
from laidline.methods import registry, weights_file
from laidline.methods.base import Weights
from laidline.progress import Progress
from laidline.workflows.admin.packs import container
from laidline.workflows.collections.adding.editions.description import Description
from laidline.workflows.context import Context
from laidline.workflows.measuring import first_fit, methods, model_cards
from laidline.workflows.teach import models

_FACTS = ("largest", "slow", "labelled", "simulated_judgements")
"""All that a packed model's card holds."""


@dataclass(frozen=True)
class PackedModel:
    """The weights of a pack's model, and the few facts that travel with them."""

    weights: Weights
    facts: Mapping[str, Any]


def _without_names(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Call each part of a combination by its kind, since its name may speak of anything."""
    plain = dict(settings)
    if "parts" in settings:
        plain["parts"] = [
            {**part, "settings": _without_names(part["settings"])} for part in settings["parts"]
        ]
    if "shares" in settings:
        pairs = zip(settings["shares"], settings["parts"], strict=True)
        plain["shares"] = [{**share, "name": part["kind"]} for share, part in pairs]
    return plain


def to_pack(ctx: Context, listing: Listing, progress: Progress) -> tuple[str, bytes | None]:
    """Return the name of the default method, and its weights file unless it is built in."""
    chosen = methods.choice(ctx, None, listing.collection)
    has_fit = chosen.fits_itself and listing.samples
    if not chosen.card and not has_fit:
        return chosen.name, None
    weights = first_fit.fitted(ctx, listing, chosen, progress).weights
    own_marks = set(map(methods.image_mark, listing.samples))
    facts = {
        "largest": chosen.largest,
        "slow": chosen.slow,
        "labelled": sorted(chosen.labelled & own_marks),
        "simulated_judgements": bool(chosen.card.get("simulated_judgements")),
    }
    is_its_own = chosen.collection_keys == {listing.collection.key}
    name = chosen.name if is_its_own else f"packed {chosen.kind}"
    anonymous = replace(weights, settings=_without_names(weights.settings))
    return name, weights_file.dumps(anonymous, facts)


def in_pack(reader: container.Reader, description: Description) -> PackedModel | None:
    """Return the pack's model after trying it out, or None if its method is built in."""
    if reader.holds(container.MODEL):
        weights, card = models.read_model(reader.read(container.MODEL))
        return PackedModel(weights, {name: card[name] for name in _FACTS if name in card})
    kind = registry.KINDS.get(description.method)
    if kind is None or not kind.listed:
        raise LaidlineError("it needs a method of a newer Laidline. Upgrade to open it.")
    return None


def keep(ctx: Context, collection: Collection, description: Description, model: PackedModel) -> str:
    """Store a pack's model, unless an earlier edition brought the same. Return its name here."""
    for choice in methods.choices(ctx).values():
        is_equal = choice.card.get("weights_sha256") == model.weights.digest
        if is_equal and choice.collection_keys == {collection.key}:
            return choice.name
    about = f'{registry.KINDS[model.weights.kind].about} It came with "{description.title}".'
    if description.simulated:
        about += " These are simulated papers."
    if model.facts.get("simulated_judgements"):
        about += " The judgements were simulated."
    card = {
        **model.facts,
        "about": about,
        "collection": collection.name,
        "collection_keys": [collection.key],
        "simulated": description.simulated,
    }
    name = model_cards.suggested_name(ctx, description.method)
    model_cards.keep(ctx, name, model.weights, card)
    return name
