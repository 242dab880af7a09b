"""Make, rename and choose collections."""

from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.domain.names import checked_name
from laidline.domain.text import find, unused
from laidline.errors import ConflictError, LaidlineError, NotAllowedError, NotFoundError, Remedy
from laidline.store import collections, history
from laidline.store.workspace import Connection
from laidline.workflows.context import Context
from laidline.workflows.measuring.model_sources import names_a_hidden_model

FIRST_NAME = "My papers"
FIRST_PRINTS = "Prints under study"


def new_name(ctx: Context, name: str) -> str:
    """Return a name, tidied, under which this person may make a collection, or raise why not."""
    ctx.require(Role.EDITOR, "make a collection")
    if ctx.actor.collections is not None:
        raise NotAllowedError(
            "Your link is limited to some collections. Ask the owner to make one."
        )
    name = checked_name(name, "collection")
    taken = ctx.find(name)
    if taken:
        raise ConflictError(
            f'There is already a collection called "{taken.name}". Choose another name.'
        )
    return name


def create_in(ctx: Context, db: Connection, name: str, *, simulated: bool = False) -> Collection:
    """Make an empty collection within a transaction. The name must come from `new_name`."""
    collection = collections.create(db, name, simulated=simulated)
    history.note(db, ctx.actor.name, collection.key, "Made the collection")
    return collection


def create(ctx: Context, name: str, *, simulated: bool = False) -> Collection:
    """Make an empty collection, under a name that is not in use."""
    name = new_name(ctx, name)
    with ctx.workspace.writing() as db:
        return create_in(ctx, db, name, simulated=simulated)


def rename(ctx: Context, name: str, wanted: str) -> Collection:
    """Give a collection another name, and return it."""
    ctx.require(Role.EDITOR, "rename a collection")
    old = ctx.collection(name)
    wanted = checked_name(wanted, "collection")
    if wanted == old.name:
        return old
    every = [collection.name for collection in collections.every(ctx.workspace)]
    if find(wanted, every) and ctx.find(wanted) is None:  # the name of a hidden collection
        raise ConflictError("That name cannot be used. Choose another name.")
    with ctx.workspace.writing() as db:
        collections.check_name_is_free(db, wanted, but=old.key)
        history.note(db, ctx.actor.name, old.key, f'Renamed "{old.name}" to "{wanted}"')
        return collections.update(db, old.key, name=wanted)


def set_kind(ctx: Context, name: str, *, of_prints: bool) -> None:
    """Say whether a collection holds prints under study, or references."""
    ctx.require(Role.EDITOR, "change what a collection holds")
    collection = ctx.collection(name)
    if collection.of_prints != of_prints:
        what = f"Made it a collection of {'prints' if of_prints else 'references'}"
        with ctx.workspace.writing() as db:
            collections.update(db, collection.key, of_prints=of_prints)
            history.note(db, ctx.actor.name, collection.key, what)


def with_key(ctx: Context, key: int) -> Collection:
    """Return the collection of this key, whatever it is called now."""
    for collection in ctx.collections():
        if collection.key == key:
            return collection
    raise NotFoundError("That collection has been deleted. It may be in the bin.")


def implied(ctx: Context, *, to_add: bool = False, of_prints: bool | None = None) -> str:
    """Return the name of the collection meant when none is named: the only real one, else the demo.

    Nothing is added to the demo, so `to_add` gives a first name in its place. With `of_prints`,
    that kind is meant wherever there is one.
    """
    every = ctx.collections()
    of_the_kind = [each for each in every if each.of_prints == of_prints and not each.simulated]
    if to_add and of_prints and not of_the_kind:
        return unused(FIRST_PRINTS, [each.name for each in every])
    every = of_the_kind or every
    real = [collection.name for collection in every if not collection.simulated]
    if len(real) > 1:
        raise LaidlineError(
            f"There are several collections: {', '.join(real)}.", Remedy.CHOOSE_COLLECTION
        )
    if real:
        return real[0]
    if to_add:
        return FIRST_NAME
    if not every:
        raise LaidlineError("This workspace is empty.", Remedy.ADD_PAPERS)
    return every[0].name


def changes(
    ctx: Context, name: str, record: str | None = None, limit: int = 500
) -> list[history.Entry]:
    """Return the latest changes to a collection or to one of its records, newest first.

    Lines that would show a hidden field's values or a hidden model's name are left out.
    """
    collection = ctx.collection(name)
    entries = history.latest(ctx.workspace, collection.key, record, limit)
    for field, setting in collection.field_settings.items():
        if setting.hidden:
            entries = [entry for entry in entries if f' {field}: "' not in entry.what]
    if ctx.actor.collections is None:
        return entries
    return [entry for entry in entries if not names_a_hidden_model(ctx, entry.what)]
