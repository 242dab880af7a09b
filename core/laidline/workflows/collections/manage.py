"""Make, rename and choose collections."""

from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.domain.names import checked_name
from laidline.errors import LaidlineError, NotAllowedError, Remedy
from laidline.store import collections, history
from laidline.workflows.context import Context

FIRST_NAME = "My papers"


def create(ctx: Context, name: str, *, simulated: bool = False) -> Collection:
    ctx.require(Role.EDITOR, "make a collection")
    if ctx.actor.collections is not None:
        raise NotAllowedError(
            "Your link is limited to some collections. Ask the owner to make one."
        )
    with ctx.workspace.writing() as db:
        collection = collections.create(db, checked_name(name, "collection"), simulated=simulated)
        history.note(db, ctx.actor.name, collection.key, "Made the collection")
    return collection


def rename(ctx: Context, name: str, new_name: str) -> Collection:
    ctx.require(Role.EDITOR, "rename a collection")
    old, new_name = ctx.collection(name), checked_name(new_name, "collection")
    with ctx.workspace.writing() as db:
        collections.check_name_is_free(db, new_name, but=old.key)
        history.note(db, ctx.actor.name, old.key, f'Renamed "{old.name}" to "{new_name}"')
        return collections.update(db, old.key, name=new_name)


def implied(ctx: Context, *, to_add: bool = False) -> str:
    """The collection meant when none is named: the only real one, else the demo."""
    every = [
        collection for collection in ctx.collections() if not (to_add and collection.simulated)
    ]
    names = [c.name for c in every if not c.simulated] or [c.name for c in every[:1]]
    if len(names) > 1:
        raise LaidlineError(
            f"There are several collections: {', '.join(names)}.", Remedy.CHOOSE_COLLECTION
        )
    if not names and not to_add:
        raise LaidlineError("This workspace is empty.", Remedy.ADD_PAPERS)
    return next(iter(names), FIRST_NAME)


def changes(
    ctx: Context, name: str, record: str | None = None, limit: int = 500
) -> list[history.Entry]:
    """The latest changes to a collection or to one of its records, newest first."""
    return history.latest(ctx.workspace, ctx.collection(name).key, record, limit)
