"""The team's links, in a file of their own so that the gate never waits for the database."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from laidline.domain.actors import Actor, Role
from laidline.store.files import replacing
from laidline.store.workspace import Workspace


@dataclass(frozen=True)
class Link:
    token: str
    actor: Actor


def every(workspace: Workspace) -> list[Link]:
    path = workspace.root / "links.json"
    return [
        Link(token, Actor(name, Role[role], None if keys is None else frozenset(keys)))
        for token, name, role, keys in (json.loads(path.read_bytes()) if path.exists() else [])
    ]


def save(workspace: Workspace, links: Sequence[Link]) -> None:
    rows = [
        (link.token, a.name, a.role.name, None if a.collections is None else sorted(a.collections))
        for link in links
        for a in [link.actor]
    ]
    with replacing(workspace.root / "links.json", private=True) as file:
        file.write(json.dumps(rows).encode())
