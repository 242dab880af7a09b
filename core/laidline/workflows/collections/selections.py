"""Keep a selection under a name, for the whole team."""

from collections.abc import Iterable

from laidline.domain.actors import Role
from laidline.domain.names import checked_name
from laidline.domain.text import find
from laidline.errors import ConflictError
from laidline.store import history, selections
from laidline.workflows.context import Context


def saved(ctx: Context, collection: str) -> dict[str, frozenset[int]]:
    return selections.every(ctx.workspace, ctx.collection(collection).key)


def save(ctx: Context, collection: str, name: str, samples: Iterable[int]) -> None:
    ctx.require(Role.EDITOR, "save a selection")
    listing, name = ctx.listing(collection), checked_name(name, "selection")
    if find(name, saved(ctx, collection)):
        raise ConflictError(f'There is already a selection called "{name}". Choose another name.')
    with ctx.workspace.writing() as db:
        selections.add(db, listing.collection.key, name, filter(listing.has, samples))
        history.note(db, ctx.actor.name, listing.collection.key, f'Saved the selection "{name}"')


def forget(ctx: Context, collection: str, name: str) -> None:
    ctx.require(Role.EDITOR, "forget a selection")
    key = ctx.collection(collection).key
    with ctx.workspace.writing() as db:
        selections.remove(db, key, name)
        history.note(db, ctx.actor.name, key, f'Forgot the selection "{name}"')
