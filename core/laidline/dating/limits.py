"""How little support a true answer may have. Trials on the references themselves say."""

import numpy as np

from laidline.domain.arrays import Floats, Positions

UNLIKELY = 0.11
"""An answer fits unless so few true ones have as little support. A range also spans the gaps
between the years that fit, and so holds about nine times in ten."""
WRONGLY_RULED_OUT = 0.01
WRONGLY_SUPPORTED = 0.05
"""A maker is supported if so few papers of other makers look as much like its own."""
NEARLY_BEST = 0.9
"""With this share of the best answer's support, an answer fits whatever the trials say."""
FAINT = 0.4
"""With more than this share of the best answer's support, an answer is never ruled out."""
FOLDS = 10
_CLEAR_GAIN = 2.5
"""In standard errors."""
_LEAST_SUPPORT = 0.1
"""Keeps one misdated reference from outweighing all the others."""


def limit(supports: Floats, weights: Floats, share: float) -> float:
    """Return the support under which at most `share` of true answers lie, counting the next one.

    It is 0 where the trials are too few to tell (Vovk and others 2005, conformal prediction).
    """
    order = np.argsort(supports)
    passed = np.searchsorted(weights[order].cumsum(), share * (weights.sum() + 1) - 1, "right")
    is_enough = share * (weights.sum() + 1) >= 1
    return float(supports[order[passed]]) if is_enough else 0.0


def folds_of(packages: Positions) -> Positions:
    """Deal packages into folds, so that a rate is measured with limits that others set."""
    return np.asarray(np.unique(packages, return_inverse=True)[1] % FOLDS)


def beats_chance(trials: Floats, truths: Positions, packages: Positions) -> bool:
    """Say whether trials support their own answers clearly more than they do one another's."""
    scores = np.log(trials + _LEAST_SUPPORT)
    usual = np.bincount(truths, minlength=trials.shape[1]) / len(truths)
    gains = scores[np.arange(len(scores)), truths] - scores @ usual
    return is_clear_gain(gains, packages)


def is_clear_gain(gains: Floats, packages: Positions) -> bool:
    """Say whether the trials' gains are above 0 by more than chance, each package counting once."""
    _, numbers, sizes = np.unique(packages, return_inverse=True, return_counts=True)
    by_package = np.bincount(numbers, gains) / sizes
    return bool(by_package.mean() > _CLEAR_GAIN * by_package.std() / np.sqrt(len(sizes)))
