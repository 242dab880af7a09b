"""Let the visitors' searches take turns on one thread a core.

Ten searches in turn end sooner than ten that fight over two cores, and need less memory.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

LONGEST_WAIT_S = 10
"""After this, work goes ahead without its turn, so that slow searches cannot hold up all others."""

_cores = ThreadPoolExecutor(os.cpu_count() or 1, "search")


def in_turn(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Return what `work` gives, once a core is free for it. It must not draw on the page."""
    queued = _cores.submit(work, *args, **kwargs)
    wait([queued], LONGEST_WAIT_S)
    if queued.cancel():
        return work(*args, **kwargs)
    return queued.result()
