"""A signature of the very spot that a window shows, to tell two exports of one capture.

Two captures of one paper share their statistics but not their fibres. A master and its JPEG share
both, whatever their tone curve. Each bit says which diagonal of one small patch is the brighter.
"""

import numpy as np
from numpy.typing import NDArray

from laidline.methods.base import Distances, Vectors, Weights, Windows

BITS = 192
MOST_DIFFERING = 36
"""Unrelated windows differ in half their bits, and two of one regular weave in a quarter."""
_CELLS = 28


class Signature:
    """Gives twelve numbers a window, each of which holds 16 bits."""

    version = 1
    weights = Weights("signature")

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 12) signatures."""
        return np.stack([_signature(pixels) for pixels in windows.pixels])

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return how many bits differ between each row of `a` and each row of `b`."""
        return _differing_bits(a, b).astype(np.float64)


def _signature(pixels: NDArray[np.uint16]) -> Vectors:
    size = len(pixels) // _CELLS
    start = (len(pixels) - size * _CELLS) // 2
    middle = pixels[start : start + size * _CELLS, start : start + size * _CELLS]
    rows = middle.reshape(_CELLS, size, -1).sum(1, dtype=np.int64)
    cells = rows.reshape(_CELLS, _CELLS, size).sum(2)
    diagonals = cells[::2, ::2] + cells[1::2, 1::2] - cells[::2, 1::2] - cells[1::2, ::2]
    return np.packbits(diagonals.ravel()[:BITS] > 0).view("<u2").astype(np.float32)


def _differing_bits(a: Vectors, b: Vectors) -> NDArray[np.uint8]:
    words_a = np.ascontiguousarray(a, np.uint16).view(np.uint64)
    words_b = np.ascontiguousarray(b, np.uint16).view(np.uint64)
    differing = np.zeros((len(a), len(b)), np.uint8)
    for word in range(words_a.shape[1]):
        differing += np.bitwise_count(words_a[:, word, None] ^ words_b[:, word])
    return differing


def same_capture(a: Vectors, b: Vectors) -> NDArray[np.bool_]:
    """Return, for each signature of `a` and each of `b`, whether they show one capture."""
    return _differing_bits(a, b) <= MOST_DIFFERING


SIGNATURE = Signature()
