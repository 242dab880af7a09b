"""A verdict, the thresholds behind it, and how often they err."""

from dataclasses import dataclass
from enum import StrEnum, auto
from statistics import median
from typing import Literal, TypeAlias

Verdict: TypeAlias = Literal["match", "possible", "none"]

MIN_RIGHT = 0.8
"""Where a smaller share of matches name the right group, nothing is called a match."""
SECOND_CHANCE = 0.9
"""A turned query has had more tries than the trials had, so it must come this much closer."""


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


@dataclass(frozen=True)
class Rate:
    """A share from 0 to 1, with its 95% limits."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.0%} ({100 * self.low:.0f} to {100 * self.high:.0f})"


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """What trial searches of a collection's own papers showed. Rates are on held-out groups.

    Leaving each reference out shows how close an absent paper comes. Only repeated captures show
    how far a present one can lie, so without them the parts about present papers are None.
    """

    groups: int
    match_below: float
    absent: list[float]
    """Each trial's nearest distance, with its paper left out of the references."""
    false_match: Rate
    """Absent papers that were called a match."""
    none_above: float | None = None
    present: list[float]
    """Each trial's nearest distance, with its paper among the references."""
    false_none: Rate | None = None
    """Present papers that were called no match."""
    found: Rate | None = None
    """Present papers that were called a match."""
    right: Rate | None = None
    """Matches that named the right group, when as many papers are absent as present."""

    @property
    def has_repeats(self) -> bool:
        """Whether it rests on known groups, and so can say "no match"."""
        return self.none_above is not None

    @property
    def can_say_match(self) -> bool:
        """Whether a match, as far as is known, usually names the right paper."""
        return self.right is None or self.right.value >= MIN_RIGHT

    @property
    def plausible_below(self) -> float:
        """The distance within which two captures may well be of one paper.

        Without repeats, it is how close a typical paper comes to another.
        """
        return self.none_above or median(self.absent)

    def match_limit(self, *, turned: bool = False) -> float:
        """Return the distance under which a query is a match."""
        return self.match_below * (SECOND_CHANCE if turned else 1.0)

    def verdict(self, distance: float, *, turned: bool = False) -> Verdict:
        """Return the verdict on a query whose closest paper lies at this distance."""
        if distance < self.match_limit(turned=turned) and self.can_say_match:
            return "match"
        if self.none_above is not None and distance > self.none_above:
            return "none"
        return "possible"

    def rates(self) -> list[tuple[str, str]]:
        """Return each rate that is known, under its name in plain words."""
        named = {
            'Papers that are not here, wrongly called a "match"': self.false_match,
            'Papers that are here, wrongly called "no match"': self.false_none,
            'Papers that are here, called a "match"': self.found,
            '"Matches" that named the right paper': self.right,
        }
        return [(name, str(rate)) for name, rate in named.items() if rate is not None]
