"""Share the cores: spread one piece of work over them, or let many pieces take turns."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Semaphore
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")

WORKERS = min((os.cpu_count() or 1) + 1, 5)
"""One more than the cores, since a thread that waits for the disk leaves its core idle."""
LONGEST_WAIT_S = 10
"""After this, work goes ahead without its turn, so that a slow search cannot hold up all others."""

_cores = Semaphore(os.cpu_count() or 1)


@contextmanager
def in_turn() -> Iterator[None]:
    """Wait for a free core. Ten searches in turn end sooner than ten that fight over two cores."""
    has_a_core = _cores.acquire(timeout=LONGEST_WAIT_S)
    try:
        yield
    finally:
        if has_a_core:
            _cores.release()


def in_threads(
    work: Callable[[A], B], things: Iterable[A], ahead: int = 2 * WORKERS
) -> Generator[B, None, None]:
    """Yield what `map` would, in order, working at most `ahead` things ahead of the reader."""
    pool = ThreadPoolExecutor(WORKERS)
    running: deque[Future[B]] = deque()
    try:
        for thing in things:
            running.append(pool.submit(work, thing))
            if len(running) >= ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
