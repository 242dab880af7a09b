"""Thresholds for "match" and "none", and how often they err on groups that they have not seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.summary import interval
from laidline.domain.positions import Mask, Positions
from laidline.domain.verdict import Calibration, Rate

Floats = NDArray[np.float64]

ERROR = 0.05
MIN_GROUPS = 20
FOLDS = 10
ALLOWANCE = 1.15
"""Trials are of one rig on one day. A query that was saved otherwise lies this much farther."""
_TAIL_STEEPNESS = 10
"""Among the closest, the share of papers within a distance grows about as this power of it."""


@dataclass(frozen=True, kw_only=True)
class Trials:
    """Searches of papers whose answer is known. Each array has one entry a search."""

    present: Floats
    """The nearest distance with its group among the references."""
    absent: Floats
    """The nearest distance with its group left out."""
    right: Mask
    """Whether the nearest, with its group present, was of its group."""
    groups: Positions


def _rank(count: int) -> int:
    """Counting from n + 1 makes the error rate hold for the next paper too."""
    return max(int(ERROR * (count + 1)), 1)


def match_threshold(absent: Floats) -> float:
    """Return the distance under which 5% of absent papers find their nearest reference.

    `absent` has each reference's distance to its own nearest. The least of those come in twos,
    since the closest papers are each other's nearest. So only the even ranks count: a new paper
    comes under rank k in k of n + 1 cases. Under 39 references even rank 2 is too lenient, and
    the limit is lowered further.
    """
    ordered = np.sort(absent)
    rank = ERROR * (len(ordered) + 1)
    even_ranks = np.arange(2, len(ordered) + 1, 2)
    limit = np.interp(rank, even_ranks, ordered[even_ranks - 1])
    return float(limit * min(rank / 2, 1) ** (1 / _TAIL_STEEPNESS))


def thresholds(present: Floats, absent: Floats) -> tuple[float, float]:
    """Return the limits of "match" and of "none". Each errs on at most 5% of papers.

    Between them lies "possible": the overlap of the two kinds of distance, or the gap.
    """
    nearest_absent = float(np.sort(absent)[_rank(len(absent)) - 1])
    farthest_present = float(np.sort(present)[-_rank(len(present))])
    match_below = min(nearest_absent, farthest_present)
    return match_below, max(nearest_absent, ALLOWANCE * farthest_present)


def _rate(hits: NDArray[np.generic], groups: Positions, tries: Floats | None = None) -> Rate:
    counts = np.ones(len(groups)) if tries is None else tries
    if not counts.sum():
        return Rate(0.0, 0.0, 1.0)
    totals = hits.astype(np.float64)
    lows, highs = interval(totals[:, None], counts[:, None], groups)
    value = float(totals.sum() / counts.sum())
    # Resampling cannot show what never happened. The rule of three can.
    unseen = min(3 / len(np.unique(groups[counts > 0])), 1.0)
    low = 1 - unseen if value == 1 else float(lows[0])
    high = unseen if value == 0 else float(highs[0])
    return Rate(value, low, high)


def _folds(groups: Positions) -> Positions:
    return np.unique(groups, return_inverse=True)[1] % FOLDS


def calibrate_without_repeats(absent: Floats, groups: Positions) -> Calibration:
    """Set the limit of "match" from references that were each left out in turn."""
    folds = _folds(np.argsort(np.argsort(absent)) // 2)  # a mutual pair is held out together
    held_out = np.array([match_threshold(absent[folds != fold]) for fold in range(FOLDS)])
    return Calibration(
        groups=len(np.unique(groups)),
        match_below=match_threshold(absent),
        absent=absent.tolist(),
        present=[],
        false_match=_rate(absent < held_out[folds], groups),
    )


def calibrate(trials: Trials) -> Calibration:
    """Set both limits from known groups."""
    present = trials.present
    absent = trials.absent
    groups = trials.groups
    folds = _folds(groups)
    held_out = [thresholds(present[folds != f], absent[folds != f]) for f in range(FOLDS)]
    below, above = np.array(held_out)[folds].T
    false_match = absent < below
    found = present < below
    match_below, none_above = thresholds(present, absent)
    return Calibration(
        groups=len(np.unique(groups)),
        match_below=match_below,
        none_above=none_above,
        present=present.tolist(),
        absent=absent.tolist(),
        false_match=_rate(false_match, groups),
        false_none=_rate(present > above, groups),
        found=_rate(found, groups),
        right=_rate(found & trials.right, groups, found.astype(np.float64) + false_match),
    )
