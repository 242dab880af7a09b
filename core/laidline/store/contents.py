"""A collection's records and samples."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pyarrow as pa

from laidline.domain.geometry import Box
from laidline.domain.records import Claim, Record, Sample
from laidline.errors import ConflictError
from laidline.store.workspace import Connection, new_keys

_RECORD_COLUMNS = "id, fields, edited, claims, revision, id_from_file"


@contextmanager
def staged(db: Connection, table: pa.Table) -> Iterator[None]:
    """Let SQL see many rows as `staged`. Parameters, one row at a time, are far slower."""
    db.register("staged", table)
    yield
    db.unregister("staged")


def prepare_staging() -> None:
    """Have Arrow load pandas, which it otherwise does while all others wait for the database."""
    pa.array([0])


def table_of(rows: Sequence[Sequence[object]]) -> pa.Table:
    """Return rows as a table whose columns are named `c0`, `c1` and so on."""
    columns = zip(*rows, strict=True)
    return pa.table({f"c{number}": column for number, column in enumerate(columns)})


def record_row(record: Record) -> tuple[Any, ...]:
    """Return a record as the values that are stored for it."""
    claims = [(claim.file, claim.view, claim.row) for claim in record.claims]
    return (
        record.id,
        json.dumps(record.fields, ensure_ascii=False),
        json.dumps(record.edited, ensure_ascii=False),
        json.dumps(claims, ensure_ascii=False),
        record.revision,
        record.id_from_file,
    )


def record_from(row: Sequence[Any]) -> Record:
    """Return the record of `record_row`. A row binned by format 1 lacks the last value."""
    id, fields_json, edited_json, claims_json, revision, *later = row
    fields, edited, claims = json.loads(f"[{fields_json},{edited_json},{claims_json}]")
    return Record(
        id=id,
        fields=fields,
        edited=edited,
        claims=tuple(Claim(*claim) for claim in claims),
        revision=revision,
        id_from_file=bool(later and later[0]),
    )


def sample_row(sample: Sample) -> tuple[Any, ...]:
    """Return a sample as the values that are stored for it."""
    return (
        sample.key,
        sample.record,
        sample.file,
        sample.view,
        sample.rig,
        sample.sha256,
        sample.width,
        sample.height,
        sample.um_per_px,
        sample.box.left,
        sample.box.top,
        sample.box.side,
        sample.window,
        sample.source,
        sample.stamp,
        sample.linked,
        sample.view_set_by_hand,
        sample.area,
    )


def sample_from(row: Sequence[Any]) -> Sample:
    """Return the sample of `sample_row`, in the order of its fields. Format 2 kept no area."""
    values: list[Any] = [*row[:9], Box(*row[9:12]), *row[12:]]
    return Sample(*values)


def rows(db: Connection, collection: int) -> tuple[list[Any], list[Any]]:
    """Return the raw rows of the records and of the samples, to be read once the lock is free."""
    records = db.execute(
        f"SELECT {_RECORD_COLUMNS} FROM records WHERE collection = ? ORDER BY position, id",
        [collection],
    ).fetchall()
    samples = db.execute(
        "SELECT * EXCLUDE (collection) FROM samples WHERE collection = ? ORDER BY key", [collection]
    ).fetchall()
    return records, samples


def positions(db: Connection, collection: int, ids: Iterable[str]) -> dict[str, int]:
    """Return the numbers by which these records are ordered."""
    stored = db.execute("SELECT id, position FROM records WHERE collection = ?", [collection])
    wanted = set(ids)
    return {id: position for id, position in stored.fetchall() if id in wanted}


def check_unchanged(db: Connection, collection: int, records: Sequence[Record]) -> None:
    """Raise `ConflictError` unless each record has the revision that is stored, or 0 if none is."""
    if not records:
        return
    with staged(db, table_of([(record.id, record.revision) for record in records])):
        stale = db.execute(
            """SELECT c0 FROM staged LEFT JOIN records ON collection = ? AND id = c0
               WHERE coalesce(revision, 0) <> c1""",
            [collection],
        ).fetchall()
    if stale:
        raise ConflictError(
            f'Someone else changed "{stale[0][0]}" meanwhile, so this change was not saved.'
        )


def _next_position(db: Connection) -> int:
    """Follow the clock, so that no new record takes the place of one that is in the bin."""
    (highest,) = db.execute("SELECT coalesce(max(position), 0) FROM records").fetchall()[0]
    return max(int(highest) + 1, time.time_ns() // 1000)


def put_records(
    db: Connection,
    collection: int,
    records: Sequence[Record],
    places: Mapping[str, int] | None = None,
) -> None:
    """Store records, each of which must carry the revision that it was read at, or 0 if new.

    A record keeps its position, unless `places` gives it one. Other new ones go to the end.
    """
    if not records:
        return
    check_unchanged(db, collection, records)
    ids = [record.id for record in records]
    known = positions(db, collection, ids) | dict(places or {})
    first = _next_position(db)
    values = []
    for number, record in enumerate(records):
        stored = replace(record, revision=record.revision + 1)
        values.append((known.get(record.id, first + number), *record_row(stored)))
    with staged(db, table_of(values)):
        db.execute(
            "DELETE FROM records WHERE collection = ? AND id IN (SELECT c1 FROM staged)",
            [collection],
        )
        db.execute(
            f"INSERT INTO records (collection, position, {_RECORD_COLUMNS}) "
            "SELECT ?, * FROM staged",
            [collection],
        )


def put_samples(db: Connection, collection: int, samples: Sequence[Sample]) -> list[Sample]:
    """Store samples and return them. One whose key is 0 is new, and gets a key."""
    if not samples:
        return []
    keys = iter(new_keys(db, sum(not sample.key for sample in samples)))
    keyed = [sample if sample.key else replace(sample, key=next(keys)) for sample in samples]
    with staged(db, table_of([sample_row(sample) for sample in keyed])):
        db.execute("DELETE FROM samples WHERE key IN (SELECT c0 FROM staged)")
        db.execute("INSERT INTO samples SELECT ?, * FROM staged", [collection])
    return keyed


def remove(db: Connection, collection: int, records: Sequence[str], samples: Sequence[int]) -> None:
    """Delete the records with these ids and the samples with these keys."""
    if records:
        with staged(db, pa.table({"id": list(records)})):
            db.execute(
                "DELETE FROM records WHERE collection = ? AND id IN (SELECT id FROM staged)",
                [collection],
            )
    if samples:
        with staged(db, pa.table({"key": list(samples)})):
            db.execute("DELETE FROM samples WHERE key IN (SELECT key FROM staged)")
