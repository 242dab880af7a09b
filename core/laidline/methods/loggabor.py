"""A bank of one-sided log-Gabor filters, applied by FFT."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from laidline.domain.arrays import Grey

Responses: TypeAlias = NDArray[np.complex64]

ANGLES = 6
FINEST_CYCLES_PER_PX = 0.35
_FINE_OCTAVES = 2
"""The later ones have nothing above a quarter of a cycle a pixel."""


def _low_half(spectrum: NDArray[Any]) -> NDArray[Any]:
    rows, columns = (np.r_[: side // 4, -side // 4 : 0] for side in spectrum.shape)
    return np.asarray(spectrum.take(rows, axis=0).take(columns, axis=1))


@lru_cache(maxsize=32)
def _filters(shape: tuple[int, ...], octave: int) -> NDArray[np.float32]:
    """Return one octave's (angles, rows, columns) gains, or for a coarse octave their low half."""
    frequencies = (fft.fftfreq(side).astype(np.float32) for side in shape)
    down, across = np.meshgrid(*frequencies, indexing="ij")
    if octave >= _FINE_OCTAVES:
        down = _low_half(down)
        across = _low_half(across)
    octaves_down = np.log2(FINEST_CYCLES_PER_PX / np.maximum(np.hypot(down, across), 1e-12))
    spacing = np.pi / ANGLES
    angles = spacing * np.arange(ANGLES, dtype=np.float32)[:, None, None]
    off_angle = np.remainder(np.arctan2(down, across) - angles + np.pi, 2 * np.pi) - np.pi
    exponent = ((octaves_down - octave) / 0.5) ** 2 + (off_angle / (0.6 * spacing)) ** 2
    gains = np.exp(-0.5 * np.minimum(exponent, 50))
    gains[gains < 1e-9] = 0  # processors are many times slower on denormal numbers
    return np.asarray(gains, np.float32)


def _folded(spectra: Responses) -> Responses:
    """Return the spectra of every other pixel of every other row."""
    rows = np.add(*np.split(spectra, 2, axis=1))
    return np.asarray(np.add(*np.split(rows, 2, axis=2)))


def octaves(image: Grey, count: int, *, all_halved: bool = False) -> Iterator[Responses]:
    """Yield the complex responses of each octave, (angles, rows, columns), the finest first.

    The first two are given at every pixel, unless `all_halved`. The others are given at every
    other pixel, which loses nothing and takes a quarter of the work.
    """
    spectrum = fft.fft2(image, norm="forward")
    low_half = _low_half(spectrum)
    for octave in range(count):
        filters = _filters(image.shape, octave)
        if octave >= _FINE_OCTAVES:
            filtered = low_half * filters
        elif all_halved:
            filtered = _folded(spectrum * filters)
        else:
            filtered = spectrum * filters
        yield fft.ifft2(filtered, norm="forward", overwrite_x=True)
