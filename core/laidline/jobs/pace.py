"""Jobs give way to people: while someone waits for a page, a job takes little of the machine.

It rests, rather than run at a low priority: a job that was starved while it held the database
would stall every page. The pages' side and the job's meet in the time of one file.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock

from laidline.store.files import Files

SHARE_OF_CORES = 0.1
LONGEST_REST_S = 5.0
"""A job rests no longer than this at a time, so that it can still be watched and cancelled."""
LONGEST_PAGE_S = 15.0
"""A page that takes longer may be waiting for the job itself, or its server may have died."""
AFTER_A_PAGE_S = 2.0
"""The browser then draws the page and fetches its pictures, and the next click often follows."""
_LOOK_EVERY_S = 0.05

_awaited: set[object] = set()
_lock = Lock()


def _ask_for_quiet(files: Files, seconds: float) -> None:
    until = time.time() + seconds
    with suppress(OSError):
        files.in_use.touch()
        os.utime(files.in_use, (until, until))


@contextmanager
def someone_waiting(files: Files) -> Iterator[None]:
    """Make the workspace's jobs give way until everyone who waits for a page or a file has it."""
    request = object()
    with _lock:
        _awaited.add(request)
        _ask_for_quiet(files, LONGEST_PAGE_S)
    try:
        yield
    finally:
        with _lock:
            _awaited.remove(request)
            if not _awaited:
                _ask_for_quiet(files, AFTER_A_PAGE_S)


def idle_for_s(files: Files) -> float:
    """Return how long nobody has waited for a page. It is negative while someone does."""
    try:
        return time.time() - files.in_use.stat().st_mtime
    except FileNotFoundError:
        return float("inf")


class Pacer:
    """Holds this process to its share of the cores, for as long as pages are in use."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._counted_s = 0.0
        self._rested_at = time.monotonic()

    def give_way(self) -> None:
        """Rest for the processor time used since the last call, by whichever of the threads."""
        used_s = time.process_time() - self._counted_s
        self._counted_s += used_s
        due_at = self._rested_at + used_s / (SHARE_OF_CORES * (os.cpu_count() or 1))
        until = min(due_at, time.monotonic() + LONGEST_REST_S)
        while time.monotonic() < until and idle_for_s(self._files) < 0:
            time.sleep(_LOOK_EVERY_S)
        self._rested_at = time.monotonic()
