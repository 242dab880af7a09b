"""The test of each year: would a paper of that year look like this?

The range and the outcome of a claim are two readings of it. A year fits if it has as much support
as most references of its period have for their own. A year well before all that fit is ruled out if
neither it nor any earlier one has more support than 1 in 100 of those references has, or if a
plain count tells against it. A later year never is, since a print may be on old stock.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.dating import limits, reasons
from laidline.dating.likeness import Answers, Likeness, Observed, Texture
from laidline.dating.witnesses import Trait, Witnesses, once_each
from laidline.domain.arrays import Floats, Mask, Positions
from laidline.domain.years import CIRCA_YEARS

_BLUR = 0.5
"""As a share of a period's reach: so far from its date, a reference counts 1/e as much."""
_LEAST_IN_A_PERIOD = 150
"""A period takes in its neighbours until it has so many trials, or all that there are."""
_LEAST_ALIKE_IN_MARKS = 30
_MOST_OF_ALL_YEARS = 0.9
"""A range that spans more of the collection's years says nothing."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the test says of one paper."""

    first: int
    last: int
    """The first and the last year that fit."""
    ruled_out_until: int
    """Every known year up to this one is ruled out. It is always before `first`, and 0 for none."""


@dataclass(frozen=True, kw_only=True)
class Rates:
    """How the references of one period fared, each by limits that other packages set."""

    first: int
    last: int
    count: int
    held: float
    ruled_out: int
    median_width_years: float


