"""A collection's records and samples."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, replace
from typing import Any

import pyarrow as pa

from laidline.domain.geometry import Box
from laidline.domain.records import Claim, Received, ReceivedImage, Record, Sample
from laidline.errors import ConflictError
from laidline.store.workspace import Connection, new_keys

_RECORD_COLUMNS = "id, fields, edited, claims, revision, id_from_file, key, merged_keys, received"
KEYS = """(SELECT collection, id, unnest(list_append(merged_keys, key)) AS key FROM records)"""
"""A table, in SQL, of each record's present id by every key that means it."""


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


def _received_json(received: Received | None) -> str:
    if received is None:
        return "null"
    images = [(*image[:-1], astuple(image.box)) for image in received.images]
    return json.dumps([received.id, received.cells, images], ensure_ascii=False)


def _received(id: str, cells: dict[str, str], images: list[list[Any]]) -> Received:
    said = (ReceivedImage._make([*image[:-1], Box(*image[-1])]) for image in images)
    return Received(id=id, cells=cells, images=tuple(said))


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
        record.key,
        list(record.merged_keys),
        _received_json(record.received),
    )


def record_from(row: Sequence[Any]) -> Record:
    """Return the record of `record_row`."""
    id, *texts, revision, id_from_file, key, merged_keys, received_json = row
    fields, edited, claims, received = json.loads(f"[{','.join(texts)},{received_json}]")
    return Record(
        id=id,
        fields=fields,
        edited=edited,
        claims=tuple(Claim(*claim) for claim in claims),
        revision=revision,
        id_from_file=id_from_file,
        key=key,
        merged_keys=tuple(merged_keys),
        received=received and _received(*received),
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
        sample.record_key,
    )


def sample_from(row: Sequence[Any]) -> Sample:
    """Return the sample of `sample_row`, in the order of its fields."""
    values: list[Any] = [*row[:9], Box(*row[9:12]), *row[12:]]
    return Sample(*values)


def rows(db: Connection, collection: int) -> tuple[list[Any], list[Any]]:
    """Return the raw rows of the records and of the samples, to be read once the lock is free."""
    records = db.execute(
        f"SELECT {_RECORD_COLUMNS} FROM records WHERE collection = ? ORDER BY position, id",
        [collection],
    ).fetchall()
    samples = db.execute(
        """SELECT s.* EXCLUDE (collection) REPLACE (id AS record), s.record FROM samples s
           LEFT JOIN records r ON r.collection = s.collection AND r.key = s.record
           WHERE s.collection = ? ORDER BY s.key""",
        [collection],
    ).fetchall()
    return records, samples


def positions(db: Connection, collection: int, records: Iterable[Record]) -> dict[str, int]:
    """Return, by key, the numbers by which these records are ordered."""
    stored = db.execute("SELECT key, position FROM records WHERE collection = ?", [collection])
    wanted = {record.key for record in records}
    return {key: position for key, position in stored.fetchall() if key in wanted}


def check_unchanged(db: Connection, collection: int, records: Sequence[Record]) -> None:
    """Raise `ConflictError` unless each record has the revision that is stored, or 0 if none is."""
    if not records:
        return
    with staged(db, table_of([(each.id, each.revision, each.key) for each in records])):
        stale = db.execute(
            """SELECT c0 FROM staged LEFT JOIN records ON collection = ? AND key = c2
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
    places: Mapping[str, int | None] | None = None,
) -> None:
    """Store records, each of which must carry the revision that it was read at, or 0 if new.

    A record keeps its position, unless `places` has its key. One without any goes to the end.
    """
    if not records:
        return
    check_unchanged(db, collection, records)
    known = {**positions(db, collection, records), **(places or {})}
    first = _next_position(db)
    values = []
    for number, record in enumerate(records):
        stored = replace(record, revision=record.revision + 1)
        place = known.get(record.key)
        values.append((first + number if place is None else place, *record_row(stored)))
    with staged(db, table_of(values)):
        db.execute(
            "DELETE FROM records WHERE collection = ? AND key IN (SELECT c7 FROM staged)",
            [collection],
        )
        db.execute(
            f"INSERT INTO records (collection, position, {_RECORD_COLUMNS}) "
            "SELECT ?, * FROM staged",
            [collection],
        )


def put_samples(db: Connection, collection: int, samples: Sequence[Sample]) -> list[Sample]:
    """Store samples, each with the stored record whose id it has, and return them.

    One whose key is 0 is new, and gets a key.
    """
    if not samples:
        return []
    keys = iter(new_keys(db, sum(not sample.key for sample in samples)))
    stored = db.execute("SELECT id, key FROM records WHERE collection = ?", [collection])
    record_keys = dict(stored.fetchall())
    keyed = [
        replace(sample, key=sample.key or next(keys), record_key=record_keys[sample.record])
        for sample in samples
    ]
    with staged(db, table_of([sample_row(sample) for sample in keyed])):
        db.execute("DELETE FROM samples WHERE key IN (SELECT c0 FROM staged)")
        db.execute(
            "INSERT INTO samples SELECT ?, * EXCLUDE (c18) REPLACE (c18 AS c1) FROM staged",
            [collection],
        )
    return keyed


def remove(
    db: Connection, collection: int, records: Sequence[Record], samples: Sequence[Sample]
) -> None:
    """Delete samples, and records, which must be as they were read."""
    check_unchanged(db, collection, records)
    for table, doomed in (("records", records), ("samples", samples)):
        if doomed:
            with staged(db, table_of([(each.key,) for each in doomed])):
                db.execute(
                    f"DELETE FROM {table} WHERE collection = ? AND key IN (SELECT c0 FROM staged)",
                    [collection],
                )
