"""Ask for judgements and keep each answer at once."""

import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from laidline.domain.actors import Role
from laidline.domain.judgements import Judgement, Task
from laidline.domain.names import checked_name
from laidline.domain.text import find
from laidline.store import judgements as stored
from laidline.workflows.context import Context
from laidline.workflows.teach import judgements

TEAM = "the team"
"""The assessment that holds all that is answered on the pages."""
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


def answers(ctx: Context, collection: str) -> list[Judgement]:
    return (
        judgements.load(ctx, collection, TEAM)
        if find(TEAM, judgements.assessments(ctx, collection))
        else []
    )


def new_round() -> int:
    return time.time_ns() // 1000


def answer(ctx: Context, collection: str, said: Sequence[Judgement]) -> None:
    """The same question answered twice, as by a double press, counts once."""
    ctx.require(Role.EDITOR, "judge")
    key, earlier = ctx.collection(collection).key, answers(ctx, collection)
    judges = {j.judge for j in earlier}
    said = [j._replace(judge=find(j.judge, judges) or checked_name(j.judge, "judge")) for j in said]

    def question(j: Judgement) -> object:
        return (
            (j.judge, j.a, j.round)
            if j.task == Task.PILE
            else (j.judge, j.task, frozenset((j.a, j.b)), j.attribute)
        )

    asked = set(map(question, earlier))
    if fresh := [j for j in said if question(j) not in asked]:
        with ctx.workspace.writing() as db:
            names = stored.names(db, key)
            assessment = names.get(find(TEAM, names) or "") or stored.create(db, key, TEAM)
            stored.add(db, key, assessment, ctx.actor.name, fresh)


def undo(ctx: Context, collection: str, last: Judgement) -> None:
    """Only an answer that this person entered."""
    ctx.require(Role.EDITOR, "judge")
    assessment = judgements.assessment(ctx, collection, TEAM)
    with ctx.workspace.writing() as db:
        stored.remove(db, assessment.key, ctx.actor.name, last)


def agreement(said: Sequence[Judgement]) -> list[tuple[str, str, str, int, float | None]]:
    """Two judges, the measure, how many pairs both judged, and its value."""
    found: list[tuple[str, str, str, int, float | None]] = []
    if judgements.about_pairs(said):
        found += [
            (a, b, "rank correlation of likeness", n, r)
            for a, b, n, r in judgements.opinions(said)[1].agreement()
            if n
        ]
    own: dict[str, dict[tuple[str, ...], float]] = defaultdict(dict)
    for j in (j for j in said if j.task == Task.MORE):
        own[j.judge][j.attribute, *sorted((j.a, j.b))] = j.value if j.a < j.b else -j.value
    for a, b in combinations(sorted(own), 2):
        if both := own[a].keys() & own[b].keys():
            found.append(
                (
                    a,
                    b,
                    "share of equal comparisons",
                    len(both),
                    sum(own[a][q] == own[b][q] for q in both) / len(both),
                )
            )
    return found
