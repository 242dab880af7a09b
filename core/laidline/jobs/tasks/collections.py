"""Jobs that add to a collection."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from laidline.errors import LaidlineError
from laidline.jobs.tasks import Line, Run, task
from laidline.workflows.collections.adding import request, write


@task("add")
def _add(
    run: Run,
    *,
    collection: str,
    paths: list[str],
    uploads: list[str],
    catalogue: str | None,
    options: dict[str, Any],
    key: int | None = None,
) -> list[Line]:
    """Add to a collection. With its `key`, a rename while the job waits makes no difference.

    `catalogue` names the last of the job's inputs, and `uploads` names those before it.
    """
    table = request.Incoming(catalogue, run.inputs / str(len(uploads))) if catalogue else None
    if paths:
        batches = request.from_paths(run.ctx, [Path(path) for path in paths], table)
    else:
        files = [(name, run.inputs / str(number)) for number, name in enumerate(uploads)]
        batches = [request.from_uploads(files, table)]
    chosen = TypeAdapter(request.Options).validate_python(options)
    job = run.inputs.parent.name
    outcome = write.add(run.ctx, key or collection, batches, chosen, run.progress, job=job)
    refused = [refusal.error for refusal in outcome.refused]
    notes = [LaidlineError(note, outcome.remedies.get(note)) for note in outcome.notes]
    return [outcome.summary, *refused, *notes]
