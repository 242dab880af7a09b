"""The limits of each verdict, as trial searches set them, and how often they then err."""

from dataclasses import dataclass

import numpy as np
import scipy  # it loads special on first use

from laidline.domain.arrays import Mask, Positions
from laidline.domain.verdict import ERROR, Calibration, Limits, Rate
from laidline.identify.rule import verdict_at
from laidline.methods.base import Distances

MIN_PAPERS = 20
"""A verdict takes so many papers, and "no match" so many that were captured twice."""
LEAST_TRIALS = 15
"""Of those, so many must be left once the twins that the images show count as one."""
_FOLDS = 10
_TAIL_STEEPNESS = 10
"""Among the closest, the share of papers within a distance grows about as this power of it."""
_CLOSE_SHARE = 0.65
"""Without repeats, a paper is "possible" if it is closer than this share of absent papers come."""
_MAGNIFIED_SHARE = 0.1
"""Another magnification is named if it gains more than it does for this share of absent papers."""
_OTHER_DAY = 1.15
"""Repeats are of one rig on one day. A query that was saved otherwise lies this much farther."""


@dataclass(frozen=True, kw_only=True)
class Outcomes:
    """What some trial searches found. Each array has one entry a search."""

    distances: Distances
    rescaled: Distances
    """The least distance at any other magnification."""
    right: Mask
    """Whether the closest record was of the query's own paper."""

    @classmethod
    def none(cls) -> "Outcomes":
        """Return the outcomes of no searches."""
        return cls(distances=np.empty(0), rescaled=np.empty(0), right=np.empty(0, bool))

    def __len__(self) -> int:
        return len(self.distances)

    def __getitem__(self, rows: Mask) -> "Outcomes":
        return Outcomes(
            distances=self.distances[rows], rescaled=self.rescaled[rows], right=self.right[rows]
        )


def exact_rate(count: int, tries: int) -> Rate:
    """Return a share with the 95% limits of Clopper and Pearson, which hold for any count."""
    if not tries:
        return Rate(0.0, 0.0, 1.0)
    low = scipy.special.betaincinv(count, tries - count + 1, 0.025) if count else 0.0
    high = scipy.special.betaincinv(count + 1, tries - count, 0.975) if count < tries else 1.0
    return Rate(count / tries, float(low), float(high))


def match_limit(absent: Distances) -> float:
    """Return the distance under which 5% of absent papers find their nearest reference.

    `absent` has each paper's distance to its own nearest. The least of those come in twos, since
    the closest papers are each other's nearest. So only the even ranks count: a new paper comes
    under rank k in k of n + 1 cases. Under 39 papers even rank 2 is too lenient, and the limit is
    lowered further.
    """
    ordered = np.sort(absent)
    rank = ERROR * (len(ordered) + 1)
    even_ranks = np.arange(2, len(ordered) + 1, 2)
    limit = np.interp(rank, even_ranks, ordered[even_ranks - 1])
    return float(limit * min(rank / 2, 1) ** (1 / _TAIL_STEEPNESS))


def limits_from(absent: Outcomes, present: Outcomes) -> Limits:
    """Return the limits that trials set. With none of present papers, there is no "no match"."""
    match_below = match_limit(absent.distances)
    none_above = None
    if len(present):
        farthest = np.sort(present.distances)[-max(int(ERROR * (len(present) + 1)), 1)]
        none_above = _OTHER_DAY * max(float(farthest), match_below)
    gains = np.minimum(absent.rescaled / np.maximum(absent.distances, 1e-12), 1)
    return Limits(
        match_below=match_below,
        close_below=float(np.quantile(absent.distances, _CLOSE_SHARE)),
        none_above=none_above,
        magnified_below=float(np.quantile(gains, _MAGNIFIED_SHARE)),
    )


def _called(verdict: str, trials: Outcomes, folds: Positions, by_fold: list[Limits]) -> Mask:
    """Return which trials get a verdict from the limits that were set without their fold."""
    each = zip(folds, trials.distances, trials.rescaled, strict=True)
    return np.array([verdict_at(by_fold[fold], *found) == verdict for fold, *found in each], bool)


def calibration_from(absent: Outcomes, present: Outcomes) -> Calibration:
    """Return the limits, with how often they err on trials that had no part in setting them."""
    absent_folds = np.argsort(np.argsort(absent.distances)) // 2 % _FOLDS  # mutual pairs together
    present_folds = np.arange(len(present)) % _FOLDS
    by_fold = [
        limits_from(absent[absent_folds != fold], present[present_folds != fold])
        for fold in range(_FOLDS)
    ]
    false_matches = int(_called("match", absent, absent_folds, by_fold).sum())
    found = _called("match", present, present_folds, by_fold)
    ruled_out = int(_called("none", present, present_folds, by_fold).sum())
    matches = int(found.sum()) + round(false_matches * len(present) / len(absent))
    has_repeats = len(present) > 0
    return Calibration(
        **vars(limits_from(absent, present)),
        groups=len(absent),
        repeated=len(present),
        absent=absent.distances.tolist(),
        present=present.distances.tolist(),
        false_match=exact_rate(false_matches, len(absent)),
        false_none=exact_rate(ruled_out, len(present)) if has_repeats else None,
        found=exact_rate(int(found.sum()), len(present)) if has_repeats else None,
        right=exact_rate(int((found & present.right).sum()), matches) if has_repeats else None,
    )
