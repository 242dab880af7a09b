"""Faults in the database itself: blocks that cannot be read, and rows that make no sense."""

from collections.abc import Sequence
from pathlib import Path

import duckdb

from laidline.domain.records import Sample
from laidline.store import bin, contents, database
from laidline.store.workspace import Connection, Workspace

_FAULTS = {
    "has no record": """SELECT file FROM samples ANTI JOIN records r
        ON r.collection = samples.collection AND r.key = samples.record""",
    "is stored twice": "SELECT file FROM samples GROUP BY collection, file HAVING count(*) > 1",
    "is the id of two records": (
        "SELECT id FROM records GROUP BY collection, id HAVING count(*) > 1"
    ),
    "belongs to no collection": (
        "SELECT id FROM records WHERE collection NOT IN (SELECT key FROM collections)"
    ),
}
_ROWS_AT_ONCE = 2048


def _tables(db: Connection) -> list[str]:
    rows = db.execute("SELECT table_name FROM duckdb_tables() WHERE table_name <> 'format'")
    return [name for (name,) in rows.fetchall()]


def read_every_block(workspace: Workspace) -> None:
    """Raise `DamagedError` if the file is damaged, which DuckDB notices only where it reads."""
    with workspace.reading() as db:
        for table in _tables(db):
            db.execute(f'SELECT bit_xor(hash(whole_row)) FROM "{table}" AS whole_row').fetchall()


def holds_rows(workspace: Workspace) -> bool:
    """Return whether anything at all is stored, in the bin or out of it."""
    with workspace.reading() as db:
        return any(db.execute(f'SELECT 1 FROM "{name}" LIMIT 1').fetchall() for name in _tables(db))


def every_sample(workspace: Workspace) -> list[Sample]:
    """Return the samples of every collection, and those that wait in the bin."""
    with workspace.reading() as db:
        keys = db.execute("SELECT key FROM collections").fetchall()
        rows = [row for (key,) in keys for row in contents.rows(db, key)[1]]
    samples = [contents.sample_from(row) for row in rows]
    for (key,) in keys:
        samples += [each for things in bin.held(workspace, key).values() for each in things.samples]
    return samples


def _copy_table(damaged: Path, table: str, rescued: Connection) -> bool:
    """Each table gets a connection of its own, since a bad block may put one out of use."""
    try:
        with database.connect(damaged, read_only=True) as db:
            for batch in db.sql(f'SELECT * FROM "{table}"').to_arrow_reader(_ROWS_AT_ONCE):
                with contents.staged(rescued, batch):
                    rescued.execute(f'INSERT INTO "{table}" SELECT * FROM staged')
    except (duckdb.Error, OSError):
        return False
    return True


def rescue(damaged: Path, to: Path) -> list[str]:
    """Copy all the rows that can still be read to a new database. Return the incomplete tables."""
    version = database.format_of(damaged)
    with database.connect(damaged, read_only=True) as db:
        sql = "SELECT greatest(start_value, last_value + 1) FROM duckdb_sequences()"
        next_key = int(db.execute(sql).fetchall()[0][0])
    with database.connect(to) as rescued:
        database.upgrade(rescued, 0, version)
        rescued.execute(f"CREATE OR REPLACE SEQUENCE keys START {next_key}")
        return [table for table in _tables(rescued) if not _copy_table(damaged, table, rescued)]


def row_faults(workspace: Workspace) -> list[str]:
    """Return a sentence for each record or sample that breaks a rule of the tables."""
    faults = []
    with workspace.reading() as db:
        for fault, sql in _FAULTS.items():
            faults += [f'"{name}" {fault}.' for (name,) in db.execute(sql).fetchall()]
    return faults


def drop_vectors(workspace: Workspace, windows: Sequence[str]) -> int:
    """Forget the vectors under these keys, and any that are not numbers. Return how many."""
    with workspace.writing() as db:
        sql = """DELETE FROM vectors WHERE NOT coalesce(isfinite(list_sum(vector)), false)
                 OR window_key IN (SELECT unnest(?::TEXT[]))"""
        return int(db.execute(sql, [list(windows)]).fetchall()[0][0])
