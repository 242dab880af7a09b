"""Who may come in: one secret link for each role, and one for each named colleague."""

import hmac
import secrets
from collections.abc import Sequence

from laidline.domain.actors import OWNER, Actor, Role
from laidline.domain.names import checked_name
from laidline.domain.text import find
from laidline.errors import ConflictError, LaidlineError
from laidline.store import links
from laidline.store.links import Link
from laidline.workflows.context import Context

STANDING = {
    "owner": OWNER,
    "edit": Actor("Anyone with the edit link", Role.EDITOR),
    "view": Actor("Anyone with the view link", Role.VIEWER),
}


def _new_link(actor: Actor) -> Link:
    return Link(secrets.token_urlsafe(24), actor)


def actor_for(ctx: Context, token: str) -> Actor | None:
    """Return who holds a token, or None. Every link is compared, each in constant time."""
    offered = token.encode(errors="replace")
    found = [
        link
        for link in links.every(ctx.workspace)
        if hmac.compare_digest(link.token.encode(), offered)
    ]
    return found[0].actor if found else None


def _with_standing(kept: Sequence[Link]) -> list[Link]:
    by_actor = {link.actor: link for link in kept}
    standing = [by_actor.get(actor) or _new_link(actor) for actor in STANDING.values()]
    named = [link for link in kept if link.actor not in STANDING.values()]
    return standing + named


def every(ctx: Context) -> list[Link]:
    """Return the standing links, which are made if they are missing, and then the named ones."""
    ctx.require(Role.OWNER, "see the links")
    with ctx.workspace.lock("links"):
        kept = links.every(ctx.workspace)
        whole = _with_standing(kept)
        if whole != kept:
            links.save(ctx.workspace, whole)
    return whole


def invite(ctx: Context, name: str, role: Role, collections: Sequence[str] | None = None) -> Link:
    """Make a link for a colleague. With `collections`, it opens those and no others."""
    ctx.require(Role.OWNER, "make a link")
    name = checked_name(name, "link")
    if role is Role.OWNER:
        raise LaidlineError("A workspace has one owner. Give a colleague an editor's link.")
    keys = None
    if collections is not None:
        keys = frozenset(ctx.collection(each).key for each in collections)
    link = _new_link(Actor(name, role, keys))
    with ctx.workspace.lock("links"):
        kept = _with_standing(links.every(ctx.workspace))
        if find(name, [each.actor.name for each in kept]):
            raise ConflictError(
                f'There is already a link for "{name}". Revoke it, or use another name.'
            )
        links.save(ctx.workspace, [*kept, link])
    return link


def revoke(ctx: Context, name: str) -> None:
    """End the link of that name. A standing link is replaced by a new one."""
    ctx.require(Role.OWNER, "revoke a link")
    with ctx.workspace.lock("links"):
        others = [link for link in links.every(ctx.workspace) if link.actor.name != name]
        links.save(ctx.workspace, _with_standing(others))
