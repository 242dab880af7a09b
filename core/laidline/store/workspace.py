"""One folder with everything in it, and short connections to its database."""

from __future__ import annotations

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeAlias

import duckdb
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from laidline.cache import Version, current, derived
from laidline.errors import LaidlineError
from laidline.store import schema
from laidline.store.files import Files

Connection: TypeAlias = duckdb.DuckDBPyConnection

LOCK_WAIT_S = 120
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "enable_external_access": False,
    "memory_limit": "1GB",
}


def default_root() -> Path:
    """Never the current folder, so that every way of starting finds the same workspace."""
    if named := os.environ.get("LAIDLINE_WORKSPACE"):
        return Path(named)
    checkout = Path(__file__).resolve().parents[3]
    if (checkout / "dashboard" / "Home.py").is_file():
        return checkout / "data" / "workspace"
    return user_data_path("laidline", appauthor=False) / "workspace"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def explained(root: Path) -> Iterator[None]:
    """Turn the failures of a disk into messages."""
    try:
        yield
    except Timeout as error:
        raise LaidlineError("The workspace is busy with other work. Try again shortly.") from error
    except (
        OSError,
        duckdb.IOException,
        duckdb.TransactionException,
        duckdb.FatalException,
    ) as error:
        if getattr(error, "errno", None) == errno.ENOSPC or "No space left" in str(error):
            raise LaidlineError(
                "The disk is full. All that was already in is safe: free some space and try again."
            ) from error
        raise LaidlineError(f"The workspace in {root} cannot be used: {error}") from error


def format_of(database: Path) -> int:
    """0 where there is none yet. One from a newer release is refused without being written to."""
    if not database.exists():
        return 0
    with duckdb.connect(database, read_only=True, config=_CONFIG) as db:
        try:
            version = int(db.sql("SELECT version FROM format").fetchall()[0][0])
        except duckdb.CatalogException as error:
            raise LaidlineError(f"{database.name} is not a database of Laidline's.") from error
    if version > len(schema.MIGRATIONS):
        raise LaidlineError("This workspace was written by a newer Laidline. Upgrade to open it.")
    return version


class Workspace:
    def __init__(self, root: Path | None = None) -> None:
        self.root = (root or default_root()).expanduser().resolve()
        self.database = self.root / "laidline.duckdb"
        self.files = Files(self.root)
        self._stamp = self.root / "stamp"
        with explained(self.root):
            self.root.mkdir(parents=True, exist_ok=True, mode=0o700)
            with self.lock("database"):
                self._migrate()

    def lock(self, name: str, wait_s: float = LOCK_WAIT_S) -> FileLock:
        """A lock between threads and processes, which ends with the process that holds it."""
        return FileLock(self.root / f"{name}.lock", timeout=wait_s, poll_interval=0.005)

    def _migrate(self) -> None:
        """Migrate a copy, then put it in place, so that a kill leaves the old database whole."""
        version, latest = format_of(self.database), len(schema.MIGRATIONS)
        if version == latest:
            return
        draft = self.root / "migrating.duckdb"
        for leftover in self.root.glob("migrating.duckdb*"):
            leftover.unlink()
        if version:
            duckdb.connect(self.database, config=_CONFIG).close()  # folds in the write-ahead log
            self.files.copy(self.database, self.root / f"laidline.format-{version}.duckdb")
            self.files.copy(self.database, draft)
        with duckdb.connect(draft, config=_CONFIG) as db:
            for migration in schema.MIGRATIONS[version:]:
                db.execute(migration)
            db.execute(f"CREATE OR REPLACE TABLE format AS SELECT {latest} AS version")
        draft.replace(self.database)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Keep it short, and compute outside it: every other process waits meanwhile."""
        with explained(self.root), self.lock("database"):
            if not self.database.exists():
                raise LaidlineError(f"The workspace in {self.root} is gone. Start Laidline again.")
            with duckdb.connect(self.database, config=_CONFIG) as db:
                yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction: all of it is kept, or none."""
        with self.reading() as db:
            self._stamp.write_bytes(secrets.token_bytes(16))
            db.begin()
            yield db
            db.commit()

    def copy_database(self, to: Path) -> None:
        """Under the lock but with no connection open: closing the file would drop DuckDB's own."""
        with self.lock("database"):
            duckdb.connect(self.database, config=_CONFIG).close()  # folds in the write-ahead log
            self.files.copy(self.database, to)

    def adopt_database(self, database: Path) -> None:
        """Put a restored database in the place of this one."""
        with self.lock("database"):
            duckdb.connect(self.database, config=_CONFIG).close()
            self._stamp.write_bytes(secrets.token_bytes(16))
            database.replace(self.database)
            self._migrate()

    def stamp(self) -> bytes:
        """Changes with every write by any process. Reading it needs no connection."""
        return self._stamp.read_bytes() if self._stamp.exists() else b""

    @property
    def version(self) -> Version:
        """The database as it is now, for deriving a value that any write may change."""
        return current(self, self.stamp())

    def fetch(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        """Return a small query's rows, from memory until something is written."""
        return _rows(self, self.version, sql, parameters)


@derived
def _rows(
    workspace: Workspace, _version: Version, sql: str, parameters: tuple[object, ...]
) -> list[tuple[Any, ...]]:
    with workspace.reading() as db:
        return db.execute(sql, parameters).fetchall()


def new_keys(db: Connection, count: int) -> list[int]:
    """Numbers that nothing else in the workspace has had."""
    rows = db.execute("SELECT nextval('keys') FROM range(?)", [count]).fetchall()
    return sorted(row[0] for row in rows)
