"""Several judges' answers taken together: their pooled matrix, and how far they agree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from laidline.analysis.judged import Opinions
from laidline.domain.judgements import Judgement, Task
from laidline.errors import LaidlineError
from laidline.tables.matrix import MAX_SIDE
from laidline.workflows.teach import judgements

_CORNERS = {
    Task.SIMILARITY: "similarity (high is alike)",
    Task.DISTANCE: "distance (low is alike)",
}


@dataclass(frozen=True, kw_only=True)
class Agreement:
    """How far two judges agree, on the pairs that both have judged."""

    judge: str
    other: str
    task: Task
    pairs: int
    value: float | None
    """For `Task.SIMILARITY` a rank correlation, or None if there are too few pairs for one. For
    `Task.MORE`, the share of equal answers."""


def _opinions(said: Sequence[Judgement], *, as_given: bool = False) -> tuple[list[str], Opinions]:
    """Return the labels as they were written, and the opinions between them."""
    labels = judgements.labels_of(judgements.about_pairs(said))
    if len(labels) > MAX_SIDE:
        raise LaidlineError(
            f"A matrix is limited to {MAX_SIDE:,} samples, and these judgements have "
            f"{len(labels):,}."
        )
    places = {label: [at] for at, label in enumerate(labels)}
    return labels, Opinions(said, places, len(labels), as_given=as_given)


def matrix_holds(said: Sequence[Judgement]) -> Task:
    """Return what the pooled matrix holds: distances if only those were given, or similarities."""
    tasks = {judgement.task for judgement in judgements.about_pairs(said)}
    return Task.DISTANCE if tasks == {Task.DISTANCE} else Task.SIMILARITY


def matrix_rows(said: Sequence[Judgement], *, simulated: bool) -> list[list[object]]:
    """Return the mean of the judges for each pair, as rows. A pair that nobody judged is blank.

    Scores of one kind stay the judges' own numbers. Piles, and any mixture of kinds, are
    similarities from 0 to 1. The corner says which way the numbers run.
    """
    tasks = {judgement.task for judgement in judgements.about_pairs(said)}
    labels, opinions = _opinions(said, as_given=len(tasks) == 1)
    corner = _CORNERS[matrix_holds(said)]
    if simulated:
        corner = f"simulated {corner}"
    rows: list[list[object]] = [[corner, *labels]]
    for label, values in zip(labels, opinions.pooled().tolist(), strict=True):
        rows.append([label, *(None if np.isnan(value) else value for value in values)])
    return rows


def _agreement_on_likeness(said: Sequence[Judgement]) -> list[Agreement]:
    _, opinions = _opinions(said)
    return [
        Agreement(judge=judge, other=other, task=Task.SIMILARITY, pairs=pairs, value=correlation)
        for judge, other, pairs, correlation in opinions.agreement()
        if pairs
    ]


def _agreement_on_attributes(said: Sequence[Judgement]) -> list[Agreement]:
    answers: dict[str, dict[tuple[str, str, str], float]] = defaultdict(dict)
    for each in said:
        if each.task == Task.MORE and each.a < each.b:
            answers[each.judge][each.attribute, each.a, each.b] = each.value
        elif each.task == Task.MORE:
            answers[each.judge][each.attribute, each.b, each.a] = -each.value
    found = []
    for judge, other in combinations(sorted(answers), 2):
        both = answers[judge].keys() & answers[other].keys()
        if both:
            equal = sum(answers[judge][asked] == answers[other][asked] for asked in both)
            share = equal / len(both)
            found.append(
                Agreement(judge=judge, other=other, task=Task.MORE, pairs=len(both), value=share)
            )
    return found


def agreement(said: Sequence[Judgement]) -> list[Agreement]:
    """Return the agreement of every two judges who have judged some of the same pairs."""
    return _agreement_on_likeness(said) + _agreement_on_attributes(said)
