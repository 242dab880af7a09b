"""Find a property that no reference of a claimed date or earlier has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from laidline.domain.positions import Mask, Positions

Floats = NDArray[np.float64]

BY_CHANCE = 0.05
"""An absence that chance would give more often than this is not counted."""
UNSEEN_SPREAD = 4
"""Early papers that n references missed may lie this many nths of their spread beyond them."""
_PAIRS_AT_ONCE = 2_000_000


@dataclass(frozen=True, kw_only=True)
class Trait:
    """One way in which a paper can be new: higher than all before it, or of a new kind.

    Being lower is the trait of the negated values.
    """

    values: Floats
    """One for each reference, and NaN where it was not recorded."""
    is_graded: bool
    tolerance: float = 0.0
    """How far two readings of one paper may differ."""

    def shared_with(self, observed: Floats) -> Mask:
        """Return (observations, references): whether each reference has what was observed."""
        if self.is_graded:
            return self.values >= observed[:, None]
        return np.asarray(self.values == observed[:, None])


@dataclass(frozen=True, kw_only=True)
class Absence:
    """The counts behind a property that only later references have."""

    level: float
    """The value that they speak of: the observed one, or the highest if that is lower."""
    early_count: int
    later_count: int
    earliest: int
    """The position of the first reference that has it."""
    telling: bool


def _chance_of_none(drawn: int, having: int, total: int) -> float:
    """Return how often some groups, drawn at random from all, would all lack a property."""
    remaining = total - np.arange(drawn)
    return float(np.prod(np.maximum(1 - having / remaining, 0)))


def absence(
    trait: Trait, observed: float, claimed_last: float, firsts: Floats, groups: Positions
) -> Absence | None:
    """Return the counts, if references have what was observed and none of them is early enough.

    `firsts` is the earliest year that each reference could be from, and NaN leaves one out. An
    absence is telling if a graded value lies clearly beyond the early references, and if so many
    early groups would rarely all lack the property by chance.
    """

    def group_count(among: Mask) -> int:
        return int(np.count_nonzero(np.bincount(groups[among])))

    is_known = np.isfinite(trait.values) & ~np.isnan(firsts)
    is_early = is_known & (firsts <= claimed_last)
    if not is_early.any():
        return None
    early_groups = group_count(is_early)
    level = observed
    clearly_new = observed
    if trait.is_graded:
        early = trait.values[is_early]
        highest = trait.values[is_known].max()
        # A value a little above all references is new too. One far above is more likely a slip.
        if highest < observed <= highest + (highest - early.max()):
            level = highest
        clearly_new = early.max() + trait.tolerance + UNSEEN_SPREAD * np.ptp(early) / early_groups
    has_it, is_clearly_new = is_known & trait.shared_with(np.array([level, clearly_new]))
    if (has_it & is_early).any() or not has_it.any():
        return None
    chance = _chance_of_none(early_groups, group_count(is_clearly_new), group_count(is_known))
    return Absence(
        level=float(level),
        early_count=int(is_early.sum()),
        later_count=int(has_it.sum()),
        earliest=int(np.where(has_it, firsts, np.inf).argmin()),
        telling=bool(observed >= clearly_new and chance <= BY_CHANCE),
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
