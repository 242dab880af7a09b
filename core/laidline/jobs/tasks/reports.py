"""Jobs that make or repeat an examination."""

from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.jobs.tasks import Run, task
from laidline.workflows.identify import examinations


@task("study")
def _study(run: Run, collections: list[str], method: str | None, same_scale: bool) -> list[str]:
    scale = Scale(same=same_scale)
    made = examinations.study(run.ctx, collections[0], collections[1:], method, scale, run.progress)
    examinations.save(run.ctx, made, Question(count=3), scale=scale)
    return [f'Saved as "{made.title}".', *made.skipped]


@task("rerun")
def _rerun(run: Run, collections: list[str], key: int) -> list[str]:
    changes = examinations.rerun(run.ctx, key, run.progress)
    return ["These things differ now." if changes else "It gives the same results today.", *changes]
