"""Tell whether two windows show the very same spot, even if the sheet was nudged between them.

Two places on one sheet share their statistics but not their fibres. Two captures of one place share
both, so their phases agree at one shift (after Toreini and others, 2017).

`surface.same_sheet` stands far more, but takes seventy times as long, and calibration asks this
of thousands of pairs after every change. Taking another place for the same costs it only a trial.
"""

import numpy as np
import scipy  # it loads fft on first use
from numpy.typing import NDArray

from laidline.domain.arrays import Mask
from laidline.methods.base import Distances, Vectors, Weights, Windows

_SIDE = 64
_SHIFTS = np.arange(-_SIDE // 4, _SIDE // 4 + 1)
"""Windows that lie farther apart have less than about half their paper in common."""
_FADE = _SIDE // 4
_WEAVE_TIMES = 3.0
_LEAST_PEAK = 7.0
"""In standard deviations. Unrelated windows reach about 4, and one spot 2° askew about 12."""


class Spot:
    """Gives each window's pattern at 64 × 64 pixels, so that it is kept as a vector is."""

    version = 1
    weights = Weights("spot")

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 4096) small pictures."""
        from laidline.methods.broad_tone import tile_means

        return np.stack([tile_means(window.pattern, _SIDE) for window in windows.levelled()])

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return one over the height of each pair's peak of phase correlation."""
        crossed = _phases(a)[:, None] * _phases(b).conj()
        by_shift = scipy.fft.irfft2(crossed)
        peaks = by_shift[..., _SHIFTS[:, None], _SHIFTS].max(axis=(2, 3))
        return np.asarray(by_shift.std(axis=(2, 3)) / peaks, np.float64)


def _phases(pictures: Vectors) -> NDArray[np.complex64]:
    """A weave is the same at every place, so its peaks are left out, and kept from leaking."""
    places = np.arange(_SIDE, dtype=np.float32)
    fade = np.sin(np.pi / 2 * np.minimum(np.minimum(places, places[::-1]) / _FADE, 1)) ** 2
    spectra = scipy.fft.rfft2(pictures.reshape(-1, _SIDE, _SIDE) * fade * fade[:, None])
    sizes = np.abs(spectra)
    is_chance = sizes < _WEAVE_TIMES * np.median(sizes, axis=(1, 2), keepdims=True)
    return np.asarray(is_chance * spectra / (sizes + 1e-9))


SPOT = Spot()


def same_spot(a: Vectors, b: Vectors) -> Mask:
    """Return, for each of `SPOT`'s vectors in `a` and each in `b`, whether they show one spot."""
    return SPOT.distances(a, b) < 1 / _LEAST_PEAK
