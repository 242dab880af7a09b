"""Jobs that cut a collection's windows again."""

from laidline.jobs.tasks import Run, task
from laidline.workflows.collections import reframe
from laidline.workflows.measuring import old_cuts, spaces


@task("frame")
def _frame(run: Run, collection: str, um_per_px: float | None, window_px: int | None) -> list[str]:
    reframe.set_frame(run.ctx, collection, um_per_px, window_px, run.progress)
    spaces.space(run.ctx, collection, None, run.progress)
    return ["The scale and window are set."]


@task("reread")
def _reread(run: Run, collections: list[str]) -> list[str]:
    """`collections` says who may see the job. It reads all that its starter can see."""
    notes = old_cuts.catch_up(run.ctx, run.progress, retry=True)
    return ["The images have been read again.", *notes, *old_cuts.unread_warning(run.ctx)]
