"""What a person said about samples."""

from enum import StrEnum
from typing import NamedTuple


class Task(StrEnum):
    """What a judgement answers."""

    SIMILARITY = "similarity"
    DISTANCE = "distance"
    PILE = "pile"
    MORE = "more"
    RATING = "rating"


class Judgement(NamedTuple):
    """What a person said. `a` and `b` are ids or file names, matched when they are used.

    A pile has its name in `attribute`. `MORE` is 1 if `a` has more, −1 if `b` has, 0 for the same.
    """

    judge: str
    task: str
    a: str
    b: str = ""
    attribute: str = ""
    value: float = 0.0
    round: int = 0
    """Tells one batch of piles from another."""
