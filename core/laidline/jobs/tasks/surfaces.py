"""The jobs that measure a collection's surfaces, and its laid and chain lines."""

from laidline.jobs.tasks import Run, task
from laidline.workflows.measuring import kept_lines, surfaces


@task("surfaces")
def _surfaces(run: Run, collection: str) -> list[str]:
    surfaces.measure_all(run.ctx, run.ctx.listing(collection), run.progress)
    return ["Roughness, feature size, direction and ruling are now fields."]


@task("lines")
def _lines(run: Run, collection: str) -> list[str]:
    refusals = kept_lines.measure_all(run.ctx, run.ctx.listing(collection), run.progress)
    return ["The lines are kept with their records.", *refusals]
