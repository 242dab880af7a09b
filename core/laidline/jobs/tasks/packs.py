"""Jobs that write and open packs."""

from pathlib import Path
from typing import Any

from laidline.jobs.tasks import Line, Run, task
from laidline.store.files import replacing
from laidline.store.workspace import explained
from laidline.workflows.admin.packs import packing, unpacking
from laidline.workflows.collections import manage


@task("pack")
def _pack(run: Run, key: int, collection: str, contents: dict[str, Any]) -> list[str]:
    """`collection` is the name that the collection with this key had when the job was started."""
    ctx = run.ctx
    name = manage.with_key(ctx, key).name
    with explained(ctx.workspace.root), replacing(run.result, private=True) as file:
        receipt = packing.write(ctx, name, file, packing.Contents(**contents), run.progress)
    packing.remember(ctx, manage.with_key(ctx, key).name, receipt)
    return [receipt.summary, *receipt.notes]


@task("unpack")
def _unpack(run: Run, collection: str, label: str, path: str | None) -> list[Line]:
    """Without a `path` on the server, the pack is the job's one upload."""
    file = Path(path) if path else run.inputs / "0"
    name, outcome = unpacking.add(run.ctx, file, collection, run.progress, label=label)
    refusals = [refusal.error for refusal in outcome.refused]
    return [f"{name}: {outcome.summary}", *refusals, *outcome.notes]
