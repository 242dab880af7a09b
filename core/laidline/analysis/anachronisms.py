"""Find a property that no reference of a claimed date or earlier has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.claims import BY_CHANCE
from laidline.domain.positions import Mask, Positions

Floats = NDArray[np.float64]

_PAIRS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Trait:
    """One way in which a paper can be new: higher or lower than all before it, or of a new kind."""

    values: Floats
    """One for each reference, and NaN where it was not recorded."""
    test: Literal["as high", "as low", "the same"]
    margin: float = 0.0
    """A reference that falls short of a value by no more than this still has it."""

    def shared_with(self, observed: Floats) -> Mask:
        """Return (observations, references): whether each reference has what was observed."""
        if self.test == "as high":
            return self.values >= observed[:, None] - self.margin
        if self.test == "as low":
            return self.values <= observed[:, None] + self.margin
        return np.asarray(self.values == observed[:, None])


@dataclass(frozen=True, kw_only=True)
class Absence:
    """The counts behind a property that only later references have."""

    early_count: int
    later_count: int
    earliest: int
    """The position of the first reference that has it."""
    telling: bool


def absence(
    trait: Trait, observed: float, claimed_last: float, firsts: Floats, groups: Positions
) -> Absence | None:
    """Return the counts, if references have what was observed and none of them is early enough.

    `firsts` is the earliest year that each reference could be from, and NaN leaves one out. An
    absence is telling if so many early groups would rarely all lack the property by chance.
    """
    is_known = np.isfinite(trait.values) & ~np.isnan(firsts)
    is_early = is_known & (firsts <= claimed_last)
    has_it = is_known & trait.shared_with(np.array([observed]))[0]
    if (has_it & is_early).any() or not has_it.any() or not is_early.any():
        return None

    def group_count(among: Mask) -> int:
        return int(np.count_nonzero(np.bincount(groups[among])))

    share = group_count(has_it) / group_count(is_known)
    return Absence(
        early_count=int(is_early.sum()),
        later_count=int(has_it.sum()),
        earliest=int(np.where(has_it, firsts, np.inf).argmin()),
        telling=(1 - share) ** group_count(is_early) < BY_CHANCE,
    )


def wrongly_flagged(
    traits: Sequence[Trait], tried: Positions, firsts: Floats, lasts: Floats, groups: Positions
) -> int:
    """Count the tried references whose own date is flagged once their whole group is hidden."""
    flagged = set()
    for rows in np.array_split(tried, len(tried) * len(firsts) // _PAIRS_AT_ONCE + 1):
        is_witness = (firsts <= lasts[rows, None]) & (groups != groups[rows, None])
        for trait in traits:
            observed = trait.values[rows]
            # Nearly all have an early witness, which spares them the counting.
            has_witness = (trait.shared_with(observed) & is_witness).any(1)
            for row in rows[~has_witness & np.isfinite(observed)]:
                others = np.where(groups == groups[row], np.nan, firsts)
                found = absence(trait, trait.values[row], lasts[row], others, groups)
                if found and found.telling:
                    flagged.add(row)
    return len(flagged)
