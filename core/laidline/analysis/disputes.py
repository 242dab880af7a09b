"""Where a method's order of pairs departs from an expert's."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import kendalltau

from laidline.analysis.matrices import spearman
from laidline.domain.arrays import Floats, Positions

LISTED = 200
_ROUNDING = 1e-6
"""One distance, computed in two blocks of another size, may differ by this share."""


@dataclass(frozen=True, eq=False)
class CommonScale:
    """The method's distances and the expert's values of the same pairs, each sorted.

    The method's k-th closest pair stands for the expert's k-th lowest value. So the two show no
    difference where their orders agree.
    """

    measured: Floats
    said: Floats

    def gaps(self, measured: Floats, said: Floats) -> Floats:
        """Return how much farther the method holds each pair, on the expert's scale.

        Where several pairs have one distance, each gets the benefit of the doubt.
        """
        first = np.searchsorted(self.measured, measured * (1 - _ROUNDING), "left")
        last = np.searchsorted(self.measured, measured * (1 + _ROUNDING), "right") - 1
        lowest = self.said.take(np.minimum(first, last), mode="clip")
        highest = self.said.take(np.maximum(first, last), mode="clip")
        return np.asarray(said.clip(lowest, highest) - said)


@dataclass(frozen=True, eq=False, kw_only=True)
class Disagreement:
    """How a method and an expert differ over the pairs for which both have a value."""

    pairs: int
    disputed_count: int
    disputed: list[tuple[int, int]]
    """The most disputed pairs, the worst first."""
    difference: Floats
    """A square matrix that is above 0 where the method holds a pair farther apart."""
    agreement: float | None
    """Of two pairs that the expert tells apart, how often the method orders them alike."""
    spearman: float | None


def _pairs(expert: Floats, computed: Floats) -> tuple[Positions, Positions]:
    rows, columns = np.nonzero(np.triu(np.isfinite(expert) & np.isfinite(computed), 1))
    return rows, columns


def common_scale(expert: Floats, computed: Floats) -> CommonScale:
    """Return the scale on which two square matrices, and any block of them, are compared."""
    pairs = _pairs(expert, computed)
    return CommonScale(np.sort(computed[pairs]), np.sort(expert[pairs]))


def _unequal_couples(values: Floats) -> float:
    """Return in how many ways two unequal values can be chosen."""
    _, counts = np.unique(values, return_counts=True)
    return float(len(values) ** 2 - (counts.astype(np.float64) ** 2).sum()) / 2


def agreement(said: Floats, measured: Floats) -> float | None:
    """Return the concordance: 1 for the expert's order, 0.5 for chance, None for no order.

    Unlike a rank correlation, it reaches 1 however many of the expert's values are equal.
    """
    told_apart = _unequal_couples(said)
    if not told_apart:
        return None
    measured_apart = _unequal_couples(measured)
    if not measured_apart:
        return 0.5
    somers_d = kendalltau(said, measured).statistic * np.sqrt(measured_apart / told_apart)
    return round(float(1 + somers_d) / 2, 12)


def disagreement(
    expert: Floats, computed: Floats, scale: CommonScale | None = None
) -> Disagreement:
    """Compare two square matrices, in which 0 is alike and NaN is unknown.

    For a block of a larger matrix, give the `scale` of the whole. A pair is then disputed in the
    block exactly when it is disputed in the whole.
    """
    if scale is None or not len(scale.said):
        scale = common_scale(expert, computed)
    rows, columns = _pairs(expert, computed)
    said = expert[rows, columns]
    measured = computed[rows, columns]
    gaps = scale.gaps(measured, said)
    difference = np.full(expert.shape, np.nan)
    difference[rows, columns] = gaps
    difference[columns, rows] = gaps

    # Of equal gaps, the pair that lies nearest either end of the method's order comes first.
    disputed = np.flatnonzero(gaps)
    place = np.searchsorted(scale.measured, measured[disputed])
    from_the_end = np.where(gaps[disputed] > 0, len(scale.measured) - 1 - place, place)
    worst = disputed[np.lexsort((from_the_end, -np.abs(gaps[disputed])))][:LISTED]
    return Disagreement(
        pairs=len(said),
        disputed_count=len(disputed),
        disputed=[(int(rows[at]), int(columns[at])) for at in worst],
        difference=difference,
        agreement=agreement(said, measured),
        spearman=spearman(said, measured),
    )
