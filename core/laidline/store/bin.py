"""Deleted things, kept whole until the bin is emptied."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from laidline.domain.records import Record, Sample
from laidline.errors import NotFoundError
from laidline.store import contents
from laidline.store.workspace import Connection, Workspace, new_keys, now


class Entry(NamedTuple):
    key: int
    collection: int
    label: str
    who: str
    time: str
    kind: str
    """`contents`; or `collection`, `assessment` or `examination`, whose rows stay in place."""
    target: int | None


def put(
    db: Connection,
    collection: int,
    label: str,
    who: str,
    things: tuple[Sequence[Record], Sequence[Sample]],
) -> None:
    body = json.dumps(
        [list(map(contents.record_row, things[0])), list(map(contents.sample_row, things[1]))]
    )
    row = [new_keys(db, 1)[0], collection, label, who, now(), "contents", body]
    db.execute("INSERT INTO bin VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def mark(db: Connection, collection: int, label: str, who: str, kind: str, target: int) -> None:
    row = [new_keys(db, 1)[0], collection, label, who, now(), kind, str(target)]
    db.execute("INSERT INTO bin VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def entries(workspace: Workspace) -> list[Entry]:
    sql = (
        "SELECT key, collection, label, who, time, kind, try_cast(body AS BIGINT) FROM bin "
        "ORDER BY key DESC"
    )
    return [Entry(*row) for row in workspace.fetch(sql)]


def things(workspace: Workspace, key: int) -> tuple[list[Record], list[Sample]]:
    with workspace.reading() as db:
        rows = db.execute("SELECT body FROM bin WHERE key = ?", [key]).fetchall()
    records, samples = json.loads(rows[0][0]) if rows else ([], [])
    return list(map(contents.record_from, records)), list(map(contents.sample_from, samples))


def remove(db: Connection, key: int) -> None:
    if not db.execute("DELETE FROM bin WHERE key = ? RETURNING key", [key]).fetchall():
        raise NotFoundError("That is no longer in the bin.")


def empty(db: Connection) -> set[str]:
    """Forget all that is in the bin. Gives the hashes and window keys that are still in use."""
    binned = "(SELECT key FROM collections WHERE binned)"
    owned = "SELECT table_name FROM information_schema.columns WHERE column_name = 'collection'"
    for (table,) in db.execute(f"{owned} AND table_name <> 'bin'").fetchall():
        db.execute(f"DELETE FROM {table} WHERE collection IN {binned}")
    db.execute(f"DELETE FROM models WHERE home IN {binned}")
    db.execute(
        "DELETE FROM judgements WHERE assessment IN (SELECT key FROM assessments WHERE binned)"
    )
    for table in ("assessments", "examinations", "collections"):
        db.execute(f"DELETE FROM {table} WHERE binned")
    db.execute("DELETE FROM bin")
    db.execute(
        "DELETE FROM vectors WHERE split_part(window_key, '@', 1) NOT IN (SELECT "
        "window_key FROM samples)"
    )
    return {
        name
        for row in db.execute("SELECT sha256, window_key FROM samples").fetchall()
        for name in row
    }
