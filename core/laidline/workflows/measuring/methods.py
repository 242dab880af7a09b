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
from laidline.workflows.measuring import model_sources

_NOT_YET_CHECKED = "Fitted on simulations, not yet checked on your papers."
_CHECKED = "Fitted on simulations, and calibrated on this collection's known groups."
_DIGEST_IN_FINGERPRINT = 24


@dataclass(frozen=True, kw_only=True)
class Choice:
    """A method or a model, as it is offered to the user."""

    name: str
    kind: str
    about: str
    card: Mapping[str, Any] = field(default_factory=dict)
    """How a model was made. A built-in method has none."""
    collection_keys: frozenset[int] = frozenset()
    """The collections that a model comes from. Its name and description may speak of them."""

    @property
    def slow(self) -> bool:
        """Whether measuring with it takes long enough to need a job."""
        return bool(self.card.get("slow", registry.KINDS[self.kind].slow))

    @property
    def largest(self) -> int:
        """The most items of which a page compares all pairs while the user waits."""
        return int(self.card.get("largest", registry.KINDS[self.kind].largest))

    @property
    def scaled(self) -> bool:
        """Whether a distance is judged against the neighbourhoods of its two ends."""
        return registry.KINDS[self.kind].scaled

    @property
    def ignores_marks(self) -> bool:
        """Whether it leaves out ink and scale bars, which any other takes for texture."""
        return registry.KINDS[self.kind].ignores_marks

    @property
    def labelled(self) -> frozenset[str]:
        """The images whose labels it learned from, by `image_mark`."""
        return frozenset(self.card.get("labelled", ()))

    @property
    def fits_itself(self) -> bool:
        """Whether it is a built-in method that is fitted to each collection on first use."""
        return not self.card and registry.KINDS[self.kind].fits_itself


def image_mark(sample: Sample) -> str:
    """Return the short text by which a model's card knows an image, in any workspace."""
    return sample.sha256[:16]


def _built_in(name: str, collection: Collection | None) -> Choice:
    kind = registry.KINDS[name]
    about = kind.about
    if kind.shipped:
        is_checked = collection is not None and collection.level and not collection.simulated
        about = f"{about} {_CHECKED if is_checked else _NOT_YET_CHECKED}"
    return Choice(name=name, kind=name, about=about)


def choices(ctx: Context, collection: Collection | None = None) -> dict[str, Choice]:
    """Return by name the methods and models that this person may use, worded for a collection."""
    found = {
        name: _built_in(name, collection) for name, kind in registry.KINDS.items() if kind.listed
    }
    for model, keys in model_sources.visible(ctx):
        if model.home is None:
            found[model.name] = Choice(
                name=model.name,
                kind=model.card["kind"],
                about=model.card["about"],
                card=model.card,
                collection_keys=keys,
            )
    return found


def present_name(ctx: Context, name: str) -> str | None:
    """Return what a method or a model is called now, or None if this person has no such choice.

    A model also answers to its former names, so that addresses and waiting jobs outlive a rename.
    """
    found = find(name, choices(ctx))
    if found is not None:
        return found
    for model, _ in reversed(model_sources.visible(ctx)):
        if model.home is None and find(name, model.former_names):
            return model.name
    return None


def choice(ctx: Context, name: str | None, collection: Collection | None = None) -> Choice:
    """Return the method or model of that name, or with no name the collection's default."""
    known = choices(ctx, collection)
    if name is None:
        default = present_name(ctx, collection.default_method) if collection else None
        return known[default or registry.DEFAULT]
    found = present_name(ctx, name)
    if found is None:
        raise NotFoundError(
            f'There is no method or model "{name}". Choose from: {", ".join(known)}.'
        )
    return known[found]


def name_of_used(ctx: Context, name: str, fingerprint: str) -> str:
    """Return the present name of what made a saved finding, which gives its name and fingerprint.

    Another model may have taken the name since, and that one must not stand in for it.
    """
    if name in registry.KINDS:
        return name
    for model, keys in model_sources.of_every_model(ctx.workspace):
        digest = model.card["weights_sha256"][:_DIGEST_IN_FINGERPRINT]
        if name in model.names and digest in fingerprint and all(map(ctx.sees, keys)):
            if model.binned:
                raise NotFoundError(f'the model "{model.name}" is in the bin. Restore it first.')
            return model.name
    raise NotFoundError("the model that it used has been deleted.")


def method_for(ctx: Context, chosen: Choice, collection_key: int | None = None) -> Method | None:
    """Return the method ready to run, or None if it has yet to fit itself to this collection."""
    if not chosen.card and not chosen.fits_itself:
        return registry.build(registry.built_in(chosen.name))
    home = collection_key if chosen.fits_itself else None
    for model in models.every(ctx.workspace):
        if model.name == chosen.name and model.home == home:
            return _stored_method(ctx.workspace, model)
    if chosen.fits_itself:
        return None
    raise NotFoundError(f'The model "{chosen.name}" has just been renamed or moved to the bin.')


@derived
def _stored_method(workspace: Workspace, model: models.Model) -> Method:
    weights, _ = weights_file.loads(models.weights(workspace, model))
    return registry.build(weights)


def set_default(ctx: Context, collection: str, name: str) -> None:
    """Make a method or a model the one that a collection is searched with."""
    ctx.require(Role.EDITOR, "choose a collection's method")
    key = ctx.collection(collection).key
    chosen = choice(ctx, name)
    # The history is read by people who see this collection alone.
    is_from_elsewhere = bool(chosen.collection_keys - {key})
    named = "another model" if is_from_elsewhere else chosen.name
    with ctx.workspace.writing() as db:
        collections.update(db, key, default_method=chosen.name)
        history.note(db, ctx.actor.name, key, f"Made {named} the default method")
