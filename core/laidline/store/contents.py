"""A collection's records and samples."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pyarrow as pa

from laidline.domain.geometry import Box
from laidline.domain.records import Claim, Record, Sample
from laidline.errors import ConflictError
from laidline.store.workspace import Connection, new_keys


@contextmanager
def staged(db: Connection, table: pa.Table) -> Iterator[None]:
    """Let SQL see many rows as `staged`. Parameters, one row at a time, are far slower."""
    db.register("staged", table)
    yield
    db.unregister("staged")


def table_of(rows: Sequence[Sequence[object]]) -> pa.Table:
    return pa.table({f"c{i}": column for i, column in enumerate(zip(*rows, strict=True))})


def record_row(record: Record) -> tuple[Any, ...]:
    claims = [(claim.file, claim.view, claim.row) for claim in record.claims]
    texts = (
        json.dumps(part, ensure_ascii=False) for part in (record.fields, record.edited, claims)
    )
    return record.id, *texts, record.revision


def record_from(row: Sequence[Any]) -> Record:
    fields, edited, claims = json.loads(f"[{row[1]},{row[2]},{row[3]}]")
    return Record(row[0], fields, edited, tuple(Claim(*claim) for claim in claims), row[4])


def sample_row(s: Sample) -> tuple[Any, ...]:
    image = (s.sha256, s.width, s.height, s.um_per_px, s.box.left, s.box.top, s.box.side)
    return (
        s.key,
        s.record,
        s.file,
        s.view,
        s.rig,
        *image,
        s.window,
        s.source,
        s.stamp,
        s.linked,
        s.view_set_by_hand,
    )


def sample_from(row: Sequence[Any]) -> Sample:
    values: list[Any] = [*row[:9], Box(*row[9:12]), *row[12:]]
    return Sample(*values)


def rows(db: Connection, collection: int) -> tuple[list[Any], list[Any]]:
    """Raw rows, to be turned into records and samples once the lock is free."""
    records = db.execute(
        "SELECT * EXCLUDE (collection, position) FROM records WHERE collection = ? ORDER "
        "BY position",
        [collection],
    ).fetchall()
    samples = db.execute(
        "SELECT * EXCLUDE (collection) FROM samples WHERE collection = ? ORDER BY key", [collection]
    ).fetchall()
    return records, samples


def put_records(db: Connection, collection: int, records: Sequence[Record]) -> None:
    """Each must carry the revision it was read at (0 if new), or nothing is written."""
    if not records:
        return
    with staged(db, table_of([(i, *record_row(record)) for i, record in enumerate(records)])):
        joined = "FROM staged LEFT JOIN records r ON r.collection = $1 AND r.id = c1"
        stale = db.execute(f"SELECT c1 {joined} WHERE coalesce(revision, 0) <> c5", [collection])
        for (id,) in stale.fetchall():
            raise ConflictError(
                f'Someone else changed "{id}" meanwhile, so this change was not saved.'
            )
        db.execute(
            f"""INSERT INTO records SELECT $1,
                coalesce(position, c0 + (SELECT coalesce(max(position), 0) + 1 FROM records)),
                c1, c2, c3, c4, c5 + 1 {joined}""",
            [collection],
        )
        db.execute(
            "DELETE FROM records USING staged WHERE collection = ? AND id = c1 AND revision = c5",
            [collection],
        )


def put_samples(db: Connection, collection: int, samples: Sequence[Sample]) -> list[Sample]:
    """A sample whose key is 0 is new, and gets one."""
    if not samples:
        return []
    keys = iter(new_keys(db, sum(not sample.key for sample in samples)))
    keyed = [sample if sample.key else replace(sample, key=next(keys)) for sample in samples]
    with staged(db, table_of([sample_row(sample) for sample in keyed])):
        db.execute("DELETE FROM samples WHERE key IN (SELECT c0 FROM staged)")
        db.execute("INSERT INTO samples SELECT ?, * FROM staged", [collection])
    return keyed


def remove(db: Connection, collection: int, records: Sequence[str], samples: Sequence[int]) -> None:
    db.execute(
        "DELETE FROM records WHERE collection = ? AND id IN (SELECT unnest(?::TEXT[]))",
        [collection, list(records)],
    )
    db.execute("DELETE FROM samples WHERE key IN (SELECT unnest(?::BIGINT[]))", [list(samples)])
