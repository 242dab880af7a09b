"""Find the linear map under which one paper's statistics vary least, and papers differ most."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

SHRINKAGE = 0.4
"""How far the covariance is drawn toward that of unrelated statistics."""
NOISE = 0.7
"""What two captures of one paper differ by, in squared units of the variation between tiles."""
_HALF_TRUSTED_AT = 135
"""Fewer images than statistics cannot show all the directions in which papers differ."""


def _second_moment(rows: Floats) -> Floats:
    return rows.T @ rows / len(rows)


def whitening(by_tile: Floats, shifts: Floats) -> Floats:
    """Return the (statistics, statistics) matrix by which relief multiplies its statistics.

    `by_tile` is (images, tiles, statistics). `shifts` is (disturbances, some images, statistics):
    how far each disturbance moves an image's mean, times its weight.
    """
    count, _, length = by_tile.shape
    means = by_tile.mean(axis=1)
    between_tiles = _second_moment((by_tile - means[:, None]).reshape(-1, length))
    covariance = between_tiles + sum(_second_moment(rows) for rows in shifts)
    spread = np.sqrt(np.diag(between_tiles)) + 1e-4
    correlation = covariance / np.outer(spread, spread)
    values, axes = np.linalg.eigh((1 - SHRINKAGE) * correlation + SHRINKAGE * np.eye(length))
    matrix = (axes / np.sqrt(values)) @ axes.T / spread[:, None]

    # Wiener's gain: a direction in which papers hardly differ adds only noise to a distance.
    values, axes = np.linalg.eigh(_second_moment((means - means.mean(axis=0)) @ matrix))
    signal = np.maximum(values, 0)
    trust = count**2 / (count**2 + _HALF_TRUSTED_AT**2)
    gains = np.sqrt(trust * signal / (signal + NOISE) + 1 - trust)
    return np.asarray(matrix @ (axes * gains) @ axes.T)
