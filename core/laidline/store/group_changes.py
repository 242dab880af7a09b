"""What people have changed in the groups of a collection's prints."""

from laidline.domain.grouping import Change
from laidline.store.workspace import Connection, Workspace, new_keys


def every(workspace: Workspace, collection: int) -> list[Change]:
    """Return a collection's changes, the earliest first."""
    rows = workspace.fetch(
        """SELECT key, moved, members, name, what, who FROM group_changes
           WHERE collection = ? ORDER BY key""",
        collection,
    )
    return [
        Change(key=key, moved=moved, members=members, name=name, what=what, who=who)
        for key, moved, members, name, what, who in rows
    ]


def add(db: Connection, collection: int, change: Change) -> None:
    """Keep a change, after all the earlier ones."""
    (key,) = new_keys(db, 1)
    row = [change.moved, list(change.members), change.name, change.what, change.who]
    db.execute("INSERT INTO group_changes VALUES (?, ?, ?, ?, ?, ?, ?)", [collection, key, *row])


def remove(db: Connection, collection: int, key: int) -> str | None:
    """Forget a change, and return it in words, or None if it was already gone."""
    rows = db.execute(
        "DELETE FROM group_changes WHERE collection = ? AND key = ? RETURNING what",
        [collection, key],
    ).fetchall()
    return str(rows[0][0]) if rows else None
