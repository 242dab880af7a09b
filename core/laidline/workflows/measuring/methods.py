"""Turn the name of a method or a model into something that can be run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from laidline.cache import derived
from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.domain.records import Sample
from laidline.domain.text import find
from laidline.errors import NotFoundError
from laidline.methods import registry, weights_file
from laidline.methods.base import Method
from laidline.store import collections, history, models
from laidline.store.workspace import Workspace
from laidline.workflows.context import Context


@dataclass(frozen=True)
class Choice:
    """A method or a model, as offered to the user."""

    name: str
    kind: str
    about: str
    card: Mapping[str, Any] = field(default_factory=dict)

    @property
    def slow(self) -> bool:
        return bool(self.card.get("slow", registry.KINDS[self.kind].slow))

    @property
    def largest(self) -> int:
        return int(self.card.get("largest", registry.KINDS[self.kind].largest))

    @property
    def labelled(self) -> frozenset[str]:
        """The images whose labels it learned from, by `image_mark`."""
        return frozenset(self.card.get("labelled", ()))

    @property
    def fits_itself(self) -> bool:
        return not self.card and registry.KINDS[self.kind].fits_itself


def image_mark(sample: Sample) -> str:
    return sample.sha256[:16]


def choices(ctx: Context) -> dict[str, Choice]:
    found = {
        name: Choice(name, name, f"{kind.about} {registry.SIMULATED_NOTE * kind.shipped}".strip())
        for name, kind in registry.KINDS.items()
        if kind.listed
    }
    for name, home, card in models.every(ctx.workspace):
        if home is None and all(map(ctx.sees, card.get("collection_keys", ()))):
            found[name] = Choice(name, card["kind"], card["about"], card)
    return found


def choice(ctx: Context, name: str | None, collection: Collection | None = None) -> Choice:
    """With no name, the collection's default."""
    known = choices(ctx)
    if name is None:
        return known.get(collection.default_method if collection else "", known[registry.DEFAULT])
    if (found := find(name, known)) is None:
        raise NotFoundError(
            f'There is no method or model "{name}". Choose from: {", ".join(known)}.'
        )
    return known[found]


def method_for(ctx: Context, chosen: Choice, collection_key: int | None = None) -> Method | None:
    """None if the method has yet to fit itself to this collection."""
    home = collection_key if chosen.fits_itself else None
    stored = [m for m in models.every(ctx.workspace) if (m.name, m.home) == (chosen.name, home)]
    if chosen.fits_itself and not stored:
        return None
    if stored:
        return _stored_method(ctx.workspace, stored[0])
    return registry.build(registry.built_in(chosen.name))


@derived
def _stored_method(workspace: Workspace, model: models.Model) -> Method:
    return registry.build(weights_file.loads(models.weights(workspace, model))[0])


def set_default(ctx: Context, collection: str, name: str) -> None:
    ctx.require(Role.EDITOR, "choose a collection's method")
    key, name = ctx.collection(collection).key, choice(ctx, name).name
    with ctx.workspace.writing() as db:
        collections.update(db, key, default_method=name)
        history.note(db, ctx.actor.name, key, f"Made {name} the default method")
