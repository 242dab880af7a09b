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


def actor_for(ctx: Context, token: str) -> Actor | None:
    """Every link is compared, in constant time."""
    offered = token.encode(errors="replace")
    found = [
        link
        for link in links.every(ctx.workspace)
        if hmac.compare_digest(link.token.encode(), offered)
    ]
    return found[0].actor if found else None


def every(ctx: Context) -> list[Link]:
    """The standing links, made if they are missing, then the named ones."""
    ctx.require(Role.OWNER, "see the links")
    with ctx.workspace.lock("links"):
        kept = links.every(ctx.workspace)
        tokens = {link.actor: link.token for link in kept}
        standing = [Link(tokens.get(a) or secrets.token_urlsafe(24), a) for a in STANDING.values()]
        whole = standing + [link for link in kept if link.actor not in STANDING.values()]
        if whole != kept:
            links.save(ctx.workspace, whole)
    return whole


def invite(ctx: Context, name: str, role: Role, collections: Sequence[str] | None = None) -> Link:
    """With `collections`, the link opens those and no others."""
    taken, name = [link.actor.name for link in every(ctx)], checked_name(name, "link")
    if role is Role.OWNER:
        raise LaidlineError("A workspace has one owner. Give a colleague an editor's link.")
    if find(name, taken):
        raise ConflictError(
            f'There is already a link for "{name}". Revoke it, or use another name.'
        )
    keys = None if collections is None else frozenset(ctx.collection(c).key for c in collections)
    link = Link(secrets.token_urlsafe(24), Actor(name, role, keys))
    with ctx.workspace.lock("links"):
        links.save(ctx.workspace, [*links.every(ctx.workspace), link])
    return link


def revoke(ctx: Context, name: str) -> None:
    """A standing link is replaced by a new one."""
    ctx.require(Role.OWNER, "revoke a link")
    with ctx.workspace.lock("links"):
        links.save(ctx.workspace, [k for k in links.every(ctx.workspace) if k.actor.name != name])
    every(ctx)
