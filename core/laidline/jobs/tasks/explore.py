"""Jobs that compare a whole collection with itself."""

from laidline.domain.geometry import Scale
from laidline.domain.grouping import GroupQuestion
from laidline.jobs.tasks import Run, task
from laidline.workflows.explore import maps
from laidline.workflows.explore.groups.tree import print_tree
from laidline.workflows.explore.wall import atlases
from laidline.workflows.measuring import panels


@task("map")
def _map(run: Run, collections: list[str], method: str, by_record: bool) -> list[str]:
    panel = panels.panel(run.ctx, collections, method, by_record, run.progress)
    atlases.prepare(run.ctx, panel.listings, run.progress)
    maps.fit(run.ctx, panel, run.progress)
    return ["The map is ready."]


@task("groups")
def _groups(run: Run, collections: list[str], method: str, same_scale: bool) -> list[str]:
    """`collections` holds the prints, and then the references if there are any."""
    prints, *references = collections
    question = GroupQuestion(
        prints=prints,
        references=references[0] if references else None,
        method=method,
        scale=Scale(same=same_scale),
    )
    print_tree(run.ctx, question, run.progress)
    return ["The prints are measured."]
