"""Keep what an editor types for a report, so that it survives a reload. A viewer stores nothing."""

from collections.abc import Mapping

from laidline.domain.actors import Role
from laidline.store import drafts
from laidline.workflows.context import Context


def typed_on(ctx: Context, subject: str) -> dict[str, str]:
    """Return what this person last typed about a subject, by box."""
    return drafts.get(ctx.workspace, subject, ctx.actor.name) if ctx.may(Role.EDITOR) else {}


def keep(ctx: Context, collection_key: int, subject: str, changes: Mapping[str, str]) -> None:
    """Set some boxes of this person's draft on a subject, and leave the others."""
    if not ctx.may(Role.EDITOR):
        return
    earlier = typed_on(ctx, subject)
    typed = {box: text for box, text in {**earlier, **changes}.items() if text}
    if typed != earlier:
        with ctx.workspace.writing() as db:
            drafts.put(db, collection_key, subject, ctx.actor.name, typed)
