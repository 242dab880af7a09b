"""Which collections a model comes from, directly or through the models that it was made of.

A model's name and card speak of those collections, so only a person who sees them all may see it.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from laidline.cache import Version, derived
from laidline.domain.text import find, folded
from laidline.store import collections, models
from laidline.store.models import Model
from laidline.store.workspace import Workspace
from laidline.workflows.context import Context


def _names_a_part(card: Mapping[str, Any], name: str) -> bool:
    """Tell whether a card says that its model was made from the model of this name."""
    parts = [
        card.get("method"),
        card.get("settings", {}).get("start_from"),
        *card.get("parts", ()),
        *card.get("map_alone", ()),
    ]
    if find(name, filter(None, parts)):
        return True
    # The first release listed a combination's parts only in its description: "a 50%, b 50%."
    listed = rf"(^|, ){re.escape(name)} \d+%"
    return card["kind"] == "combined" and bool(re.search(listed, card["about"]))


def _is_made_of(card: Mapping[str, Any], other: Model) -> bool:
    """Tell whether a card is of a model that was made from another, or is a copy of it."""
    if "imported_from" in card:  # the file may have been exported at any earlier time
        is_copy = card["weights_sha256"] == other.card["weights_sha256"]
        return is_copy or any(_names_a_part(card, name) for name in other.names)
    return not other.binned and _names_a_part(card, other.name)


def _of_card(
    workspace: Workspace, card: Mapping[str, Any], earlier: Iterable[tuple[Model, frozenset[int]]]
) -> frozenset[int]:
    keys = set(card.get("collection_keys", ()))
    for other, its_keys in earlier:
        if other.home is None and _is_made_of(card, other):
            keys |= its_keys
    if "imported_from" in card:
        named = folded(card.get("collection", ""))
        keys |= {each.key for each in collections.every(workspace) if folded(each.name) == named}
    return frozenset(keys)


@derived
def _traced(workspace: Workspace, _version: Version) -> list[tuple[Model, frozenset[int]]]:
    """Return each model with its sources. A model can come only from earlier ones."""
    traced: list[tuple[Model, frozenset[int]]] = []
    for model in models.including_binned(workspace):
        traced.append((model, _of_card(workspace, model.card, traced)))
    return traced


def of_every_model(workspace: Workspace) -> list[tuple[Model, frozenset[int]]]:
    """Return each model, in the bin or not, with the keys of the collections that it comes from."""
    return _traced(workspace, workspace.version)


def of_new_card(workspace: Workspace, card: Mapping[str, Any]) -> frozenset[int]:
    """Return the keys of the collections that a model that is about to be kept comes from."""
    return _of_card(workspace, card, of_every_model(workspace))


def visible(ctx: Context) -> list[tuple[Model, frozenset[int]]]:
    """Return the models outside the bin that this person may see, with their sources."""
    return [
        (model, keys)
        for model, keys in of_every_model(ctx.workspace)
        if not model.binned and all(map(ctx.sees, keys))
    ]


def names_a_hidden_model(ctx: Context, text: str) -> bool:
    """Tell whether a stored text, such as a line of history, names a model that is hidden."""
    for model, keys in of_every_model(ctx.workspace):
        if model.home is None and not all(map(ctx.sees, keys)):
            for name in model.names:
                if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE):
                    return True
    return False
