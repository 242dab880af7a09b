"""The job that gets `combined` ready for a collection."""

from laidline.jobs.tasks import Run, task
from laidline.methods import registry
from laidline.workflows.admin.better_method import BETTER
from laidline.workflows.identify import calibration
from laidline.workflows.measuring import methods, spaces


@task("better_method")
def _better_method(run: Run, collection: str, other: str, as_default: bool) -> list[str]:
    """The default changes only once the download and the measuring are done."""
    for name in (BETTER, other):
        space = spaces.space(run.ctx, collection, name, run.progress)
        if as_default and name == BETTER:
            calibration.prepare(run.ctx, space, run.progress)
    if as_default:
        methods.set_default(run.ctx, collection, BETTER)
        return [f"{registry.label(BETTER)} is now the default."]
    return [f"{registry.label(BETTER)} is ready."]
