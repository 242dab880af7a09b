"""What a job can do. A task takes JSON arguments and gives lines for the user, a summary first."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from laidline.progress import Progress
from laidline.records import Columns, Scale
from laidline.workflows import demo, reframe, vectors
from laidline.workflows.adding import request, write
from laidline.workflows.context import Context


@dataclass(frozen=True)
class Run:
    ctx: Context
    progress: Progress
    inputs: Path
    """Holds the job's uploads, named 0, 1, 2 and so on."""


def _add(
    run: Run,
    collection: str,
    paths: list[str],
    uploads: list[str],
    catalogue: str | None,
    options: dict[str, Any],
) -> list[str]:
    """`catalogue` names the last input; `uploads` names those before it."""
    table = request.Incoming(catalogue, run.inputs / str(len(uploads))) if catalogue else None
    if paths:
        batches = request.from_paths(run.ctx, [Path(path) for path in paths], table)
    else:
        files = [(name, run.inputs / str(number)) for number, name in enumerate(uploads)]
        batches = [request.from_uploads(files, table)]
    parts: dict[str, Any] = {
        "columns": Columns(**options["columns"]),
        "scale": Scale(**options["scale"]),
    }
    outcome = write.add(
        run.ctx, collection, batches, request.Options(**options | parts), run.progress
    )
    refused = [f"{file}: {reason}" for file, reason in outcome.refused]
    return [outcome.summary, *refused, *outcome.notes]


def _demo(run: Run) -> list[str]:
    demo.make(run.ctx, run.progress)
    return ["The demo is ready."]


def _vectors(run: Run, collection: str, method: str) -> list[str]:
    vectors.space(run.ctx, collection, method, run.progress)
    return [f"{method} is ready."]


def _frame(run: Run, collection: str, um_per_px: float | None, window_px: int | None) -> list[str]:
    reframe.set_frame(run.ctx, collection, um_per_px, window_px, run.progress)
    vectors.space(run.ctx, collection, None, run.progress)
    return ["The scale and window are set."]


TASKS: dict[str, Callable[..., list[str]]] = {
    "add": _add,
    "demo": _demo,
    "vectors": _vectors,
    "frame": _frame,
}
