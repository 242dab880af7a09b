"""What is left of a capture without all that another sheet could share with it.

That takes away the light, ink, a ruler's marks, and any woven or embossed pattern that repeats.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from laidline.domain.arrays import Grey, Mask

BAND = (0.03, 0.32)
"""In cycles a pixel. Below it lies the light, and above it the noise and the blur of turning."""

_LOCAL_PX = 13
_FADE_PX = 6
_BARE_SHARE = 0.003
"""A ground or a clipped patch has less than this share of the energy of the grainy parts."""
_MARK_TIMES = 12.0
"""Ink and lettering have more than this many times the energy of the usual part."""
_PATTERN_TIMES = 10.0
"""A wave with this many times the power of its neighbours is a pattern. Chance gives 1 in 300."""


def _even_grain(grey: Grey) -> tuple[Grey, Mask]:
    """Return the local contrast at one strength everywhere, and where it is the paper's own."""
    grain = grey - ndimage.uniform_filter(grey, _LOCAL_PX)
    energy = np.maximum(ndimage.uniform_filter(grain**2, _LOCAL_PX), 1e-12)
    some = energy[::4, ::4]
    least = max(_BARE_SHARE * float(np.quantile(some, 0.7)), 1e-10)
    usual = np.median(some[some > least]) if some.max() > least else least
    is_paper = (energy > least) & (energy < _MARK_TIMES * usual)
    return grain / np.sqrt(energy + usual / 4) * is_paper, is_paper


def _fade(length: int) -> Grey:
    from_edge = np.minimum(np.arange(length), np.arange(length)[::-1]) + 0.5
    return np.minimum(from_edge / _FADE_PX, 1).astype(np.float32)


def fast_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    """Return the smallest shape that holds this one and is quick to transform."""
    return fft.next_fast_len(shape[0], real=True), fft.next_fast_len(shape[1], real=True)


def waves(shape: tuple[int, int]) -> NDArray[np.complex64]:
    """Return the cycles a pixel, across + down·i, at each point of a real transform."""
    return np.asarray(fft.rfftfreq(shape[1]) + 1j * fft.fftfreq(shape[0])[:, None], np.complex64)


def fibres_of(grey: Grey) -> Grey:
    """Return a capture's chance detail, equally strong at every size, and 0 where it has none."""
    grain, is_paper = _even_grain(grey)
    rows, columns = grey.shape
    shape = fast_shape(grey.shape)
    spectrum = fft.rfft2(grain * np.outer(_fade(rows), _fade(columns)), shape)
    power = spectrum.real**2 + spectrum.imag**2 + 1e-9
    edges = ("wrap", "mirror")
    usual = np.exp(ndimage.uniform_filter(np.log(power), 15, mode=edges))
    is_pattern = ndimage.maximum_filter(power > _PATTERN_TIMES * usual, 3, mode=edges)
    cycles = np.abs(waves(shape))
    is_kept = (cycles > BAND[0]) & (cycles < BAND[1]) & ~is_pattern
    level = np.maximum(ndimage.uniform_filter(power * ~is_pattern, 5, mode=edges), usual)
    fibres = fft.irfft2(spectrum * is_kept / np.sqrt(level), shape)[:rows, :columns] * is_paper
    return np.asarray(fibres / (fibres.std() + 1e-12), np.float32)


def lit_crosswise(fibres: Grey) -> Grey:
    """Return the detail as a lamp at the next edge of the frame would show it.

    Raking light shows a slope, so the waves along one diagonal change their sign.
    """
    shape = fast_shape(fibres.shape)
    signs = np.sign((waves(shape) ** 2).imag)
    relit = fft.irfft2(fft.rfft2(fibres, shape) * signs, shape)
    return np.asarray(relit[: fibres.shape[0], : fibres.shape[1]] * (fibres != 0))
