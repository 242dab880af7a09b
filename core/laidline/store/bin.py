"""Deleted things, kept whole until the bin is emptied."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from laidline.domain.records import Record, Sample
from laidline.errors import NotFoundError
from laidline.store import contents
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
    """Where the records stood in the order."""


def _body(things: Things) -> str:
    records = list(map(contents.record_row, things.records))
    samples = list(map(contents.sample_row, things.samples))
    return json.dumps([records, samples, things.positions])


def _things(body: str) -> Things:
    records, samples, *later = json.loads(body)  # format 1 kept no positions
    return Things(
        records=list(map(contents.record_from, records)),
        samples=list(map(contents.sample_from, samples)),
        positions=later[0] if later else {},
    )


def _insert(db: Connection, collection: int, label: str, who: str, kind: str, body: str) -> int:
    (key,) = new_keys(db, 1)
    db.execute(
        "INSERT INTO bin VALUES (?, ?, ?, ?, ?, ?, ?)",
        [key, collection, label, who, now(), kind, body],
    )
    return key


def put(db: Connection, collection: int, label: str, who: str, things: Things) -> int:
    """Keep records and samples that have left their tables, and return the entry's key."""
    return _insert(db, collection, label, who, CONTENTS, _body(things))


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


def things(workspace: Workspace, key: int) -> Things:
    """Return what an entry of the kind `contents` holds."""
    with workspace.reading() as db:
        rows = db.execute("SELECT body FROM bin WHERE key = ?", [key]).fetchall()
    if not rows:
        raise NotFoundError("That is no longer in the bin.")
    return _things(rows[0][0])


def follow_renames(db: Connection, collection: int, new_ids: Mapping[str, str]) -> None:
    """Give images that were binned without their record that record's new id."""
    rows = db.execute(
        "SELECT key, body FROM bin WHERE collection = ? AND kind = ?", [collection, CONTENTS]
    ).fetchall()
    for key, body in rows:
        held = _things(body)
        own_ids = {record.id for record in held.records}
        samples = []
        for sample in held.samples:
            follows = sample.record in new_ids and sample.record not in own_ids
            samples.append(replace(sample, record=new_ids[sample.record]) if follows else sample)
        if samples != held.samples:
            new_body = _body(held._replace(samples=samples))
            db.execute("UPDATE bin SET body = ? WHERE key = ?", [new_body, key])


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
    db.execute(
        """DELETE FROM statements WHERE NOT EXISTS (
               SELECT 1 FROM records WHERE collection = statements.collection AND id = record
           )"""
    )
    db.execute(
        """DELETE FROM vectors WHERE window_key NOT IN (
               SELECT window_key FROM samples UNION SELECT coalesce(area_key, '') FROM samples
           )"""
    )
    in_use = db.execute("SELECT sha256, window_key, area_key FROM samples").fetchall()
    return {name for row in in_use for name in row}
