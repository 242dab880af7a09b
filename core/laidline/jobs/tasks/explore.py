"""Jobs that lay out a whole collection."""

from laidline.jobs.tasks import Run, task
from laidline.workflows.explore import maps
from laidline.workflows.measuring import panels


@task("map")
def _map(run: Run, collections: list[str], method: str, by_record: bool) -> list[str]:
    maps.fit(
        run.ctx, panels.panel(run.ctx, collections, method, by_record, run.progress), run.progress
    )
    return ["The map is ready."]
