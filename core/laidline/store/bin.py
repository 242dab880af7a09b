"""Deleted things, kept whole until the bin is emptied."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from laidline.domain.collection import Collection
from laidline.domain.records import Record, Sample
from laidline.errors import NotFoundError
from laidline.store import collections, contents
from laidline.store.workspace import Connection, Workspace, new_keys, now

CONTENTS = "contents"


class Entry(NamedTuple):
    """One line of the bin."""

    key: int
    collection: int
    label: str
    who: str
    time: str
    kind: str
    """`contents`; or the kind of a thing whose row stays in place, such as `collection`."""
    target: int | None
    """The key of that row."""


class Things(NamedTuple):
    """Records and samples that were deleted together."""

    records: Sequence[Record] = ()
    samples: Sequence[Sample] = ()
    positions: Mapping[str, int] = {}
    """Where the records stood in the order, by key."""
    settings: Collection | None = None
    """The collection as it was, which says what their fields meant."""


def _body(things: Things) -> str:
    records = list(map(contents.record_row, things.records))
    samples = list(map(contents.sample_row, things.samples))
    settings = things.settings and collections.STORED.dump_python(things.settings, mode="json")
    return json.dumps([records, samples, things.positions, settings])


def _things(body: str) -> Things:
    records, samples, positions, settings = json.loads(body)
    return Things(
        records=list(map(contents.record_from, records)),
        samples=list(map(contents.sample_from, samples)),
        positions=positions,
        settings=settings and collections.STORED.validate_python(settings),
    )


def _insert(db: Connection, collection: int, label: str, who: str, kind: str, body: str) -> int:
    (key,) = new_keys(db, 1)
    db.execute(
        "INSERT INTO bin VALUES (?, ?, ?, ?, ?, ?, ?)",
        [key, collection, label, who, now(), kind, body],
    )
    return key


def put(
    db: Connection,
    collection: int,
    label: str,
    who: str,
    records: Sequence[Record] = (),
    samples: Sequence[Sample] = (),
) -> int:
    """Move records and samples out of their tables into one entry, and return its key."""
    positions = contents.positions(db, collection, records)
    held = Things(records, samples, positions, collections.get(db, collection))
    contents.remove(db, collection, records, samples)
    return _insert(db, collection, label, who, CONTENTS, _body(held))


def mark(db: Connection, collection: int, label: str, who: str, kind: str, target: int) -> None:
    """List a thing whose row stays in place, marked as binned."""
    _insert(db, collection, label, who, kind, str(target))


def entries(workspace: Workspace) -> list[Entry]:
    """Return all that is in the bin, newest first."""
    rows = workspace.fetch(
        """SELECT key, collection, label, who, time, kind, try_cast(body AS BIGINT) FROM bin
           ORDER BY key DESC"""
    )
    return [Entry(*row) for row in rows]


def examined_collections(workspace: Workspace) -> dict[int, list[int]]:
    """Return the keys of the collections that each binned examination shows, by its own key."""
    return dict(workspace.fetch("SELECT key, collections FROM examinations WHERE binned"))


def held(workspace: Workspace, collection: int) -> dict[int, Things]:
    """Return a collection's deleted records and samples by their entries' keys, oldest first."""
    sql = "SELECT key, body FROM bin WHERE collection = ? AND kind = ? ORDER BY key"
    return {key: _things(body) for key, body in workspace.fetch(sql, collection, CONTENTS)}


def amend(db: Connection, key: int, things: Things) -> None:
    """Replace what an entry holds."""
    db.execute("UPDATE bin SET body = ? WHERE key = ?", [_body(things), key])


def remove(db: Connection, key: int) -> None:
    """Take an entry off the list, or raise `NotFoundError` if someone else already has."""
    if not db.execute("DELETE FROM bin WHERE key = ? RETURNING key", [key]).fetchall():
        raise NotFoundError("That is no longer in the bin.")


def _tables_with(db: Connection, column: str) -> list[str]:
    sql = "SELECT table_name FROM information_schema.columns WHERE column_name = ?"
    return [table for (table,) in db.execute(sql, [column]).fetchall()]


def empty(db: Connection) -> set[str]:
    """Forget all that is in the bin, and return the hashes and keys that are still in use."""
    binned_collections = "(SELECT key FROM collections WHERE binned)"
    for table in _tables_with(db, "collection"):
        db.execute(f"DELETE FROM {table} WHERE collection IN {binned_collections}")
    db.execute(f"DELETE FROM models WHERE home IN {binned_collections}")
    db.execute(
        "DELETE FROM judgements WHERE assessment IN (SELECT key FROM assessments WHERE binned)"
    )
    for table in _tables_with(db, "binned"):
        db.execute(f"DELETE FROM {table} WHERE binned")
    db.execute("DELETE FROM bin")
    for table in ("statements", "file_entries"):
        db.execute(
            f"""DELETE FROM {table} WHERE NOT EXISTS (
                   SELECT 1 FROM {contents.KEYS} r
                   WHERE r.collection = {table}.collection AND r.key = {table}.record
               )"""
        )
    db.execute(
        """DELETE FROM vectors WHERE window_key NOT IN (
               SELECT window_key FROM samples UNION SELECT coalesce(area_key, '') FROM samples
           )"""
    )
    db.execute(
        "DELETE FROM sheet_lines WHERE (collection, sha256) NOT IN "
        "(SELECT collection, sha256 FROM samples)"
    )
    in_use = db.execute("SELECT sha256, window_key, area_key FROM samples").fetchall()
    return {name for row in in_use for name in row}
