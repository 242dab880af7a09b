"""Spread decoding over the cores, with only a few results in memory at a time."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")

WORKERS = min((os.cpu_count() or 1) + 1, 5)
"""One more than the cores, since a thread that waits for the disk leaves its core idle."""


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
