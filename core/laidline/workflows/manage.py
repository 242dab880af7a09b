"""Make, rename and choose collections."""

from laidline.errors import LaidlineError, NotAllowedError
from laidline.records import Collection, Role
from laidline.store import collections, history
from laidline.tables.text import tidy
from laidline.workflows.context import Context

FIRST_NAME = "My papers"
MAX_NAME = 100


def checked_name(name: str, of: str) -> str:
    name = " ".join(tidy(name).split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise LaidlineError(f"Give the {of} a name of 1 to {MAX_NAME} printable characters.")
    return name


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
        raise LaidlineError(f"Choose a collection with -c: {', '.join(names)}.")
    if not names and not to_add:
        raise LaidlineError(
            "This workspace is empty. Run `laidline add FOLDER` or `laidline demo`."
        )
    return next(iter(names), FIRST_NAME)


def changes(
    ctx: Context, name: str, record: str | None = None, limit: int = 500
) -> list[history.Entry]:
    """The latest changes to a collection or to one of its records, newest first."""
    return history.latest(ctx.workspace, ctx.collection(name).key, record, limit)
