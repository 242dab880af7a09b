"""The collections table, and the workspace's few settings."""

import json
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from laidline.domain.collection import Collection
from laidline.domain.text import find
from laidline.errors import ConflictError, NotFoundError
from laidline.store.workspace import Connection, Workspace, new_keys

_SELECT = "SELECT key, body, revision FROM collections WHERE NOT binned"


STORED = TypeAdapter(Collection)


def _collection(key: int, body: str, revision: int) -> Collection:
    return STORED.validate_python({**json.loads(body), "key": key, "revision": revision})


def _body(collection: Collection) -> str:
    return STORED.dump_json(collection, exclude={"key", "revision"}).decode()


def every(workspace: Workspace) -> list[Collection]:
    """Return the collections that are not in the bin, oldest first."""
    return [_collection(*row) for row in workspace.fetch(f"{_SELECT} ORDER BY key")]


def get(db: Connection, key: int) -> Collection:
    """Return a collection by its key, or raise `NotFoundError` if it has been deleted."""
    rows = db.execute(f"{_SELECT} AND key = ?", [key]).fetchall()
    if not rows:
        raise NotFoundError("That collection has been deleted. It may be in the bin.")
    return _collection(*rows[0])


def names(db: Connection, but: int | None = None) -> list[str]:
    """Return the names in use, apart from that of the collection whose key is `but`."""
    return [_collection(*row).name for row in db.execute(_SELECT).fetchall() if row[0] != but]


def check_name_is_free(db: Connection, name: str, but: int | None = None) -> None:
    """Raise `ConflictError` if another collection has this name, in any letter case."""
    if (taken := find(name, names(db, but))) is not None:
        raise ConflictError(f'There is already a collection called "{taken}".')


def create(db: Connection, name: str, *, simulated: bool) -> Collection:
    """Make an empty collection and return it."""
    check_name_is_free(db, name)
    collection = Collection(new_keys(db, 1)[0], name, simulated=simulated)
    db.execute(
        "INSERT INTO collections VALUES (?, ?, 0, false)", [collection.key, _body(collection)]
    )
    return collection


def update(db: Connection, key: int, **changes: Any) -> Collection:
    """Change some settings, or none, and raise the revision."""
    old = get(db, key)
    new = replace(old, revision=old.revision + 1, **changes)
    db.execute(
        "UPDATE collections SET body = ?, revision = ? WHERE key = ?",
        [_body(new), new.revision, key],
    )
    return new


def follow(db: Connection, key: int, read: Collection, wanted: Collection) -> Collection:
    """Change the settings in which `wanted` differs from the collection as it was `read`."""
    changes = {name: value for name, value in vars(wanted).items() if value != getattr(read, name)}
    return update(db, key, **changes)


def set_binned(db: Connection, key: int, binned: bool) -> None:
    """Move a collection into the bin or out of it."""
    db.execute("UPDATE collections SET binned = ? WHERE key = ?", [binned, key])


def setting(workspace: Workspace, name: str) -> str | None:
    """Return one of the workspace's settings, if it has been set."""
    return dict(workspace.fetch("SELECT name, value FROM settings")).get(name)


def put_setting(db: Connection, name: str, value: str) -> None:
    """Set one of the workspace's settings."""
    db.execute("DELETE FROM settings WHERE name = ?", [name])
    db.execute("INSERT INTO settings VALUES (?, ?)", [name, value])
