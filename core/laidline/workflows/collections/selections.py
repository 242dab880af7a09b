"""Keep a selection under a name, for the whole team."""

from collections.abc import Iterable

from laidline.domain.actors import Role
from laidline.domain.names import checked_name
from laidline.domain.text import find
from laidline.errors import ConflictError
from laidline.store import history, selections
from laidline.workflows.context import Context


def saved(ctx: Context, collection: str) -> dict[str, frozenset[int]]:
    """Return, by name, each selection that reaches into a collection. It may reach others too."""
    return selections.every(ctx.workspace, ctx.collection(collection).key)


def save(ctx: Context, collection: str, name: str, samples: Iterable[int]) -> None:
    """Keep a selection whole, under `collection` and under every other that it has images of."""
    ctx.require(Role.EDITOR, "save a selection")
    name = checked_name(name, "selection")
    wanted = set(samples)
    homes = {ctx.collection(collection).key: collection}
    found: set[int] = set()
    for each in ctx.collections():
        held = set(filter(ctx.listing(each.name).has, wanted))
        if held:
            homes[each.key] = each.name
            found |= held
    for home in homes.values():
        if find(name, saved(ctx, home)):
            raise ConflictError(
                f'"{home}" already has a selection called "{name}". Choose another name.'
            )
    with ctx.workspace.writing() as db:
        for key in homes:
            selections.add(db, key, name, found)
            history.note(db, ctx.actor.name, key, f'Saved the selection "{name}"')


def forget(ctx: Context, collection: str, name: str) -> None:
    """Forget a selection, under every collection that it was kept under. Its images stay."""
    ctx.require(Role.EDITOR, "forget a selection")
    samples = saved(ctx, collection).get(name)
    if samples is None:
        return
    homes = [each.key for each in ctx.collections() if saved(ctx, each.name).get(name) == samples]
    with ctx.workspace.writing() as db:
        for key in homes:
            selections.remove(db, key, name)
            history.note(db, ctx.actor.name, key, f'Forgot the selection "{name}"')
