"""Jobs that look after the workspace."""

from pathlib import Path

from laidline.jobs.tasks import Run, task
from laidline.workflows.admin import backups, demo, health_check


@task("demo")
def _demo(run: Run) -> list[str]:
    demo.make(run.ctx, run.progress)
    return ["The demo is ready."]


@task("backup")
def _backup(run: Run, file: str) -> list[str]:
    made = backups.backup(run.ctx, Path(file), run.progress)
    return [f"Verified {made.files:,} files, and saved them in {made.file}.", *made.notes]


@task("check")
def _check(run: Run) -> list[str]:
    found = health_check.check(run.ctx, run.progress)
    return [found.summary, *found.lines]
