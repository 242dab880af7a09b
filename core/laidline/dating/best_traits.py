"""Which traits say most about a paper's date, and so are the first worth measuring.

A trait's values are parted into bins, and a bin guesses the mean year of its references in other
folds of packages. That takes milliseconds, where the test of each year takes a second a trait.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.dating import limits
from laidline.dating.witnesses import LEAST_PACKAGES, LEAST_TRIED, Trait, Witnesses, once_each
from laidline.domain.arrays import Floats, Mask, Positions

_MOST_BINS = 12
_LEAST_GAIN = 0.01
"""A trait is worth asking for if it accounts for this share more of the spread of the dates."""


@dataclass(frozen=True, eq=False)
class _Fit:
    """How far some traits miss each reference's year. Only one that records them all testifies."""

    errors: Floats
    among: Mask


def _bins(trait: Trait, dated: Positions, count: int) -> Positions:
    """Return each record's bin, which is 0 where nothing was recorded."""
    values = trait.values[dated]
    is_recorded = trait.recorded[dated]
    bins = np.zeros(len(dated), np.intp)
    if not is_recorded.any():
        return bins
    known = values[is_recorded]
    if not trait.is_category:
        steps = max(count if known.shape[1] == 1 else round(math.sqrt(2 * count)), 2)
        cuts = np.quantile(known, np.arange(1, steps) / steps, axis=0)
        known = (known[:, None] > cuts).sum(1)
    bins[is_recorded] = 1 + np.unique(known, axis=0, return_inverse=True)[1].ravel()
    return bins


def _guesses(bins: Positions, errors: Floats, weights: Floats, folds: Positions) -> Floats:
    """Return the mean error of each record's bin in the other folds. A thin bin says little.

    That a trait was recorded at all tells of the cataloguer, not of the paper, and earns nothing.
    """
    cells = bins * limits.FOLDS + folds
    weights = weights * (bins > 0)
    beyond_usual = errors - weights @ errors / (weights.sum() or 1)

    def elsewhere(values: Floats) -> Floats:
        return np.asarray(np.bincount(bins, values)[bins] - np.bincount(cells, values)[cells])

    return elsewhere(weights * beyond_usual) / (elsewhere(weights) + LEAST_PACKAGES)


def most_telling(witnesses: Witnesses, traits: Sequence[Trait], most: int) -> list[int]:
    """Return the places of up to `most` traits, each of which adds most to those before it.

    So a trait that repeats another is passed over, as is one that would silence many witnesses.
    """
    dated = np.flatnonzero(witnesses.dated)
    package_count = witnesses.package_count(dated)
    if package_count < LEAST_TRIED:
        return []
    packages = witnesses.packages[dated]
    weights = once_each(packages, witnesses.papers[dated])
    folds = limits.folds_of(packages)
    blind = witnesses.middles[dated] - np.average(witnesses.middles[dated], weights=weights)

    def with_trait(fit: _Fit, bins: Positions) -> _Fit:
        guesses = _guesses(bins * fit.among, fit.errors, weights, folds)
        return _Fit(fit.errors - guesses, fit.among & (bins > 0))

    def losses(fit: _Fit) -> Floats:
        return np.where(fit.among, fit.errors, blind) ** 2

    bin_count = min(package_count // LEAST_TRIED, _MOST_BINS)
    waiting = {place: _bins(trait, dated, bin_count) for place, trait in enumerate(traits)}
    chosen: list[int] = []
    fit = _Fit(blind, np.ones(len(dated), bool))
    while waiting and len(chosen) < most:
        fits = {place: with_trait(fit, bins) for place, bins in waiting.items()}
        best = min(fits, key=lambda place: weights @ losses(fits[place]))
        gains = losses(fit) - losses(fits[best])
        is_large = weights @ gains > _LEAST_GAIN * (weights @ blind**2)
        if not (is_large and limits.is_clear_gain(gains, packages)):
            break
        chosen.append(best)
        fit = fits[best]
        del waiting[best]
    return chosen
