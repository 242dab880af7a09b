"""Who changed what, and when."""

from collections.abc import Sequence
from typing import NamedTuple

from laidline.store.workspace import Connection, Workspace, now


class Entry(NamedTuple):
    time: str
    who: str
    record: str
    what: str


def note(
    db: Connection, who: str, collection: int, what: str, records: Sequence[str] = ("",)
) -> None:
    db.execute(
        "INSERT INTO history SELECT ?, ?, ?, unnest(?::TEXT[]), ?",
        [now(), who, collection, list(records), what],
    )


def latest(workspace: Workspace, collection: int, record: str | None, limit: int) -> list[Entry]:
    rows = workspace.fetch(
        """SELECT time, who, record, what FROM history
           WHERE collection = $1 AND ($2::TEXT IS NULL OR record = $2)
           ORDER BY rowid DESC LIMIT $3""",
        collection,
        record,
        limit,
    )
    return [Entry(*row) for row in rows]
