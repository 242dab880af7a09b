"""Jobs that write and open packs."""

from pathlib import Path
from typing import Any

from laidline.jobs.tasks import Line, Run, task
from laidline.store.files import replacing
from laidline.store.workspace import explained
from laidline.workflows.admin.packs import pack_choices, pack_reader, pack_writer
from laidline.workflows.collections import manage


@task("pack")
def _pack(
    run: Run, key: int, collection: str, contents: dict[str, Any], digest: str = ""
) -> list[str]:
    """`collection` and `digest` say what the collection was when the job was started."""
    ctx = run.ctx
    name = manage.with_key(ctx, key).name
    with explained(ctx.workspace.root), replacing(run.result) as file:
        receipt = pack_writer.write(
            ctx, name, file, pack_choices.Contents(**contents), run.progress
        )
    pack_writer.remember(ctx, manage.with_key(ctx, key).name, receipt)
    return [receipt.summary, *receipt.notes]


@task("unpack")
def _unpack(
    run: Run, collection: str, label: str, path: str | None, overwrite_edits: bool = False
) -> list[Line]:
    """Without a `path` on the server, the pack is the job's one upload."""
    file = Path(path) if path else run.inputs / "0"
    name, outcome = pack_reader.add(
        run.ctx,
        file,
        collection,
        run.progress,
        label=label,
        overwrite_edits=overwrite_edits,
        job=run.inputs.parent.name,
    )
    return [f"{name}: {outcome.summary}", *outcome.notes]
