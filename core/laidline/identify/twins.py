"""Find twins by their images, where the catalogue does not name them.

An unnoticed twin passes for a different paper that comes very close, and drags the limit of "match"
down until nothing reaches it. But each pair of different papers that is joined raises the false
matches. So references are joined only where they stand well apart from all the rest, or differ by
hardly more than two places on one sheet would.
"""

from collections.abc import Callable

import numpy as np

from laidline.analysis.neighbours import smallest
from laidline.analysis.retrieval import connected_pairs
from laidline.domain.arrays import Positions
from laidline.identify.references import BLOCK_PAIRS, affordable
from laidline.methods.base import Distances

JOINED_BELOW = 0.76
"""Chosen so that about one different paper in a hundred is taken for a twin."""
_WEIGHT_OF_CHANCE = 0.25
"""How far a distance is judged against its standard error, and not against the next references."""
_NEXT = 4
_MOST_TWINS = 300


def _twin_counts(distances: Distances, errors: Distances) -> Positions:
    """Return how many of each row's nearest references are its twins, from their sorted distances.

    It is the largest number after which a wide enough gap comes.
    """
    own = distances[:, :-_NEXT]
    following = np.lib.stride_tricks.sliding_window_view(distances[:, 1:], _NEXT, axis=1).mean(2)
    yardsticks = errors[:, :-_NEXT] ** _WEIGHT_OF_CHANCE * following ** (1 - _WEIGHT_OF_CHANCE)
    ends_a_group = own <= JOINED_BELOW * yardsticks
    return np.asarray((ends_a_group * np.arange(1, own.shape[1] + 1)).max(axis=1))


def seen_twins(
    rows: Callable[[Positions], Distances], standard_errors: Distances, lots: Positions
) -> Positions:
    """Return a number for each image, which is equal for those that seem to be of one paper.

    `rows` gives the distances from some images to all. Of very many images, twins are sought only
    for those with the lowest `lots`, which are also the ones that calibration tries.
    """
    count = len(lots)
    most = min(count // 2, count - 1 - _NEXT, _MOST_TWINS)
    if most < 1:
        return np.arange(count)
    asked = np.argsort(lots, kind="stable")[: affordable(count)]
    pairs = []
    for some in np.array_split(asked, len(asked) * count // BLOCK_PAIRS + 1):
        distances = rows(some)
        distances[np.arange(len(some)), some] = np.inf
        others, nearest = smallest(distances, most + _NEXT)
        errors = np.hypot(standard_errors[some, None], standard_errors[others])
        row, rank = np.nonzero(np.arange(most) < _twin_counts(nearest, errors)[:, None])
        pairs.append([some[row], others[row, rank]])
    return connected_pairs(count, *np.hstack(pairs))
