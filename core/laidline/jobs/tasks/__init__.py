"""What a job can do. A task takes JSON arguments and gives lines for the user, a summary first."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from laidline.errors import LaidlineError
from laidline.progress import Progress
from laidline.store.jobs import JobFolder
from laidline.workflows.context import Context

Line: TypeAlias = str | LaidlineError
"""A line for the user. An error stands for its cause, followed by its remedy in a page's words."""
Task: TypeAlias = Callable[..., Sequence[Line]]

_TASKS: dict[str, Task] = {}


@dataclass(frozen=True)
class Run:
    """What every task is given, besides its own arguments."""

    ctx: Context
    progress: Progress
    inputs: Path
    """Holds the job's uploads, named 0, 1, 2 and so on."""

    @property
    def result(self) -> Path:
        """Where a task may leave one file for its starter to download."""
        return JobFolder(self.inputs.parent).result


def task(name: str) -> Callable[[Task], Task]:
    """Register a function of this package under the name by which pages start it."""

    def register(function: Task) -> Task:
        _TASKS[name] = function
        return function

    return register


def named(name: str) -> Task:
    """Return the task of that name, from whichever module of this package holds it."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    if name not in _TASKS:
        raise LaidlineError("An earlier Laidline started this work, which is no longer needed.")
    return _TASKS[name]
