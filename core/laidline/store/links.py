"""The team's links, in a file of their own so that the gate never waits for the database."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from laidline.domain.actors import Actor, Role
from laidline.errors import LaidlineError
from laidline.store.files import patiently, replacing
from laidline.store.workspace import Folder, explained

FILE = "links.json"


@dataclass(frozen=True)
class Link:
    """A secret token, and who its holder is."""

    token: str
    actor: Actor


def _path(folder: Folder) -> Path:
    """A read-only workspace that was never shared keeps its links with its caches."""
    own = folder.files.root / FILE
    return own if own.exists() else folder.files.state / FILE


def every(folder: Folder) -> list[Link]:
    """Return the links that are in force."""
    path = _path(folder)
    if not path.exists():
        return []
    with explained(folder.root):
        stored = patiently(path.read_bytes)
    try:
        rows = json.loads(stored)
    except ValueError as error:
        raise LaidlineError(
            f"The workspace's {FILE} is damaged. Delete it, and make the links again."
        ) from error
    links = []
    for token, name, role, keys in rows:
        collections = None if keys is None else frozenset(keys)
        links.append(Link(token, Actor(name, Role[role], collections)))
    return links


def save(folder: Folder, links: Sequence[Link]) -> None:
    """Make these the only links, in a file that only this user can read."""
    rows = []
    for link in links:
        actor = link.actor
        keys = None if actor.collections is None else sorted(actor.collections)
        rows.append((link.token, actor.name, actor.role.name, keys))
    with explained(folder.root), replacing(_path(folder), private=True) as file:
        file.write(json.dumps(rows).encode())
