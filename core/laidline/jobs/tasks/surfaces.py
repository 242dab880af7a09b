"""The job that measures a collection's surfaces."""

from laidline.jobs.tasks import Run, task
from laidline.workflows.measuring import surfaces


@task("surfaces")
def _surfaces(run: Run, collection: str) -> list[str]:
    surfaces.measure_all(run.ctx, run.ctx.listing(collection), run.progress)
    return ["Roughness, feature size, direction and ruling are now fields."]
