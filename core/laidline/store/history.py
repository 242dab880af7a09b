"""Who changed what, and when."""

from collections.abc import Sequence
from typing import NamedTuple

from laidline.store import contents
from laidline.store.workspace import Connection, Workspace, now


class Entry(NamedTuple):
    """One change. `record` is empty for a change to the collection as a whole."""

    time: str
    who: str
    record: str
    what: str


def note(
    db: Connection, who: str, collection: int, what: str, records: Sequence[str] = ("",)
) -> None:
    """Note a change, once for each record that it concerns."""
    db.execute(
        "INSERT INTO history SELECT ?, ?, ?, unnest(?::TEXT[]), ?",
        [now(), who, collection, list(records), what],
    )


def note_each(db: Connection, who: str, collection: int, lines: Sequence[tuple[str, str]]) -> None:
    """Note several changes, each given as the record that it concerns and what happened."""
    if lines:
        with contents.staged(db, contents.table_of(lines)):
            db.execute(
                "INSERT INTO history SELECT ?, ?, ?, * FROM staged", [now(), who, collection]
            )


def renamed_from(workspace: Workspace, name: str) -> int | None:
    """Return the key of the collection that last gave up this name, if one has."""
    rows = workspace.fetch(
        "SELECT collection FROM history WHERE starts_with(what, ?) ORDER BY rowid DESC LIMIT 1",
        f'Renamed "{name}" to "',
    )
    return int(rows[0][0]) if rows else None


def latest(workspace: Workspace, collection: int, record: str | None, limit: int) -> list[Entry]:
    """Return the latest changes to a collection or to one record, newest first."""
    rows = workspace.fetch(
        """SELECT time, who, record, what FROM history
           WHERE collection = $1 AND ($2::TEXT IS NULL OR record = $2)
           ORDER BY rowid DESC LIMIT $3""",
        collection,
        record,
        limit,
    )
    return [Entry(*row) for row in rows]
