"""The answers that the team gives on the pages. Each is kept at once, and can be taken back."""

import time
from collections.abc import Hashable, Sequence

from laidline.domain.actors import Role
from laidline.domain.judgements import TEAM, Assessment, Judgement, Task, likeness_in_words
from laidline.domain.names import checked_name
from laidline.domain.text import find
from laidline.errors import NotAllowedError, NotFoundError
from laidline.store import judgements as stored
from laidline.workflows.context import Context
from laidline.workflows.teach import judgements

ATTRIBUTES = (
    "bumpy",
    "blemished",
    "lined",
    "marbled",
    "random",
    "repetitive",
    "speckled",
    "spiralled",
    "webbed",
    "woven",
    "wrinkled",
)
"""The qualities that Lou and others (2016) asked about."""


def _team(ctx: Context, collection: str) -> Assessment | None:
    every = judgements.assessments(ctx, collection)
    name = find(TEAM, every)
    return every[name] if name else None


def answers(ctx: Context, collection: str) -> list[Judgement]:
    """Return all that the team has answered about a collection, the oldest first."""
    team = _team(ctx, collection)
    return stored.load(ctx.workspace, team) if team else []


def entered(ctx: Context, collection: str) -> list[Judgement]:
    """Return the answers that the acting person entered, and so may take back."""
    team = _team(ctx, collection)
    return stored.entered_by(ctx.workspace, team, ctx.actor.name) if team else []


def judge_called(ctx: Context, collection: str, name: str) -> str:
    """Return the name under which a judge's answers are kept: "ann" is an earlier "Ann"."""
    name = checked_name(name, "judge")
    judges = dict.fromkeys(said.judge for said in answers(ctx, collection))
    return find(name, judges) or name


def new_round() -> int:
    """Return a number for a new batch of piles."""
    return time.time_ns() // 1000


def _question(said: Judgement) -> Hashable:
    """Return a value that is equal for two answers of one judge to the same question."""
    if said.task == Task.PILE:
        return said.judge, said.a, said.round
    return said.judge, said.task, frozenset((said.a, said.b)), said.attribute


def answer(ctx: Context, collection: str, given: Sequence[Judgement]) -> None:
    """Keep answers. One to a question that the judge has answered before replaces the earlier."""
    ctx.require(Role.EDITOR, "judge")
    key = ctx.collection(collection).key
    with ctx.workspace.lock("answers"):  # or both halves of a double press would look new
        earlier = {_question(said): said for said in answers(ctx, collection)}
        judges = {name: judge_called(ctx, collection, name) for name in {j.judge for j in given}}
        named = [said._replace(judge=judges[said.judge]) for said in given]
        fresh = {_question(said): said for said in named if earlier.get(_question(said)) != said}
        if not fresh:
            return
        replaced = [earlier[question] for question in fresh if question in earlier]
        _check_was_entered_here(ctx, collection, replaced)
        with ctx.workspace.writing() as db:
            names = stored.names(db, key)
            name = find(TEAM, names)
            team = names[name] if name else stored.create(db, key, TEAM)
            for said in replaced:
                stored.remove(db, team, said)
            stored.add(db, key, team, ctx.actor.name, list(fresh.values()))


def _check_was_entered_here(ctx: Context, collection: str, changed: Sequence[Judgement]) -> None:
    if changed and not set(changed) <= set(entered(ctx, collection)):
        raise NotAllowedError(
            "That answer was given through another link, and can be changed only from there."
        )


def _in_words(said: Judgement) -> str:
    """Describe an answer without naming its samples, which a judge must not know."""
    if said.task == Task.PILE:
        return f"putting a sample in pile {said.attribute}"
    if said.task == Task.SIMILARITY:
        return f'rating a pair as "{likeness_in_words(said.value).lower()}"'
    if said.value == 0:
        return f"calling a pair equally {said.attribute}"
    side = "left" if said.value > 0 else "right"
    return f"calling the {side} one more {said.attribute}"


def undo(ctx: Context, collection: str, said: Judgement) -> str:
    """Take back an answer that this person entered, and return a sentence that says which."""
    ctx.require(Role.EDITOR, "judge")
    team = _team(ctx, collection)
    if team is None or said not in answers(ctx, collection):
        raise NotFoundError("That answer has already been taken back.")
    _check_was_entered_here(ctx, collection, [said])
    with ctx.workspace.writing() as db:
        stored.remove(db, team.key, said)
    return f"Undid {_in_words(said)}."
