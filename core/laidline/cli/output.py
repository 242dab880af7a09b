"""Results go to standard output; progress and messages go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NoReturn

import typer

from laidline.errors import LaidlineError
from laidline.progress import Progress


def _safe(text: object) -> str:
    """Without the control characters by which a file's name could drive the terminal."""
    shown = "".join(c if c.isprintable() else " " for c in str(text))
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def say(text: str) -> None:
    typer.echo(_safe(text))


def warn(text: str) -> None:
    typer.echo(_safe(text), err=True)


def emit(value: object) -> None:
    typer.echo(json.dumps(value, allow_nan=False))


def fail(message: str, *, as_json: bool) -> NoReturn:
    warn(f"Error: {message}")
    if as_json:
        emit({"error": message})
    sys.exit(1)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(map(_safe, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        typer.echo("  ".join(c.ljust(w) for c, w in zip(row, widths, strict=True)).rstrip())


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    from laidline.store.files import replacing

    try:
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise LaidlineError(f"{path} cannot be written ({error.strerror}).") from error
    warn(f"Wrote {path}")


def write_file(path: Path, content: bytes) -> None:
    with writing(path) as file:
        file.write(content)


def read_file(path: Path, limit_bytes: int = 200_000_000) -> bytes:
    try:
        if path.stat().st_size > limit_bytes:
            raise LaidlineError(f"{path} is over the limit of {limit_bytes // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise LaidlineError(f"{path} cannot be read ({error.strerror}).") from error


@contextmanager
def progress_bars() -> Iterator[Progress]:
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
