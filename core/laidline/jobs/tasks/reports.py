"""Jobs that make or repeat an examination."""

from datetime import datetime

from laidline.domain.examination import Particulars
from laidline.domain.geometry import Scale
from laidline.jobs.tasks import Line, Run, task
from laidline.workflows.explore import study
from laidline.workflows.identify import examinations, rerun


@task("study")
def _study(
    run: Run,
    collections: list[str],
    method: str | None,
    same_scale: bool,
    notes: str = "",
    opinion: str = "",
    particulars: dict[str, str] | None = None,
) -> list[Line]:
    """Study the first of the collections in the others, and save the examination."""
    request = study.StudyRequest(
        prints=collections[0],
        references=collections[1:],
        method=method,
        scale=Scale(same=same_scale),
        notes=notes,
        opinion=opinion,
        particulars=Particulars(**particulars or {}),
    )
    made = study.study(run.ctx, request, run.progress)
    examinations.save(run.ctx, made.examination, made.asked, sender=run.inputs.parent.name)
    return [f'Saved as "{made.examination.title}".', *made.refusals]


@task("rerun")
def _rerun(run: Run, collections: list[str], key: int, circumstances: str = "") -> list[Line]:
    """Run an examination again. The other arguments tell a page when to show the outcome."""
    changes = study.changes_of_groups(run.ctx, key, run.progress)
    changes += rerun.changes(run.ctx, key, run.progress)
    outcome = "These things differ now" if changes else "It gives the same results today"
    return [f"{outcome} (run at {datetime.now():%H:%M}).", *changes]
