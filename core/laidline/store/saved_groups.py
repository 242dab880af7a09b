"""The saved groups of each collection, with the earlier revisions that Undo goes back to."""

from dataclasses import replace

from pydantic import TypeAdapter

from laidline.domain.saved_groups import SavedGroups
from laidline.errors import ConflictError
from laidline.store.workspace import Connection, Workspace, new_keys

_STORED = TypeAdapter(SavedGroups)


def latest(workspace: Workspace, collection: int) -> SavedGroups | None:
    """Return a collection's groups, if any are saved."""
    rows = workspace.fetch(
        """SELECT revision, body FROM saved_groups
           WHERE revision = (SELECT max(revision) FROM saved_groups WHERE collection = ?)""",
        collection,
    )
    return replace(_STORED.validate_json(rows[0][1]), revision=rows[0][0]) if rows else None


def _require_latest(db: Connection, collection: int, revision: int) -> None:
    sql = "SELECT coalesce(max(revision), 0) FROM saved_groups WHERE collection = ?"
    if db.execute(sql, [collection]).fetchall()[0][0] != revision:
        raise ConflictError("The groups have changed meanwhile. Look at them again.")


def add(db: Connection, collection: int, groups: SavedGroups, *, after: int) -> None:
    """Save the groups. `after` must still be the latest revision, or 0 if there is none."""
    _require_latest(db, collection, after)
    body = _STORED.dump_json(groups, exclude={"revision"}).decode()
    db.execute("INSERT INTO saved_groups VALUES (?, ?, ?)", [collection, *new_keys(db, 1), body])


def remove(db: Connection, collection: int, revision: int) -> None:
    """Forget a revision, which must still be the latest."""
    _require_latest(db, collection, revision)
    db.execute("DELETE FROM saved_groups WHERE revision = ?", [revision])
