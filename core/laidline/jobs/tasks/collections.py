"""Jobs that add to a collection."""

from pathlib import Path
from typing import Any

from laidline.domain.collection import Columns
from laidline.domain.geometry import Scale
from laidline.jobs.tasks import Run, task
from laidline.workflows.collections.adding import request, write


@task("add")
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
