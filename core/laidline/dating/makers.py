"""The test of a maker, by the same rules as that of a year: would their paper look like this?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.dating import limits, reasons
from laidline.dating.likeness import Answers, Likeness, Observed, Texture
from laidline.dating.witnesses import LEAST_PACKAGES, Trait, Witnesses, once_each
from laidline.domain.arrays import Floats, Mask
from laidline.domain.dating import Standing


@dataclass(frozen=True, kw_only=True)
class MakerRates:
    """How the references fared against the maker, each by limits that other packages set."""

    theirs: int
    ruled_out: int
    """How many of the maker's own references were ruled out."""
    others: int
    supported: int
    """How many references of other makers were taken for this one's."""


class MakerTest:
    """The test by some traits and perhaps texture. `named` are the records that have a maker."""

    def __init__(
        self,
        witnesses: Witnesses,
        named: Mask,
        theirs: Mask,
        traits: Sequence[Trait],
        texture: Texture | None = None,
    ) -> None:
        self._witnesses = witnesses
        self._named = named
        self._theirs = theirs
        self._traits = traits
        said = theirs.astype(np.intp)
        answers = Answers(
            among=named,
            said=said,
            affinity=np.eye(2),
            targets=said.astype(np.float64),
            periods=said,
        )
        self._likeness = Likeness(witnesses, answers, traits, texture)
        self._tried = self._likeness.tried
        self._packages = witnesses.packages[self._tried]
        self._weights = once_each(self._packages, witnesses.papers[self._tried])
        self.rates = self._rates()

    @property
    def nbytes(self) -> int:
        """Roughly how much memory it takes."""
        return self._likeness.nbytes

    def _outcomes(self, support: Floats, used: Mask) -> tuple[Mask, Mask, Mask]:
        """Return which papers support the maker, which trials rule out, and which are faint."""
        trials = self._likeness.trials[:, 1]
        own = used & self._theirs[self._tried]
        others = used & ~own
        rare = limits.limit(trials[own], self._weights[own], limits.WRONGLY_RULED_OUT)
        unlikely = limits.limit(trials[own], self._weights[own], limits.UNLIKELY)
        ceiling = trials.max() + 1  # turned over, the least support is the most
        striking = ceiling - limits.limit(
            ceiling - trials[others], self._weights[others], limits.WRONGLY_SUPPORTED
        )
        for_others, for_maker = support.T
        is_supported = (for_others < limits.FAINT * for_maker) & (for_maker > striking)
        is_faint = (for_maker < limits.FAINT * for_others) & (for_maker <= (unlikely or np.inf))
        return is_supported, is_faint & (for_maker < rare), is_faint

    def _counts_tell(self, values: Sequence[Floats], package: int) -> bool:
        among = self._named & (self._witnesses.packages != package)
        found = reasons.absences(self._traits, values, self._witnesses, among, self._theirs)
        return any(each.telling for each in found)

    def _rates(self) -> MakerRates:
        is_theirs = self._theirs[self._tried]
        outcomes = np.empty((3, len(is_theirs)), bool)
        folds = limits.folds_of(self._packages)
        for fold in np.unique(folds):
            rows = folds == fold
            outcomes[:, rows] = self._outcomes(self._likeness.trials[rows], ~rows)
        is_supported, by_trials, is_faint = outcomes
        by_counts = 0
        for place in self._tried[is_theirs & is_faint & ~by_trials]:
            values = [each.values[[place]] for each in self._traits]
            by_counts += self._counts_tell(values, self._witnesses.packages[place])
        return MakerRates(
            theirs=int(is_theirs.sum()),
            ruled_out=int((is_theirs & by_trials).sum()) + by_counts,
            others=int((~is_theirs).sum()),
            supported=int((~is_theirs & is_supported).sum()),
        )

    def read(self, observed: Observed) -> tuple[Standing, Floats]:
        """Return how the maker stands, and each record's share in the paper's likeness."""
        support, shares = self._likeness.of(observed)
        everything = np.ones(len(self._tried), bool)
        (is_supported,), (by_trials,), (is_faint,) = self._outcomes(support[None], everything)
        own = self._tried[self._theirs[self._tried]]
        if self._witnesses.package_count(own) < LEAST_PACKAGES and not is_supported:
            return Standing.TOO_FEW, shares
        if by_trials or (is_faint and self._counts_tell(observed.values, observed.package)):
            return Standing.RULED_OUT, shares
        if is_faint:
            return Standing.UNLIKELY, shares
        return (Standing.FITS if is_supported else Standing.NOTHING_TO_SAY), shares
