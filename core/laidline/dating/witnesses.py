"""What each reference can testify to. Arrays have one entry a record, and NaN says nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from laidline.domain.arrays import Floats, Mask, Positions

WIDEST_DATE_YEARS = 50
"""A reference that is dated more vaguely than this is no witness to any one year."""
LEAST_PACKAGES = 5
"""Fewer packages than this cannot speak for a period, a maker or the value of a category."""
LEAST_TRIED = 10
"""With fewer packages than this in all, a trial shows nothing."""
PERIOD_YEARS = 10
"""A year's period reaches so far either side of it, and farther in a thin collection."""
_LEAST_SHARE_OF_WITNESSES = 0.2
_LEAST_SHARE_OF_YEARS = 0.9
"""An observation is weighed with the others if so much of their evidence also records it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Trait:
    """One thing that was recorded of the references, such as a thickness or a backprint."""

    values: Floats
    """(records, channels): a number, L*a*b*, or the number of a category."""
    is_category: bool = False
    tolerance: float = 0.0
    """How far two readings of one paper may differ."""

    @property
    def recorded(self) -> Mask:
        """Which references have a value."""
        return np.asarray(np.isfinite(self.values[:, 0]))


@dataclass(frozen=True, eq=False, kw_only=True)
class Witnesses:
    """A collection's records, with their dates and what they share."""

    firsts: Floats
    lasts: Floats
    """Both are NaN for an undated record, and infinite at an open end."""
    packages: Positions
    """Equal for records that were got together, and which a trial must hide together."""
    papers: Positions
    """Equal for twins."""

    @cached_property
    def dated(self) -> Mask:
        """Which are dated closely enough to speak for a year."""
        return np.asarray(self.lasts - self.firsts <= WIDEST_DATE_YEARS)

    @cached_property
    def middles(self) -> Positions:
        """The year in the middle of each date, or 0 where that is too vague."""
        ends = np.where(self.dated, [self.firsts, self.lasts], 0)
        return np.asarray(ends.sum(0) // 2, np.intp)

    def with_twins(self, some: Mask) -> Mask:
        """Return which records are of the same papers as some."""
        return np.isin(self.papers, self.papers[some])

    def package_count(self, among: Mask | Positions) -> int:
        """Return from how many packages some records came."""
        return int(np.count_nonzero(np.bincount(self.packages[among])))

    @cached_property
    def period_years(self) -> float:
        """How far a period reaches, so that a typical one has twice the packages that it needs."""
        start, end = np.percentile(self.middles[self.dated], [5, 95])
        packages = self.package_count(self.dated)
        return max(PERIOD_YEARS, float(end - start) * LEAST_PACKAGES / packages)

    def known_years(self, among: Mask) -> Positions:
        """Return the years whose period holds enough packages of some dated records."""
        _, first_of_each = np.unique(self.packages[among], return_index=True)
        dates = np.sort(self.middles[among][first_of_each])
        years = np.arange(self.firsts[among].min(), self.lasts[among].max() + 1).astype(np.intp)
        starts = np.searchsorted(dates, years - self.period_years)
        ends = np.searchsorted(dates, years + self.period_years, "right")
        return np.asarray(years[ends - starts >= LEAST_PACKAGES])


def once_each(first: Positions, second: Positions) -> Floats:
    """Return a weight for each item, such that those alike in both groupings count once."""
    _, groups, sizes = np.unique(
        first * (second.max() + 1) + second, return_inverse=True, return_counts=True
    )
    return np.asarray(1 / sizes[groups])


Reach: TypeAlias = Callable[[Mask], int]
"""Says for how much some witnesses can speak, such as for how many years. 0 is for nothing."""


def weighed_together(
    witnesses: Witnesses, among: Mask, recorded: Sequence[Mask], reach: Reach
) -> list[int]:
    """Choose the observations to weigh together, by their places in `recorded`.

    Only a reference that records them all testifies, so that a blank says nothing. An observation
    that would silence too many witnesses, or a whole period, is left out.
    """

    def extent(mask: Mask) -> tuple[int, int]:
        is_enough = witnesses.package_count(mask) >= LEAST_TRIED
        return (reach(mask), int(mask.sum())) if is_enough else (0, 0)

    alone = [extent(among & each) for each in recorded]
    most_reach, most_count = max(alone, default=(0, 0))
    chosen = []
    for place in sorted(range(len(recorded)), key=lambda place: alone[place], reverse=True):
        left_reach, left_count = extent(among & recorded[place])
        keeps_the_reach = left_reach >= max(_LEAST_SHARE_OF_YEARS * most_reach, 1)
        if keeps_the_reach and left_count >= _LEAST_SHARE_OF_WITNESSES * most_count:
            chosen.append(place)
            among = among & recorded[place]
    return sorted(chosen)
