"""One folder with everything in it, and short connections to its database."""

from __future__ import annotations

import errno
import math
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeAlias

import duckdb
from filelock import FileLock, Timeout

from laidline.cache import Version, current, derived
from laidline.errors import LaidlineError, NotAllowedError, NotFoundError, Remedy
from laidline.progress import Progress, silent
from laidline.store import database, location, scratch
from laidline.store.files import Files, path_text

Connection: TypeAlias = duckdb.DuckDBPyConnection

LOCK_WAIT_S = 120
WAITING = "Waiting for other work on the images"
_SAY_WAITING_EVERY_S = 0.5
_DISK_FAILURES = (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException)
_DISK_IS_FULL = ("No space left", "not enough space on the disk")
"""DuckDB passes on only the system's words, and the second are those of Windows."""


def now() -> str:
    """Return the present time in UTC, to the second, as ISO 8601 text."""
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def explained(root: Path) -> Iterator[None]:
    """Turn the failures of a disk, and a damaged database, into messages."""
    try:
        yield
    except Timeout as error:
        raise LaidlineError("The workspace is busy with other work. Try again shortly.") from error
    except (OSError, duckdb.Error) as error:
        if database.shows_damage(error):
            raise database.damaged(root) from error
        if not isinstance(error, _DISK_FAILURES):
            raise
        said_full = any(words in str(error) for words in _DISK_IS_FULL)
        if getattr(error, "errno", None) == errno.ENOSPC or said_full:
            raise LaidlineError(
                "The disk is full. All that was already in is safe: free some space and try again."
            ) from error
        raise LaidlineError(f"The workspace in {root} cannot be used: {error}") from error


class Folder:
    """A workspace's files and locks. Its database is not opened, so it may be in any state.

    A read-only folder keeps its locks, jobs and caches in the user's cache folder.
    """

    def __init__(self, root: Path | None = None, *, create: bool = True) -> None:
        self.root = location.root_of(root)
        with explained(self.root):
            if not create and not location.holds_workspace(self.root):
                raise NotFoundError(f"There is no workspace in {self.root}.", Remedy.ADD_PAPERS)
            location.long_path(self.root).mkdir(parents=True, exist_ok=True, mode=0o700)
            self.read_only = location.is_read_only(self.root)
            state = location.cache_folder(self.root) if self.read_only else self.root
            self.files = Files(self.root, state)
            scratch.sweep(self.files.state)
        self.database = self.files.root / location.DATABASE

    def lock(self, name: str, wait_s: float = LOCK_WAIT_S) -> FileLock:
        """Return a lock between threads and processes, which ends with the process holding it."""
        return FileLock(self.files.state / f"{name}.lock", timeout=wait_s, poll_interval=0.005)

    @contextmanager
    def changing_images(self, progress: Progress = silent, wait_s: float = -1) -> Iterator[None]:
        """Keep all others from changing the images. A wait for them is shown, and can be cancelled.

        It gives up after `wait_s`, unless that is negative.
        """
        lock = self.lock("images", _SAY_WAITING_EVERY_S)
        give_up_at = time.monotonic() + wait_s if wait_s >= 0 else math.inf
        has_waited = False
        with explained(self.root), ExitStack() as held:
            while not lock.is_locked:
                try:
                    held.enter_context(lock)
                except Timeout:
                    if time.monotonic() >= give_up_at:
                        raise
                    has_waited = True
                    progress(WAITING, 0, 1)
            if has_waited:
                progress(WAITING, 1, 1)
            yield

    def require_writable(self) -> None:
        """Refuse a change that could not be kept."""
        if self.read_only:
            raise NotAllowedError(
                "This workspace is read-only. It can be browsed, searched and backed up, but not "
                "changed."
            )

    def stamp(self) -> bytes:
        """Return bytes that change with every write by any process, without a connection."""
        path = self.files.state / "stamp"
        return path.read_bytes() if path.exists() else b""

    def renew_stamp(self) -> None:
        """Tell every process that what it remembers of the database is out of date."""
        (self.files.state / "stamp").write_bytes(secrets.token_bytes(16))


class Workspace(Folder):
    """A workspace whose database is in the latest format, and ready for use.

    Where the folder is read-only, connections go to a copy of the database that takes the caches.
    """

    def __init__(self, root: Path | None = None, *, create: bool = True) -> None:
        super().__init__(root, create=create)
        self._in_use = self.files.state / location.DATABASE
        with explained(self.root), self.lock("database"):
            if not self.database.exists():
                if location.holds_workspace(self.root):
                    raise database.damaged(self.root, "is missing, though its images are there")
                self.require_writable()
            if self.read_only:
                self._refresh_copy()
            database.migrate(self._in_use, keep_old=not self.read_only)

    def _refresh_copy(self) -> None:
        """Copy the read-only database, unless the last copy was made from the same one."""
        parts = [path for path in (self.database, database.log_of(self.database)) if path.exists()]
        state = repr([(part.stat().st_size, part.stat().st_mtime_ns) for part in parts])
        note = self.files.state / "copied-from"
        if self._in_use.exists() and note.exists() and note.read_text("ascii") == state:
            return
        note.unlink(missing_ok=True)
        database.copy(self.database, self._in_use)
        self.renew_stamp()
        note.write_text(state, "ascii")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Give a connection. Keep it short, and compute outside it: all others wait meanwhile."""
        with explained(self.root), self.lock("database"):
            if not self._in_use.exists():
                raise LaidlineError(
                    f"The workspace in {path_text(self.root)} is gone. Start Laidline again."
                )
            with database.connect(self._in_use) as db:
                yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Give a connection in one transaction: all that it writes is kept, or none."""
        with self.reading() as db:
            self.renew_stamp()
            db.begin()
            yield db
            db.commit()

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
    """Return numbers that nothing else in the workspace has had."""
    rows = db.execute("SELECT nextval('keys') FROM range(?)", [count]).fetchall()
    return sorted(row[0] for row in rows)
