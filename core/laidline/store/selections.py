"""Selections of samples, saved under a name."""

from collections.abc import Iterable

from laidline.store.workspace import Connection, Workspace


def every(workspace: Workspace, collection: int) -> dict[str, frozenset[int]]:
    """Return the keys of the samples in each of a collection's selections, by name."""
    sql = "SELECT name, samples FROM selections WHERE collection = ? ORDER BY name"
    return {name: frozenset(keys) for name, keys in workspace.fetch(sql, collection)}


def remove(db: Connection, collection: int, name: str) -> None:
    """Forget a selection."""
    db.execute("DELETE FROM selections WHERE collection = ? AND name = ?", [collection, name])


def add(db: Connection, collection: int, name: str, samples: Iterable[int]) -> None:
    """Keep the keys of some samples under a name."""
    db.execute("INSERT INTO selections VALUES (?, ?, ?)", [collection, name, sorted(samples)])
