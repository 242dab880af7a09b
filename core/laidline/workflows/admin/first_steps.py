"""The four steps from an empty workspace to a report, and which of them have been taken.

Only real papers count: trying the demo takes no step.
"""

from contextlib import suppress
from enum import StrEnum, auto

from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.errors import LaidlineError
from laidline.store import collections
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations


class Step(StrEnum):
    """The steps, in their order."""

    REFERENCES = auto()
    RIG = auto()
    SEARCH = auto()
    REPORT = auto()


def _setting(step: Step, collection: Collection) -> str:
    return f"step.{step}.{collection.key}"


def _is_noted(ctx: Context, step: Step, collection: Collection) -> bool:
    return collections.setting(ctx.workspace, _setting(step, collection)) is not None


def note(ctx: Context, step: Step, collection: Collection) -> None:
    """Remember that a step that leaves nothing else behind has been taken with a collection.

    A viewer changes nothing, and a workspace that cannot be written to goes without.
    """
    if collection.simulated or not ctx.may(Role.EDITOR) or _is_noted(ctx, step, collection):
        return
    with suppress(LaidlineError), ctx.workspace.writing() as db:
        collections.put_setting(db, _setting(step, collection), "taken")


def references(ctx: Context) -> list[Collection]:
    """Return the real references with images that this person sees, the oldest first."""
    real = [each for each in ctx.collections() if not (each.simulated or each.of_prints)]
    return [each for each in real if ctx.listing(each.name).samples]


def taken(ctx: Context) -> set[Step]:
    """Return the steps that have been taken with the collections that this person sees."""
    real = references(ctx)
    steps = {step for step in Step for each in real if _is_noted(ctx, step, each)}
    if real:
        steps.add(Step.REFERENCES)
    if any(each.level for each in real):  # calibrating on repeats tests the rig too
        steps.add(Step.RIG)
    keys = {each.key for each in real}
    if any(keys.intersection(entry.collections) for entry in examinations.every(ctx)):
        steps |= {Step.SEARCH, Step.REPORT}
    return steps
