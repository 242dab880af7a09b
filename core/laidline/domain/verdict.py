"""A verdict, the thresholds behind it, and how often they err."""

from dataclasses import dataclass
from enum import StrEnum, auto
from math import inf
from typing import Literal, TypeAlias

Verdict: TypeAlias = Literal["match", "possible", "none"]

ERROR = 0.05
"""The share of searches in which each limit is set to err."""
MIN_RIGHT = 0.8
"""Where a smaller share of matches name the right paper, nothing is called a match."""


class NoVerdict(StrEnum):
    """Why a finding has no verdict."""

    NOTHING_TO_COMPARE = auto()
    NO_IMAGE = auto()
    POOR_CAPTURE = auto()
    MARKED_WINDOW = auto()
    MISLABELLED_VIEWS = auto()
    LEARNED_FROM_LABELS = auto()
    OTHER_RIG = auto()
    TOO_FEW_REFERENCES = auto()
    UNLIKE_EVERY_REFERENCE = auto()
    PLACES_DISAGREE = auto()
    NOTHING_CLOSE = auto()
    SEVERAL_RIGS = auto()


@dataclass(frozen=True)
class Rate:
    """A share from 0 to 1, with its 95% limits."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.0%} ({100 * self.low:.0f} to {100 * self.high:.0f})"


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The distances that decide a verdict, for one method and one kind of search."""

    match_below: float
    close_below: float | None = None
    """Without repeats, nothing beyond it is "possible". Release 0.2 had no such limit."""
    none_above: float | None = None
    magnified_below: float = 0.0
    """The share of its distance under which another magnification must bring a query."""

    @property
    def has_repeats(self) -> bool:
        """Whether it rests on repeated captures, and so can say "no match"."""
        return self.none_above is not None

    @property
    def plausible_below(self) -> float:
        """The distance within which two captures may well be of one paper."""
        return self.none_above or self.close_below or inf


@dataclass(frozen=True, kw_only=True)
class Calibration(Limits):
    """What trial searches of a collection's own papers showed. Rates are on held-out trials.

    Leaving each paper out shows how close an absent one comes. Only repeated captures show how far
    a present one can lie, so without them the parts about present papers are None.
    """

    groups: int
    """The number of papers that were left out in turn."""
    repeated: int = 0
    """The number of groups of repeats that were tried."""
    absent: list[float]
    """Each trial's nearest distance, with its paper left out of the references."""
    false_match: Rate
    """Absent papers that were called a match."""
    present: list[float]
    """Each trial's nearest distance, with its paper among the references."""
    false_none: Rate | None = None
    """Present papers that were called no match."""
    found: Rate | None = None
    """Present papers that were called a match."""
    right: Rate | None = None
    """Matches that named the right paper, when as many papers are absent as present."""

    @property
    def can_say_match(self) -> bool:
        """Whether a match, as far as is known, usually names the right paper."""
        return self.right is None or self.right.value >= MIN_RIGHT

    def rates(self) -> list[tuple[str, str]]:
        """Return each rate that is known, under its name in plain words."""
        named = {
            'Papers that are not here, wrongly called a "match"': self.false_match,
            'Papers that are here, wrongly called "no match"': self.false_none,
            'Papers that are here, called a "match"': self.found,
            '"Matches" that named the right paper': self.right,
        }
        return [(name, str(rate)) for name, rate in named.items() if rate is not None]
