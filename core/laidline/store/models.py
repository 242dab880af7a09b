"""Fitted models. A row is written once and never changed."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from laidline.cache import Version, derived
from laidline.domain.text import find
from laidline.errors import ConflictError
from laidline.store.workspace import Workspace


class Model(NamedTuple):
    name: str
    home: int | None
    """None for a named model. Else the collection that owns it: its attributes, or the fit of a
    method that fits itself."""
    card: dict[str, Any]

    @property
    def cache_key(self) -> object:
        """What the cache knows this model by."""
        return self.name, self.home, self.card["weights_sha256"]


def every(workspace: Workspace) -> list[Model]:
    """Return every model's card, the oldest first."""
    return _every(workspace, workspace.version)


@derived
def _every(workspace: Workspace, _version: Version) -> list[Model]:
    rows = workspace.fetch("SELECT name, home, card FROM models ORDER BY rowid")
    return [Model(name, home, json.loads(card)) for name, home, card in rows]


def weights(workspace: Workspace, model: Model) -> bytes:
    with workspace.reading() as db:
        sql = "SELECT weights FROM models WHERE name = ? AND home IS NOT DISTINCT FROM ?"
        return bytes(db.execute(sql, [model.name, model.home]).fetchall()[0][0])


def save(
    workspace: Workspace, name: str, home: int | None, card: Mapping[str, Any], file: bytes
) -> None:
    with workspace.writing() as db:
        rows = db.execute("SELECT name FROM models WHERE home IS NOT DISTINCT FROM ?", [home])
        if find(name, (row[0] for row in rows.fetchall())):
            raise ConflictError(f'There is already a model called "{name}". Choose another name.')
        db.execute("INSERT INTO models VALUES (?, ?, ?, ?)", [name, home, json.dumps(card), file])
