"""Thresholds for "match" and "none", and how often they err on groups that they have not seen."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.summary import interval
from laidline.domain.verdict import Calibration, Rate

Floats = NDArray[np.float64]

ERROR = 0.05
MIN_GROUPS = 20
FOLDS = 10


class Trials(NamedTuple):
    """One entry a query of known group."""

    present: Floats
    """The nearest distance with its group among the references."""
    absent: Floats
    """And with its group left out."""
    right: NDArray[np.bool_]
    """Whether the nearest, with its group present, was of its group."""
    groups: NDArray[np.intp]


def thresholds(present: Floats, absent: Floats) -> tuple[float, float]:
    """At most 5% of absent papers lie under the first, and of present ones over the second.

    Counting from n + 1 makes that hold for the next paper too. Where the two ranges overlap,
    the overlap is "possible".
    """
    rank = max(int(ERROR * (len(present) + 1)), 1)
    ends = float(np.sort(absent)[rank - 1]), float(np.sort(present)[-rank])
    return min(ends), max(ends)


def _rate(hits: Floats, tries: Floats, groups: NDArray[np.intp]) -> Rate:
    if not tries.sum():
        return Rate(0.0, 0.0, 1.0)
    low, high = (float(end[0]) for end in interval(hits[:, None], tries[:, None], groups))
    value, unseen = float(hits.sum() / tries.sum()), min(3 / len(np.unique(groups[tries > 0])), 1.0)
    # Resampling cannot show what never happened. The rule of three can.
    return Rate(value, 1 - unseen if value == 1 else low, unseen if value == 0 else high)


def calibrate(trials: Trials) -> Calibration:
    present, absent, right, groups = trials
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    below, above = np.array(
        [thresholds(present[folds != f], absent[folds != f]) for f in range(FOLDS)]
    )[folds].T
    false_match, found, each = 1.0 * (absent < below), 1.0 * (present < below), np.ones(len(groups))
    return Calibration(
        len(np.unique(groups)),
        *thresholds(present, absent),
        present.tolist(),
        absent.tolist(),
        _rate(false_match, each, groups),
        _rate(1.0 * (present > above), each, groups),
        _rate(found, each, groups),
        _rate(found * right, found + false_match, groups),
    )
