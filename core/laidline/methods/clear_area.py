"""Choose the part of a frame that shows the same clear paper as its window does."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from laidline.domain.arrays import Grey, Mask
from laidline.methods.broad_tone import TILE, tile_means
from laidline.methods.marks import painted_out
from laidline.methods.standard_tone import Levelled

_STEPS_PX = (1, 4)
_SPREADS = 4.0
_LEAST_GAP = 0.3
"""A tile is unlike the window's if its tone or its grain differs by `_SPREADS` of their own spread,
and by this much as a logarithm, which is a third. A lens darkens less than that over most of a
frame, and the levelling takes that away."""
_TINY = 1e-4


@dataclass(frozen=True, eq=False)
class ClearArea:
    """A reduced frame from 0 to 1, whose sides are whole tiles."""

    grey: Grey
    """What is left out has been painted over with the tone around it."""
    left_out: Mask

    @property
    def tiles(self) -> float:
        """How much is left, in tiles."""
        return np.count_nonzero(~self.left_out) / TILE**2


def _looks(grey: Grey) -> NDArray[np.float32]:
    """Return (measures, tiles): the logs of the tone, of its spread, and of the grain each way."""
    tiles = grey.reshape(len(grey) // TILE, TILE, -1, TILE).swapaxes(1, 2).reshape(-1, TILE, TILE)
    tone = tiles.mean(axis=(1, 2))
    changes = [tiles - tone[:, None, None]]
    for step in _STEPS_PX:
        changes.append(tiles[:, step::2] - tiles[:, :-step:2])
        changes.append(tiles[:, ::2, step:] - tiles[:, ::2, :-step])
    sizes = [np.sqrt(np.einsum("tij,tij->t", each, each) / each[0].size) for each in changes]
    looks = np.array([tone, *(size / (tone + _TINY) for size in sizes)])
    return np.asarray(np.log(looks + _TINY))


def _unlike(looks: NDArray[np.float32], in_window: Mask) -> Mask:
    """Return, for each tile, whether it looks unlike those of the window."""
    gaps = np.abs(looks - np.median(looks[:, in_window], axis=1, keepdims=True))
    spreads = np.sqrt(np.mean(gaps[:, in_window] ** 2, axis=1, keepdims=True))
    return np.asarray((gaps > np.maximum(_SPREADS * spreads, _LEAST_GAP)).any(axis=0) & ~in_window)


def clear_area(window: Levelled, area: NDArray[np.uint16] | None) -> ClearArea:
    """Return the clear paper of an area with `window` at its centre, or else the window's own.

    Around the window whole tiles are left out: marks, dark corners, and parts of a picture.
    """
    if area is None:
        return ClearArea(window.grey, window.marks)
    side = len(window.grey)
    middle = tuple(slice((length - side) // 2, (length + side) // 2) for length in area.shape)
    grey = np.divide(area, 65535, dtype=np.float32, order="C")
    np.copyto(grey[middle], window.grey, where=window.marks)
    covered = np.zeros(area.shape, np.float32)
    covered[middle] = 1
    across = area.shape[1] // TILE
    unlike = _unlike(_looks(grey), in_window=tile_means(covered, across) > 0)

    left_out = unlike.reshape(-1, across).repeat(TILE, axis=0).repeat(TILE, axis=1)
    if unlike.any():
        grey = painted_out(grey, left_out)
    left_out[middle] |= window.marks
    return ClearArea(grey, left_out)
