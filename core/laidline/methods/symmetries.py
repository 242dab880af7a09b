"""How relief's statistics change places when an image is turned or magnified.

A turn moves each band's numbers to another angle, and a magnification to another octave. So both
can be tried on a vector, with no image and in no time.
"""

from functools import cache
from math import log2

import numpy as np
from scipy.linalg import block_diag

from laidline.domain.arrays import Floats
from laidline.methods.band_statistics import OCTAVES
from laidline.methods.loggabor import ANGLES
from laidline.methods.versions import MAGNIFICATIONS

Matrix = Floats
"""(statistics, statistics). A row of statistics is multiplied by it."""

STEPS_IN_A_TURN = 2 * ANGLES
_RIDGE = 300.0
"""How firmly a fitted rescaling is held to the interpolation. Few images then hardly move it."""


def _cycle(count: int, sign: int = 1) -> Matrix:
    """Move each of `count` angles to the one before. An odd statistic changes sign at 180°."""
    matrix = np.roll(np.eye(count), 1, axis=0)
    matrix[0, -1] = sign
    return matrix


def _blocks() -> tuple[Matrix, Matrix]:
    """Return one step's turn of the statistics within an octave, and of those between two.

    They are in the order in which `band_statistics` gives them.
    """
    even = _cycle(ANGLES)
    odd = _cycle(ANGLES, sign=-1)
    within = block_diag(even, even, odd, even, _cycle(ANGLES // 2), np.eye(2))
    return within, block_diag(even, even, odd)


@cache
def turning(steps: int) -> Matrix:
    """Return the matrix that turns an image anticlockwise by so many steps of 30°."""
    within, between = _blocks()
    return np.linalg.matrix_power(block_diag(within, *[within, between] * (OCTAVES - 1)), steps)


def _shifting(count: int, octaves: float) -> Matrix:
    """Let each of `count` octaves take the value that lies so much coarser, or else the last."""
    wanted = np.clip(np.arange(count) + octaves, 0, count - 1)
    return np.asarray(np.maximum(1 - np.abs(wanted - np.arange(count)[:, None]), 0))


def _rescaling(magnification: float) -> Matrix:
    """Return the matrix that takes a magnification away, by interpolating between the octaves."""
    within, between = map(len, _blocks())
    is_between = np.array([False] * within + ([False] * within + [True] * between) * (OCTAVES - 1))
    matrix = np.zeros((len(is_between), len(is_between)))
    for chosen, length in ((~is_between, within), (is_between, between)):
        shifting = _shifting(chosen.sum() // length, log2(magnification))
        matrix[np.ix_(chosen, chosen)] = np.kron(shifting, np.eye(length))
    return matrix


def fitted_rescalings(patterns: Floats, whitening: Matrix) -> Floats:
    """Return, for each of `MAGNIFICATIONS`, the map that takes it away. Its last row is an offset.

    `patterns` is (images, versions, statistics), whitened: each image as it is, and then at each
    magnification. A ridge regression learns what interpolating between the octaves gets wrong.
    """
    turned = np.concatenate([patterns @ turning(steps) for steps in range(STEPS_IN_A_TURN)])
    wanted, *magnified = turned.swapaxes(0, 1)
    maps = []
    for times, seen in zip(MAGNIFICATIONS, magnified, strict=True):
        guess = np.linalg.solve(whitening, _rescaling(times) @ whitening)
        inputs = np.column_stack([seen, np.ones(len(seen))])
        penalty = _RIDGE * STEPS_IN_A_TURN * np.diag([1.0] * len(guess) + [0.0])
        correction = np.linalg.solve(
            inputs.T @ inputs + penalty, inputs.T @ (wanted - seen @ guess)
        )
        correction[:-1] += guess
        maps.append(correction)
    return np.stack(maps)
