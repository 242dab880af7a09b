"""Jobs that fit a model."""

from typing import Any

from laidline.jobs.tasks import Run, task
from laidline.workflows.measuring import spaces
from laidline.workflows.teach import perception, quick_models, train


@task("train")
def _train(run: Run, collection: str, name: str, settings: dict[str, Any]) -> list[str]:
    card = train.train(run.ctx, collection, name, train.Settings(**settings), run.progress)
    return [f"{name} is ready, after {card['steps']:,} steps ({card['stopped']})."]


@task("adapt")
def _adapt(run: Run, collection: str, name: str) -> list[str]:
    quick_models.adapt(run.ctx, collection, name, run.progress)
    spaces.space(run.ctx, collection, name, run.progress)
    return [f"{name} is ready."]


@task("combine")
def _combine(
    run: Run, collection: str, name: str, parts: list[str], group_by: str | None
) -> list[str]:
    card = quick_models.combine(run.ctx, collection, name, parts, group_by, run.progress)
    return [f"{name} is ready. {card['about']}"]


@task("perception")
def _perception(
    run: Run, collection: str, assessment: str, names: list[str], settings: dict[str, Any]
) -> list[str]:
    how = perception.Settings(**settings)
    cards = [
        perception.fit(run.ctx, collection, assessment, method, how, run.progress)
        for method in names
    ]
    return ["Learned.", *cards[0]["lacking"]]
