"""Judge whether two captures, laid over each other, show the very same fibres.

Each limit shuts out one way in which two different places can line up.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage

from laidline.domain.arrays import Grey
from laidline.surface.fibres import fast_shape, waves
from laidline.surface.overlap_search import Pose, laid_over

LEAST_STRENGTH = 12.0
"""In standard deviations. Chance reaches about 8, once the best of all poses has been fitted."""
_CLEAR_CORRELATION = 0.45
_LEAST_STRENGTH_IF_UNCLEAR = 22.0
"""Two casts of one mould reach 20 over a small frame, but they correlate less than that."""
_LEAST_IN_EACH_BAND = 5.0
"""A camera's own noise repeats in the fine detail alone, and a soft embossing in the coarse."""
_LEAST_CORRELATION = 0.15
"""Over a large frame, even the last traces of a shared pattern would be beyond chance."""
_MOST_RIVAL = 0.25
"""A pattern fits at other shifts too, by more than this share."""
_LEAST_EVENNESS = 0.4
"""A label, a ruler or a picture agrees in some parts only. A third of the parts may be damaged."""
_MOST_STRETCH = 0.005
_MORE_IF_PERFECT = 0.02
"""Damp stretches a sheet by about 1% more one way than the other, but a repeat in an embossed
grain seldom fits that squarely. The better they correlate, the more is allowed."""

_FINE_FROM = 0.16
"""In cycles a pixel."""
_PEAK_PX = 6
_PARTS_A_SIDE = 4
_LEAST_SHARED_PX = 2000


@dataclass(frozen=True, kw_only=True)
class Agreement:
    """How well two pictures of fibres agree at one pose."""

    strength: float
    """How far the agreement stands above that at the shifts around it, in standard deviations."""
    weaker_band: float = 0
    """The same for the coarse or the fine detail alone, whichever is less."""
    correlation: float = 0
    rival: float = 1
    """The best agreement at any other shift, as a share of this one."""
    evenness: float = 0
    """The agreement that two thirds of the parts reach, as a share of the mean."""
    stretch: float = 0
    """How much more the pose magnifies one way than the other, as a share."""

    @property
    def is_proof(self) -> bool:
        """Whether only the very same place can agree so."""
        is_clear = self.correlation >= _CLEAR_CORRELATION
        return (
            self.strength >= (LEAST_STRENGTH if is_clear else _LEAST_STRENGTH_IF_UNCLEAR)
            and self.weaker_band >= _LEAST_IN_EACH_BAND
            and self.correlation >= _LEAST_CORRELATION
            and self.rival <= _MOST_RIVAL
            and self.evenness >= _LEAST_EVENNESS
            and self.stretch <= _MOST_STRETCH + _MORE_IF_PERFECT * self.correlation
        )


def _evenness(products: Grey) -> float:
    """Cut the shared paper into parts of one size, and compare the poorer ones with the mean."""
    down, across = np.nonzero(products)
    shared = products[down, across]
    means = [
        shared[part].mean()
        for strip in np.array_split(np.arange(len(shared)), _PARTS_A_SIDE)
        for part in np.array_split(strip[np.argsort(across[strip], kind="stable")], _PARTS_A_SIDE)
    ]
    return float(np.quantile(np.array(means) / shared.mean(), 1 / 3))


def agreement(first: Grey, second: Grey, pose: Pose) -> Agreement:
    """Return how well two pictures of fibres agree, whether as positives or as negatives."""
    second = laid_over(second, pose, first.shape, sharp=True)
    shared = (first != 0) & (second != 0)
    if shared.sum() < _LEAST_SHARED_PX:
        return Agreement(strength=0)
    first, second = first * shared, second * shared
    shape = fast_shape(first.shape)
    crossed = fft.rfft2(first, shape) * fft.rfft2(second, shape).conj()
    crossed *= np.sign(np.vdot(first, second)) or 1
    is_fine = np.abs(waves(shape)) >= _FINE_FROM
    coarse, fine = (fft.irfft2(crossed * band, shape) for band in (~is_fine, is_fine))
    both = coarse + fine
    down, across = (fft.fftfreq(length, 1 / length) for length in shape)
    shifts_px = np.hypot(down[:, None], across)
    is_around = (shifts_px > _PEAK_PX) & (shifts_px < 4 * _PEAK_PX)

    def height(by_shift: Grey) -> float:
        return float(by_shift[0, 0] / by_shift[is_around].std())

    longest, shortest = np.linalg.svd(pose[:2, :2], compute_uv=False)
    return Agreement(
        strength=height(both),
        weaker_band=min(height(coarse), height(fine)),
        correlation=float(both[0, 0] / np.linalg.norm(first) / np.linalg.norm(second)),
        rival=float(np.abs(both[shifts_px > _PEAK_PX]).max() / both[0, 0]),
        evenness=_evenness(first * second),
        stretch=float(longest / shortest - 1),
    )


def agreement_map(first: Grey, second: Grey, pose: Pose) -> Grey:
    """Return the agreement around each place of the first, from 0 to 1, where 1 is the usual.

    It is NaN where neither shows any fibres.
    """
    correlation = agreement(first, second, pose).correlation
    second = laid_over(second, pose, first.shape, sharp=True)
    # The fainter the agreement, the more paper it takes to tell its absence from chance.
    sigma_px = 4 / max(correlation, _LEAST_CORRELATION)

    def around(picture: Grey) -> Grey:
        return np.asarray(ndimage.gaussian_filter(picture, sigma_px, truncate=2.5))

    shown = (first != 0) | (second != 0)
    shared = around(first * second) * np.sign(np.vdot(first, second))
    local = shared / (np.sqrt(around(first**2) * around(second**2)) + 1e-6)
    usual = np.median(local[(first != 0) & (second != 0)])
    return np.where(shown, np.clip(local / usual, 0, 1), np.nan).astype(np.float32)
