"""Thresholds for "match" and "none", and how often they err on groups that they have not seen."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.summary import interval

Floats = NDArray[np.float64]
Verdict: TypeAlias = Literal["match", "possible", "none"]

ERROR = 0.05
MIN_GROUPS = 20
MIN_RIGHT = 0.8
FOLDS = 10


class Trials(NamedTuple):
    """One entry a query of known group."""

    present: Floats
    """The nearest distance with its group among the references."""
    absent: Floats
    """And with its group left out."""
    right: NDArray[np.bool_]
    """Whether the nearest, with its group present, was of its group."""
    groups: NDArray[np.intp]


@dataclass(frozen=True)
class Rate:
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.0%} ({100 * self.low:.0f} to {100 * self.high:.0f})"


@dataclass(frozen=True)
class Calibration:
    groups: int
    match_below: float
    none_above: float
    present: list[float]
    absent: list[float]
    false_match: Rate
    """Absent papers that were called a match. Like the other rates, on held-out groups."""
    false_none: Rate
    found: Rate
    """Present papers that were called a match."""
    right: Rate
    """Matches that named the right group, when as many papers are absent as present."""

    @property
    def can_say_match(self) -> bool:
        return self.right.value >= MIN_RIGHT

    def verdict(self, distance: float) -> Verdict:
        if distance < self.match_below and self.can_say_match:
            return "match"
        return "none" if distance > self.none_above else "possible"

    def rates(self) -> list[tuple[str, str]]:
        return [
            ('Absent papers called a "match"', str(self.false_match)),
            ('Present papers called "none"', str(self.false_none)),
            ('Present papers called a "match"', str(self.found)),
            ('"Matches" that named the right group', str(self.right)),
        ]


def thresholds(present: Floats, absent: Floats) -> tuple[float, float]:
    """At most 5% of absent papers lie under the first, and of present ones over the second.

    Counting from n + 1 makes that hold for the next paper too. Where the two ranges overlap,
    the overlap is "possible".
    """
    rank = max(int(ERROR * (len(present) + 1)), 1)
    ends = float(np.sort(absent)[rank - 1]), float(np.sort(present)[-rank])
    return min(ends), max(ends)


def _rate(hits: Floats, tries: Floats, groups: NDArray[np.intp]) -> Rate:
    if not tries.sum():
        return Rate(0.0, 0.0, 1.0)
    low, high = (float(end[0]) for end in interval(hits[:, None], tries[:, None], groups))
    value, unseen = float(hits.sum() / tries.sum()), min(3 / len(np.unique(groups[tries > 0])), 1.0)
    # Resampling cannot show what never happened. The rule of three can.
    return Rate(value, 1 - unseen if value == 1 else low, unseen if value == 0 else high)


def calibrate(trials: Trials) -> Calibration:
    present, absent, right, groups = trials
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    below, above = np.array(
        [thresholds(present[folds != f], absent[folds != f]) for f in range(FOLDS)]
    )[folds].T
    false_match, found, each = 1.0 * (absent < below), 1.0 * (present < below), np.ones(len(groups))
    return Calibration(
        len(np.unique(groups)),
        *thresholds(present, absent),
        present.tolist(),
        absent.tolist(),
        _rate(false_match, each, groups),
        _rate(1.0 * (present > above), each, groups),
        _rate(found, each, groups),
        _rate(found * right, found + false_match, groups),
    )