def _answers(witnesses: Witnesses, years: Positions) -> Answers:
    spans = np.where(witnesses.dated, [witnesses.firsts, witnesses.lasts], 0)
    (firsts, lasts), said = np.unique(spans, axis=1, return_inverse=True)
    blur_years = _BLUR * witnesses.period_years
    gaps = np.maximum(firsts[:, None] - years, years - lasts[:, None]).clip(min=0)
    spread = 1 + (lasts - firsts) / (2 * blur_years)
    return Answers(
        among=witnesses.dated,
        said=said,
        affinity=np.exp(-gaps / blur_years) / spread[:, None],
        targets=witnesses.middles.astype(np.float64),
        periods=(witnesses.middles // witnesses.period_years).astype(np.intp),
    )


class YearTest:
    """The test by some traits and perhaps texture, with the limits that its trials set."""

    def __init__(
        self,
        witnesses: Witnesses,
        traits: Sequence[Trait],
        texture: Texture | None = None,
        alike: Sequence[Mask] = (),
    ) -> None:
        """Each of `alike` narrows the trials, as to papers with a backprint if this one has one."""
        self._witnesses = witnesses
        self._traits = traits
        among = witnesses.dated & np.all([each.recorded for each in traits], axis=0)
        if texture:
            among &= witnesses.with_twins(texture.pictured)
        self.years = witnesses.known_years(among)
        """The years for which there are enough witnesses to say anything."""
        self.usual = [round(end) for end in np.percentile(witnesses.middles[among], [5, 95])]
        """The range that one would give any paper, knowing nothing about it."""
        answers = _answers(witnesses, self.years)
        self._likeness = Likeness(witnesses, answers, traits, texture)

        tried = self._likeness.tried
        truths = np.abs(witnesses.middles[tried, None] - self.years).argmin(1)
        self.beats_knowing_nothing = limits.beats_chance(
            self._likeness.trials, truths, witnesses.packages[tried]
        )

        is_kept = np.ones(len(tried), bool)
        for mask in alike:
            if witnesses.package_count(tried[is_kept & mask[tried]]) >= _LEAST_ALIKE_IN_MARKS:
                is_kept &= mask[tried]
        self._tried = tried[is_kept]
        self._trials = self._likeness.trials[is_kept]
        self._dates = witnesses.middles[self._tried]
        packages = witnesses.packages[self._tried]
        self._weights = once_each(packages, witnesses.papers[self._tried])

        truths = truths[is_kept]
        rows = np.arange(len(truths))
        self._own = self._trials[rows, truths]
        self._own_or_earlier = np.maximum.accumulate(self._trials, axis=1)[rows, truths]
        self._periods = np.array([self._period_of(year) for year in self.years])
        self._limits = self._limits_by(np.ones(len(rows), bool))
        self._folds = limits.folds_of(packages)
        self._tried_ranges = self._ranges_of_trials()

    @property
    def nbytes(self) -> int:
        """Roughly how much memory it takes."""
        return self._likeness.nbytes + 2 * self._trials.nbytes

    def _period_of(self, year: int) -> Mask:
        """Return which trials count as of a year's period."""
        gaps = np.abs(self._dates - year)
        enough = np.searchsorted(np.bincount(gaps, self._weights).cumsum(), _LEAST_IN_A_PERIOD)
        return np.asarray(gaps <= max(enough, self._witnesses.period_years))

    def _limits_by(self, used: Mask) -> Floats:
        """Return (2, years): the least support that fits, and the least that is not ruled out."""
        found = np.empty((2, len(self.years)))
        for column, period in enumerate(self._periods & used):
            weights = self._weights[period]
            found[:, column] = (
                limits.limit(self._own[period], weights, limits.UNLIKELY),
                limits.limit(self._own_or_earlier[period], weights, limits.WRONGLY_RULED_OUT),
            )
        return found

    def _ranges(self, support: Floats, least: Floats) -> Positions:
        """Return each paper's first and last year that fit, and two years that are before those.

        Up to the third the trials rule it out, and up to the fourth its support is faint.
        """
        best = support.max(1, keepdims=True)
        fits = support >= np.minimum(least[0], limits.NEARLY_BEST * best)
        or_earlier = np.maximum.accumulate(support, axis=1)
        firsts = self.years[fits.argmax(1)]
        is_well_before = self.years < firsts[:, None] - CIRCA_YEARS
        is_faint = is_well_before & (or_earlier < limits.FAINT * best)
        masks = (fits, is_faint & (or_earlier < least[1]), is_faint)
        latest = [np.where(mask, self.years, 0).max(1) for mask in masks]
        return np.column_stack([firsts, *latest])

    def _ranges_of_trials(self) -> Positions:
        found = np.empty((len(self._tried), 4), np.intp)
        for fold in np.unique(self._folds):
            rows = self._folds == fold
            found[rows] = self._ranges(self._trials[rows], self._limits_by(~rows))
        return found

    def _counts_tell(self, values: Sequence[Floats], package: int, year: int) -> bool:
        witnesses = self._witnesses
        among = ~np.isnan(witnesses.firsts) & (witnesses.packages != package)
        found = reasons.absences(self._traits, values, witnesses, among, witnesses.firsts <= year)
        return any(each.telling for each in found)

    def _ruled_out_until(self, observed: Observed, by_trials: int, faint_until: int) -> int:
        """Plain counts speak where the trials are too few, and wherever they tell more."""
        for year in self.years[(by_trials < self.years) & (self.years <= faint_until)][::-1]:
            if self._counts_tell(observed.values, observed.package, year):
                return int(year)
        return by_trials

    def read(self, observed: Observed) -> tuple[Reading | None, Floats]:
        """Return what can be said of a paper's years, and each record's share in its likeness."""
        support, shares = self._likeness.of(observed)
        first, last, by_trials, faint_until = self._ranges(support[None], self._limits)[0].tolist()
        ruled_out_until = self._ruled_out_until(observed, by_trials, faint_until)
        start, end = self.usual
        is_wide = min(last, end) - max(first, start) > _MOST_OF_ALL_YEARS * (end - start)
        # A match is the same paper, so its dates speak even where mere likeness tells nothing.
        is_trusted = self.beats_knowing_nothing or observed.is_match
        if not is_trusted or (is_wide and not ruled_out_until):
            return None, shares
        return Reading(first=first, last=last, ruled_out_until=ruled_out_until), shares

    def rates(self, year: int) -> Rates:
        """Return how the test did on the references of a year's period."""
        rows = np.flatnonzero(self._period_of(year))
        dates = self._dates[rows]
        firsts, lasts, by_trials, faint_until = self._tried_ranges[rows].T
        by_counts = 0
        for row in rows[(by_trials < dates) & (dates <= faint_until)]:
            place = self._tried[row]
            values = [each.values[[place]] for each in self._traits]
            by_counts += self._counts_tell(
                values, self._witnesses.packages[place], self._dates[row]
            )
        return Rates(
            first=int(dates.min()),
            last=int(dates.max()),
            count=len(rows),
            held=float(np.mean((firsts <= dates) & (dates <= lasts))),
            ruled_out=int((dates <= by_trials).sum()) + by_counts,
            median_width_years=float(np.median(lasts - firsts)),
        )
