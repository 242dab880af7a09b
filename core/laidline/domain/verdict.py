"""The thresholds behind a verdict, and how often they err."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Verdict: TypeAlias = Literal["match", "possible", "none"]


MIN_RIGHT = 0.8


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
