"""Ranges of years from the nearest dated references, and a trial of them on those references."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from laidline.domain.dating import DatingTrial
from laidline.domain.positions import Positions

Floats = NDArray[np.float64]

NEIGHBOURS = 30
LEAST_NEIGHBOURS = 5
FAR = 1e9
"""Stands in for the distance between two papers that share no view."""
LEAST_GROUPS = 10
"""With fewer dated groups than this, a trial shows nothing."""
WANTED_HELD = 0.9
TAILS = (0.12, 0.1, 0.08, 0.06, 0.04, 0.02, 0.01, 0.005, 0.001)
"""Shares of the neighbours' weight to leave beyond each end of a range, the narrowest first."""
LEAST_WIDTH_YEARS = 10
"""One paper was sold for years, so a range is never narrower."""
LEAST_HELD = 0.75
LEAST_GAIN = 0.1
"""By this share the error must be smaller than that of knowing nothing."""
_DISTANCES_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class References:
    """Dated references: the first and last year of each, and the number of its known group."""

    firsts: Floats
    lasts: Floats
    groups: Positions

    @property
    def middles(self) -> Floats:
        """The year in the middle of each one's date."""
        return (self.firsts + self.lasts) / 2


@dataclass(frozen=True)
class Neighbours:
    """The nearest references of some queries, nearest first. Arrays are (queries, neighbours)."""

    references: References
    positions: Positions
    weights: Floats

    def _quantiles(self, years: Floats, share: float) -> Floats:
        own = years[self.positions]
        found = np.quantile(own, share, axis=1, weights=self.weights, method="inverted_cdf")
        return np.asarray(found, np.float64)

    @property
    def middles(self) -> Floats:
        """For each query the year that halves the weight. It is scored, and never shown."""
        return self._quantiles(self.references.middles, 0.5)

    def ranges(self, tail: float) -> tuple[Floats, Floats]:
        """Return each query's first and last year, with `tail` of the weight beyond each."""
        firsts = self._quantiles(self.references.firsts, tail)
        lasts = self._quantiles(self.references.lasts, 1 - tail)
        lacking = np.ceil(np.maximum(LEAST_WIDTH_YEARS - (lasts - firsts), 0) / 2)
        return firsts - lacking, lasts + lacking


def percentile_distances(rows: Floats, columns: Floats) -> Floats:
    """Return the (rows, columns) mean differences between percentiles of (n, channels).

    A column's missing value differs by as much as that of a reference drawn at random would.
    """
    total = np.zeros((len(rows), len(columns)), np.float32)
    for own, others in zip(rows.T.astype(np.float32), columns.T.astype(np.float32), strict=True):
        is_known = np.isfinite(others)
        at_random = own**2 - own + 0.5
        total += np.where(is_known, np.abs(own[:, None] - others), at_random[:, None])
    return np.asarray(total / rows.shape[1], np.float64)


def relative(distances: Floats) -> Floats:
    """Return each row in units of its own mean, which also stands in for a missing distance."""
    is_known = np.isfinite(distances)
    totals = np.where(is_known, distances, 0).sum(1, keepdims=True)
    means = np.maximum(totals / np.maximum(is_known.sum(1, keepdims=True), 1), 1e-12)
    return np.where(is_known, distances / means, 1.0)


def nearest_in(distances: Floats, references: References) -> Neighbours:
    """Return the neighbours for each row of (queries, references) distances. Infinity hides one.

    Nearer references weigh more, and the members of one known group share one weight.
    """
    count = int(np.clip(distances.shape[1] // 4, LEAST_NEIGHBOURS, NEIGHBOURS))
    nearest = np.argpartition(distances, count, axis=1)[:, :count]
    order = np.argsort(np.take_along_axis(distances, nearest, 1), axis=1, kind="stable")
    nearest = np.take_along_axis(nearest, order, 1)
    near = np.take_along_axis(distances, nearest, 1)

    # The floor keeps an exact twin from taking all the weight.
    floor = 0.1 * np.mean(near, axis=1, keepdims=True, where=np.isfinite(near)) + 1e-9
    groups = references.groups[nearest]
    group_sizes = (groups[:, :, None] == groups[:, None, :]).sum(2)
    return Neighbours(references, nearest, 1 / (near + floor) ** 2 / group_sizes)


def _is_clear_gain(gains: Floats, groups: Positions) -> bool:
    """Return whether the groups' mean gain is more than twice its standard error."""
    _, numbers, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    by_group = np.bincount(numbers, gains) / sizes
    if len(by_group) < 2:
        return False
    return bool(by_group.mean() > 2 * by_group.std(ddof=1) / np.sqrt(len(by_group)))


def _held(neighbours: Neighbours, tail: float, truth: Floats) -> float:
    firsts, lasts = neighbours.ranges(tail)
    return float(np.mean((firsts <= truth) & (truth <= lasts)))


def _safe_tail(neighbours: Neighbours, truth: Floats) -> float:
    """Return the narrowest range's tail that holds as often as wanted, with a margin for chance."""
    standard_error = np.sqrt(WANTED_HELD * (1 - WANTED_HELD) / len(truth))
    needed = WANTED_HELD + min(2 * standard_error, 0.04)
    return next((tail for tail in TAILS if _held(neighbours, tail, truth) >= needed), TAILS[-1])


def trial(
    distances_from: Callable[[Positions], Floats], tried: Positions, references: References
) -> DatingTrial:
    """Date some references from the others, each with its whole group hidden.

    `distances_from` gives the distances from the references at some positions to all of them.
    """
    count = len(references.groups)
    block_count = min(len(tried) * count // _DISTANCES_AT_ONCE + 1, len(tried))
    blocks = []
    for rows in np.array_split(tried, block_count):
        is_related = references.groups[rows, None] == references.groups
        blocks.append(nearest_in(np.where(is_related, np.inf, distances_from(rows)), references))
    found = Neighbours(
        references,
        np.concatenate([block.positions for block in blocks]),
        np.concatenate([block.weights for block in blocks]),
    )
    truth = references.middles[tried]
    tail = _safe_tail(found, truth)
    firsts, lasts = found.ranges(tail)
    held = _held(found, tail, truth)
    width = float(np.median(lasts - firsts))
    errors = np.abs(found.middles - truth)

    blind = Neighbours(references, np.arange(count)[None], np.ones((1, count)))
    blind_first, blind_last = (int(end[0]) for end in blind.ranges((1 - WANTED_HELD) / 2))
    blind_errors = np.abs(blind.middles - truth)
    is_better = (
        held >= LEAST_HELD
        and width < blind_last - blind_first
        and errors.mean() < (1 - LEAST_GAIN) * blind_errors.mean()
        and _is_clear_gain(blind_errors - errors, references.groups[tried])
    )
    return DatingTrial(
        count=len(tried),
        tail=tail,
        held=held,
        median_width_years=width,
        mean_error_years=float(errors.mean()),
        blind_first=blind_first,
        blind_last=blind_last,
        blind_error_years=float(blind_errors.mean()),
        beats_knowing_nothing=bool(is_better),
    )
