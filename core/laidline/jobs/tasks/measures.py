"""Jobs that measure a collection with a method."""

from laidline.jobs.tasks import Run, task
from laidline.methods import registry
from laidline.workflows.identify import calibration
from laidline.workflows.measuring import captures, panels, spaces


@task("vectors")
def _vectors(run: Run, collection: str, method: str, fitted_to: str | None = None) -> list[str]:
    space = spaces.space(run.ctx, collection, method, run.progress, fitted_to=fitted_to)
    captures.usual_measures(run.ctx, space.listing)  # so that the first search need not wait
    calibration.prepare(run.ctx, space, run.progress)
    return [f"{registry.label(method)} is ready."]


@task("methods")
def _methods(run: Run, collections: list[str], names: list[str]) -> list[str]:
    for name in names:
        panels.panel(run.ctx, collections, name, progress=run.progress)
    return [f"{', '.join(map(registry.label, names))}: ready."]
