"""The database as a file: connecting to it, its format, and bringing it up to date."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from laidline.errors import LaidlineError, Remedy
from laidline.store import schema
from laidline.store.files import move, path_text, remove, replacing
from laidline.store.location import holds_images, ordinary_text
from laidline.store.scratch import scratch_folder

_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": "1GB",
}
_SIGNS_OF_DAMAGE = (
    "Corrupt",
    "not a valid DuckDB database",
    "Could not read enough bytes",
    "Could not read all bytes",  # this and the next are what Windows says of a file cut short
    "error in ReadFile",
    "Serialization Error",
    "Failure while replaying WAL",
)
"""DuckDB has no class for a damaged file, so it is known by the message."""
_LONGEST_ORDINARY_PATH = 240

_idle_engine: dict[str, duckdb.DuckDBPyConnection] = {}
"""The engine that was used last, by the path of the one file that it may open."""
if sys.platform != "win32":
    os.register_at_fork(before=_idle_engine.clear)  # a child would not get the engine's threads


class DamagedError(LaidlineError):
    """Part of a workspace cannot be read, and cannot be made again."""


def damaged(root: Path, how: str = "is damaged") -> DamagedError:
    """Return the error for a workspace whose database is damaged or missing."""
    cause = f"The database of the workspace in {path_text(root)} {how}."
    return DamagedError(cause, Remedy.RESTORE_BACKUP)


def shows_damage(error: Exception) -> bool:
    """Return whether DuckDB failed because its file is damaged."""
    return isinstance(error, duckdb.Error) and any(sign in str(error) for sign in _SIGNS_OF_DAMAGE)


@contextmanager
def connect(database: Path, *, read_only: bool = False) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open a database in which SQL can reach no other file and load no extension.

    Starting DuckDB takes twenty times as long as attaching a file to it. So the engine is kept
    for the next connection, unless something went wrong. The file is always let go.
    """
    path = str(database)
    if len(path) < _LONGEST_ORDINARY_PATH:  # DuckDB gets Windows's long form only where it must
        path = ordinary_text(path)
    engine = _idle_engine.pop(path, None)
    if engine is None:
        engine = duckdb.connect(config={**_CONFIG, "temp_directory": f"{path}.tmp"})
    try:
        mode = "READ_ONLY" if read_only else "READ_WRITE"
        engine.execute(f"ATTACH ? AS stored (TYPE duckdb, {mode})", [path])
        engine.execute("SET enable_external_access = false")  # all but the attached file
        with engine.cursor() as db:
            db.execute("USE stored")
            yield db
    except BaseException:
        engine.close()
        raise
    _let_go(engine, path)


def _let_go(engine: duckdb.DuckDBPyConnection, path: str) -> None:
    try:
        engine.execute("DETACH stored")
    except duckdb.Error:  # as on a full disk, where what was committed stays in the log
        engine.close()
    else:
        _idle_engine.clear()
        _idle_engine[path] = engine


def fold_in_log(database: Path) -> None:
    """Move the last writes of a process that was killed from the log into the database."""
    with connect(database):
        pass


def log_of(database: Path) -> Path:
    """Return the write-ahead log, which holds the last writes of a process that was killed."""
    return database.with_name(f"{database.name}.wal")


def copy(database: Path, to: Path) -> None:
    """Copy a database and its log. Hold its lock, but no connection: this drops DuckDB's own."""
    remove(log_of(to))
    for source, target in ((database, to), (log_of(database), log_of(to))):
        if source.exists():
            with source.open("rb") as reader, replacing(target) as writer:
                shutil.copyfileobj(reader, writer, 2**20)


def format_of(database: Path) -> int:
    """Return a database's format, or 0 if there is none. A newer release's is refused untouched."""
    if not database.exists():
        return 0
    with connect(database, read_only=True) as db:
        try:
            version = int(db.sql("SELECT version FROM format").fetchall()[0][0])
        except duckdb.CatalogException as error:
            if not db.sql("SHOW TABLES").fetchall() and not holds_images(database.parent):
                return 0  # as an earlier release left it, if the disk filled while it was made
            raise damaged(database.parent, "is not one of Laidline's") from error
    if version > len(schema.MIGRATIONS):
        raise LaidlineError("This workspace was written by a newer Laidline. Upgrade to open it.")
    return version


def upgrade(db: duckdb.DuckDBPyConnection, start: int, end: int) -> None:
    """Take an open database from one format to a later one."""
    for version, migration in enumerate(schema.MIGRATIONS[start:end], start + 1):
        db.execute(migration)
        for step in schema.AFTER_SQL.get(version, ()):
            step(db)
    db.execute(f"CREATE OR REPLACE TABLE format AS SELECT {end} AS version")


def migrate(database: Path, *, keep_old: bool) -> None:
    """Make the database, or bring it to the latest format.

    A copy is migrated and then put in place, so that a kill leaves the old database whole.
    """
    version = format_of(database)
    if version == len(schema.MIGRATIONS):
        return
    with scratch_folder(database.parent) as scratch:
        draft = scratch / database.name
        if version:
            fold_in_log(database)
            copy(database, draft)
        if version and keep_old:
            copy(database, database.with_name(f"laidline.format-{version}.duckdb"))
        with connect(draft) as db:
            upgrade(db, version, len(schema.MIGRATIONS))
            db.execute("CHECKPOINT")  # on a full disk this fails, where closing would say nothing
        move(draft, database)
