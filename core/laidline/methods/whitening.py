"""Find the linear map under which one paper's statistics vary least, and papers differ most."""

import numpy as np

from laidline.domain.arrays import Floats

SHRINKAGE = 0.4
"""How far the covariance is drawn toward that of unrelated statistics."""
NOISE = 0.3
"""What two captures of one paper differ by, in squared units of the variation between tiles."""
_HALF_TRUSTED_AT = 60
"""A few images cannot show all the directions in which papers differ."""


def _second_moment(rows: Floats) -> Floats:
    return rows.T @ rows / len(rows)


def _from_every_side(moment: Floats, turns: Floats) -> Floats:
    return np.asarray(np.mean(turns.transpose(0, 2, 1) @ moment @ turns, axis=0))


def whitening(by_tile: Floats, shifts: Floats, turns: Floats) -> tuple[Floats, Floats]:
    """Return the centre that relief takes from its statistics, and the matrix that it then applies.

    `by_tile` is (images, tiles, statistics). `shifts` is (disturbances, some images, statistics):
    how far each disturbance moves an image's mean, times its weight. `turns` holds the matrices
    that turn the statistics. Each image counts at every turn, since a lamp may stand on any side.
    """
    count, _, length = by_tile.shape
    means = by_tile.mean(axis=1)
    within = _second_moment((by_tile - means[:, None]).reshape(-1, length))
    within = _from_every_side(within, turns)
    disturbed = _from_every_side(np.sum([_second_moment(rows) for rows in shifts], axis=0), turns)
    spread = np.sqrt(np.diag(within)) + 1e-4
    correlation = (within + disturbed) / np.outer(spread, spread)
    values, axes = np.linalg.eigh((1 - SHRINKAGE) * correlation + SHRINKAGE * np.eye(length))
    matrix = (axes / np.sqrt(values)) @ axes.T / spread[:, None]

    # Wiener's gain: a direction in which papers hardly differ adds only noise to a distance.
    centre = means.mean(axis=0) @ turns.mean(axis=0)
    between = _from_every_side(_second_moment(means - centre), turns)
    values, axes = np.linalg.eigh(matrix.T @ between @ matrix)
    signal = np.maximum(values, 0)
    trust = count**2 / (count**2 + _HALF_TRUSTED_AT**2)
    gains = np.sqrt(trust * signal / (signal + NOISE) + 1 - trust)
    return centre, np.asarray(matrix @ (axes * gains) @ axes.T)
