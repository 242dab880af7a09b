"""Hidden folders for unfinished work. The next run clears away any that a killed one left."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX = ".laidline-scratch-"
STARTING_S = 60
"""How long a new folder may go without the mark that its owner holds the lock."""


def _is_abandoned(folder: Path) -> bool:
    if not (folder / "work").exists():
        return time.time() - folder.stat().st_mtime > STARTING_S
    with FileLock(folder / "lock", blocking=False):
        return True


def sweep(parent: Path) -> None:
    """Remove the scratch folders in `parent` whose processes have ended."""
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):  # it is locked, or another user's, or gone meanwhile
            if _is_abandoned(folder):
                shutil.rmtree(folder)


@contextmanager
def scratch_folder(parent: Path, *, private: bool = False) -> Iterator[Path]:
    """Give an empty folder in `parent`, and remove it afterwards.

    On Windows a file takes its permissions from the folder that it is made in, and keeps them when
    it is moved. So the folder is its owner's alone only if `private`. Those of `tempfile` all are.
    """
    sweep(parent)
    folder = parent / f"{PREFIX}{secrets.token_hex(8)}"
    folder.mkdir(0o700 if private else 0o777)
    try:
        with FileLock(folder / "lock"):
            work = folder / "work"
            work.mkdir()
            yield work
    finally:
        shutil.rmtree(folder, ignore_errors=True)
