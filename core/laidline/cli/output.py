"""Results go to standard output or to a file; progress and messages go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NoReturn

import typer

from laidline.errors import LaidlineError
from laidline.progress import Progress

if TYPE_CHECKING:
    from laidline.store.destination import Destination


def _safe(text: object) -> str:
    """Return text without the control characters by which a name could drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def say(text: str) -> None:
    """Print a line of the result."""
    typer.echo(_safe(text))


def warn(text: str) -> None:
    """Print a line that is not part of the result."""
    typer.echo(_safe(text), err=True)


def emit(value: object) -> None:
    """Print the result as one JSON value."""
    typer.echo(json.dumps(value, allow_nan=False))


def fail(message: str, *, as_json: bool) -> NoReturn:
    """Say what went wrong, and end with status 1."""
    warn(f"Error: {message}")
    if as_json:
        emit({"error": message})
    sys.exit(1)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print rows in aligned columns."""
    lines = [[_safe(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = [cell.ljust(width) for cell, width in zip(line, widths, strict=True)]
        typer.echo("  ".join(padded).rstrip())


def destination(
    path: Path, *, suffixes: Sequence[str], workspace: Path | None, inputs: Iterable[Path] = ()
) -> "Destination":
    """Check where a command is to write, before it does any work.

    `suffixes` are those that the command writes, in lower case; any other is a wrong call.
    `workspace` is the value of --workspace, and `inputs` are the files that the command reads.
    """
    from laidline.store.destination import Destination, SuffixError
    from laidline.store.location import root_of

    root = root_of(workspace)
    try:
        return Destination.checked(path, suffixes=suffixes, workspace=root, inputs=inputs)
    except SuffixError as error:
        raise typer.BadParameter(error.cause) from error


@contextmanager
def opened(to: "Destination") -> Iterator[BinaryIO]:
    """Give a file that takes the destination's place once it is whole."""
    with to.opened() as file:
        yield file
    warn(f"Wrote {to.path}")


def write(to: "Destination", content: bytes) -> None:
    """Write a whole file."""
    with opened(to) as file:
        file.write(content)


def read_file(path: Path, limit_bytes: int = 200_000_000) -> bytes:
    """Return a file's content, or raise an error that names the file."""
    try:
        if path.stat().st_size > limit_bytes:
            raise LaidlineError(f"{path} is over the limit of {limit_bytes // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise LaidlineError(f"{path} cannot be read ({error.strerror}).") from error


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Give a progress callback that draws a bar for each stage on standard error."""
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(elapsed_when_finished=True),
    )
    tasks: dict[str, rich.TaskID] = {}
    with rich.Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(_safe(stage))
            elif bars.tasks[tasks[stage]].finished:
                bars.reset(tasks[stage])
            bars.update(tasks[stage], completed=done, total=total)

        yield report
