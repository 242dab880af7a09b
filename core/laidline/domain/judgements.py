"""What a person said about samples."""

from enum import StrEnum
from typing import NamedTuple

TEAM = "the team"
"""The name of the set of judgements that holds all that is answered on the pages."""
LIKENESS = ("Nothing alike", "Slightly alike", "Fairly alike", "Very alike", "The same")
"""The steps of the scale on which a pair is rated, evenly spaced from 0 to 1."""


class Task(StrEnum):
    """What a judgement answers."""

    SIMILARITY = "similarity"
    DISTANCE = "distance"
    PILE = "pile"
    MORE = "more"
    RATING = "rating"


class Judgement(NamedTuple):
    """One answer. `a` and `b` are ids or file names, which are matched when they are used."""

    judge: str
    task: str
    a: str
    b: str = ""
    attribute: str = ""
    """The quality that is compared or rated, or the name of the pile."""
    value: float = 0.0
    """The score. For `Task.MORE` it is 1 if `a` has more, −1 if `b` has, and 0 for the same."""
    round: int = 0
    """Tells one batch of piles from another."""


class Assessment(NamedTuple):
    """A named set of judgements of one collection. Its revision rises with every change."""

    key: int
    name: str
    simulated: bool
    revision: int


def likeness_in_words(value: float) -> str:
    """Return the step of `LIKENESS` that is nearest to a similarity from 0 to 1."""
    step = round(value * (len(LIKENESS) - 1))
    return LIKENESS[min(max(step, 0), len(LIKENESS) - 1)]
