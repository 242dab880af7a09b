"""Separate a surface's pattern from what a camera and its software do to the picture.

A tone curve changes how lopsided the greys are, auto-contrast how far they spread, and sharpening
how strong the fine detail is beside the coarse. Each of these is brought to a standard here.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from laidline.domain.arrays import Grey, Mask
from laidline.methods.broad_tone import without_shading
from laidline.methods.loggabor import FINEST_CYCLES_PER_PX

_OCTAVES = 4
"""So many of the finest octaves are made equally strong. Sharpening reaches no further."""
_STRAIGHTENED = 1.2
"""Takes away about 60% of the lopsidedness. The rest tells pits from pebbles."""
_MOST_BEND = 0.8
"""At 1 the curve that straightens the greys would be flat on one side."""
_SOFT_LIMIT = 3.0
"""Beyond this many mean deviations, glints and specks count for less and less."""
_TINY = 1e-6


@dataclass(frozen=True, eq=False, kw_only=True)
class Pattern:
    """A surface's texture at a standard tone and sharpness, and the contrast that it had."""

    values: Grey
    """About 0 on average, about 1 in mean deviation, and 0 wherever something was left out."""
    fine_contrast: float
    coarse_contrast: float
    """Both are shares of the tone. Sharpening raises the first and hardly the second."""


@lru_cache(maxsize=16)
def _octaves_down(shape: tuple[int, ...]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return which octave each point of a real spectrum lies in, and its share in each one's gain.

    Both are (octaves, points), with the finest octave first.
    """
    radius = np.hypot(fft.fftfreq(shape[0])[:, None], fft.rfftfreq(shape[1])).ravel()
    down = np.log2(FINEST_CYCLES_PER_PX / np.maximum(radius, _TINY))
    octaves = np.arange(_OCTAVES)[:, None]
    inside = np.abs(down - octaves) < 0.5
    shares = np.maximum(1 - np.abs(down.clip(0, _OCTAVES - 1) - octaves), 0)
    return inside.astype(np.float32), shares.astype(np.float32)


def _equally_sharp(texture: Grey) -> tuple[Grey, NDArray[np.float32]]:
    """Return the texture with equally strong octaves, and the strength that each one had."""
    inside, shares = _octaves_down(texture.shape)
    spectrum = fft.rfft2(texture, norm="forward")
    strengths = np.sqrt(2 * inside @ np.abs(spectrum).ravel() ** 2) + np.float32(_TINY)
    spectrum *= np.exp(-np.log(strengths) @ shares).reshape(spectrum.shape)
    return fft.irfft2(spectrum, texture.shape, norm="forward", overwrite_x=True), strengths


def _straightened(texture: Grey, clear: Mask) -> Grey:
    """Bend the greys until the darker ones lie nearly as far from the middle as the lighter."""
    dark, middle, light = np.quantile(texture[::2, ::2][clear[::2, ::2]], [0.1, 0.5, 0.9]).tolist()
    half_span = (light - dark) / 2 + _TINY
    lopsidedness = (dark + light - 2 * middle) / (2 * half_span)
    bend = min(max(_STRAIGHTENED * lopsidedness, -_MOST_BEND), _MOST_BEND)
    centred = texture - middle
    return np.asarray(centred - bend * np.sqrt(centred**2 + half_span**2), np.float32)


def pattern_of(grey: Grey, left_out: Mask) -> Pattern:
    """Return the pattern of a reduced image, from 0 to 1, in which `left_out` is painted over."""
    clear = ~left_out
    clear_share = float(clear.mean())
    sharp, strengths = _equally_sharp(without_shading(grey) * clear)
    values = _straightened(sharp, clear)
    values -= float((values * clear).mean()) / clear_share
    values *= clear
    values /= _SOFT_LIMIT * (float(np.abs(values).mean()) / clear_share + _TINY)
    return Pattern(
        values=np.asarray(_SOFT_LIMIT * np.arcsinh(values), np.float32),
        fine_contrast=float(np.linalg.norm(strengths[1:])) / clear_share**0.5,
        coarse_contrast=float(strengths[-1]) / clear_share**0.5,
    )
