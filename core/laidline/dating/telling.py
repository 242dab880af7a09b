"""Which traits say most about a paper's date, and so are the first worth measuring.

A trait's values are parted into bins, and a bin guesses the mean year of its references in other
folds of packages. That takes milliseconds, where the test of each year takes a second a trait.
"""

from collections.abc import Sequence

import numpy as np

from laidline.analysis.measurements import Floats
from laidline.dating import limits
from laidline.dating.witnesses import LEAST_PACKAGES, LEAST_TRIED, Trait, Witnesses, once_each
from laidline.domain.positions import Positions

_MOST_BINS = 12


def _bins(trait: Trait, dated: Positions, count: int) -> Positions:
    """Return each record's bin, which is 0 where nothing was recorded."""
    values = trait.values[dated]
    is_recorded = trait.recorded[dated]
    bins = np.zeros(len(dated), np.intp)
    if not is_recorded.any():
        return bins
    known = values[is_recorded]
    if not trait.is_category:
        steps = max(round(count ** (1 / known.shape[1])), 2)
        cuts = np.quantile(known, np.arange(1, steps) / steps, axis=0)
        known = (known[:, None] > cuts).sum(1)
    bins[is_recorded] = 1 + np.unique(known, axis=0, return_inverse=True)[1].ravel()
    return bins


def _guesses(bins: Positions, errors: Floats, weights: Floats, folds: Positions) -> Floats:
    """Return the mean error of each record's bin in the other folds. A thin bin says little."""
    cells = bins * limits.FOLDS + folds

    def elsewhere(values: Floats) -> Floats:
        return np.asarray(np.bincount(bins, values)[bins] - np.bincount(cells, values)[cells])

    means = elsewhere(weights * errors) / (elsewhere(weights) + LEAST_PACKAGES)
    return np.where(bins > 0, means, 0)


def most_telling(witnesses: Witnesses, traits: Sequence[Trait], most: int) -> list[int]:
    """Return the places of up to `most` traits, each of which adds most to those before it.

    So a trait that repeats another is passed over, and one that few references record counts less.
    """
    dated = np.flatnonzero(witnesses.dated)
    package_count = witnesses.package_count(dated)
    if package_count < LEAST_TRIED:
        return []
    packages = witnesses.packages[dated]
    weights = once_each(packages, witnesses.papers[dated])
    folds = limits.folds_of(packages)
    errors = witnesses.middles[dated] - np.average(witnesses.middles[dated], weights=weights)
    bin_count = min(package_count // LEAST_TRIED, _MOST_BINS)
    waiting = {place: _bins(trait, dated, bin_count) for place, trait in enumerate(traits)}
    chosen: list[int] = []
    while len(chosen) < most:
        left = {at: errors - _guesses(bins, errors, weights, folds) for at, bins in waiting.items()}
        clear = [at for at in left if limits.is_clear_gain(errors**2 - left[at] ** 2, packages)]
        if not clear:
            break
        chosen.append(min(clear, key=lambda at: weights @ left[at] ** 2))
        errors = left[chosen[-1]]
        del waiting[chosen[-1]]
    return chosen
