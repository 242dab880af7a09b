"""An image's spectrum, with the smooth background that its peaks are judged against.

A wave is a complex number: cycles a pixel across as its real part, and upwards as its imaginary
part. A bin is one cycle over the image's short side.
"""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

LEAST_CYCLES = 2.6
"""A broader wave cannot be told from uneven light."""
PEAK_RADIUS_BINS = 2.0

_SURROUNDINGS_BINS = 7.0
_CANDIDATES = 24
_TAPER_POWER = 0.6
_LIGHT_DEGREE = 4


def light_of(image: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the smooth part of a (rows, columns) image, which is put down to the lamp.

    It is a polynomial, because a blur would take the broadest rulings with it.
    """

    def smooth_shapes(length: int) -> NDArray[np.float32]:
        powers = np.vander(np.linspace(-1, 1, length), _LIGHT_DEGREE + 1)
        return np.linalg.qr(powers)[0].astype(np.float32)

    down = smooth_shapes(image.shape[0])
    across = smooth_shapes(image.shape[1])
    return down @ (down.T @ image @ across) @ across.T


def _phases(frequencies: NDArray[np.float64], length: int) -> NDArray[np.complex64]:
    """Return a complex wave for each frequency, as (frequencies, length), with 1 in the middle."""
    places = np.arange(length) - (length - 1) / 2
    return np.exp(2j * np.pi * np.outer(frequencies, places)).astype(np.complex64)


def _taper(length: int) -> NDArray[np.float32]:
    """Return weights that add up to 1. They fade only near the edges, so that all lines count."""
    weights = np.sin(np.pi * (np.arange(length) + 0.5) / length) ** _TAPER_POWER
    return np.asarray(weights / weights.sum(), np.float32)


class Spectrum:
    """The power of a contrast image at any wave, and the background that is expected there."""

    def __init__(self, contrast: NDArray[np.float32], highest: float) -> None:
        self._contrast = contrast
        self.bin = 1 / min(contrast.shape)
        self.lowest = LEAST_CYCLES * self.bin
        self.highest = highest
        rows, columns = contrast.shape
        tapered = contrast * np.outer(_taper(rows), _taper(columns))
        # Twice as finely as the image gives, so that no peak falls between two points.
        power = np.abs(fft.fft2(tapered, (2 * rows, 2 * columns))) ** 2
        across = fft.fftshift(fft.fftfreq(2 * columns))
        upwards = -fft.fftshift(fft.fftfreq(2 * rows))
        reach = highest + _SURROUNDINGS_BINS * self.bin
        kept = np.ix_(np.abs(upwards) <= reach, np.abs(across) <= reach)
        self._waves = (across + 1j * upwards[:, None])[kept]
        self._power = fft.fftshift(power)[kept]
        self._whitened = self._power / self._ring_level(np.abs(self._waves))

    @cached_property
    def _rings(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The log radius and the log mean power of rings, which medians keep free of peaks."""
        radii = np.abs(self._waves)
        edges = np.geomspace(1.5 * self.bin, self.highest + 3 * self.bin, 10)
        levels = [
            np.median(self._power[(radii >= inner) & (radii < outer)]) / math.log(2) + 1e-20
            for inner, outer in zip(edges, edges[2:], strict=False)
        ]
        return np.log(edges[1:-1]), np.log(levels)

    def _ring_level(self, radii: NDArray[np.float64] | float) -> NDArray[np.float64]:
        return np.asarray(np.exp(np.interp(np.log(np.maximum(radii, 1e-9)), *self._rings)))

    def _neighbours(self, wave: complex) -> tuple[NDArray[np.complex128], NDArray[np.float64]]:
        """Return the places around a peak, in bins along and across its wave, and their levels."""
        offsets = (self._waves - wave) / self.bin
        distances = np.abs(offsets)
        is_near = (distances > PEAK_RADIUS_BINS) & (distances < _SURROUNDINGS_BINS)
        is_near &= np.abs(self._waves) > 1.5 * self.bin
        is_near &= np.abs(self._waves + wave) > PEAK_RADIUS_BINS * self.bin
        return offsets[is_near] * abs(wave) / wave, self._whitened[is_near]

    def background(self, wave: complex, *, streaks: bool = False) -> float:
        """Return the power that the surface alone would have at a wave.

        Grain and brush marks give one direction far more than the others. With `streaks`, the
        level along the wave's own direction counts too, so its harmonics must be taken out first.
        """
        offsets, levels = self._neighbours(wave)
        parts = [levels]
        if streaks:
            in_line = np.abs(offsets.imag) < 0.75
            parts += [levels[in_line & (offsets.real < 0)], levels[in_line & (offsets.real > 0)]]
        level = max(np.median(part) for part in parts if len(part)) / math.log(2)
        return float(level * self._ring_level(abs(wave)))

    def amplitudes(
        self, across: NDArray[np.float64], upwards: NDArray[np.float64]
    ) -> NDArray[np.complex64]:
        """Return half the amplitude at each (upwards, across), with the phase at the middle."""
        rows, columns = self._contrast.shape
        down_basis = _phases(upwards, rows) * _taper(rows)
        across_basis = _phases(-across, columns) * _taper(columns)
        return np.asarray(down_basis @ self._contrast @ across_basis.T)

    def amplitude(self, wave: complex) -> complex:
        """Return half the amplitude of one wave, with its phase at the image's middle."""
        return complex(self.amplitudes(np.array([wave.real]), np.array([wave.imag]))[0, 0])

    def prominence(self, wave: complex) -> float:
        """Return how many times its background the power at a wave is."""
        return abs(self.amplitude(wave)) ** 2 / self.background(wave)

    def summit(self, wave: complex, reach_bins: float = 0.5) -> complex:
        """Return the exact top of the peak near a wave."""
        for reach in (reach_bins, reach_bins / 5, reach_bins / 25):
            steps = np.linspace(-reach, reach, 11) * self.bin
            heights = np.abs(self.amplitudes(wave.real + steps, wave.imag + steps))
            up, across = np.unravel_index(heights.argmax(), heights.shape)
            wave += complex(steps[across], steps[up])
        return wave

    def without(self, waves: list[complex]) -> "Spectrum":
        """Return the spectrum of the image less some waves, whose flanks hide the background."""
        rows, columns = self._contrast.shape
        rest = self._contrast.copy()
        for wave in waves:
            along_rows = self.amplitude(wave) * _phases(np.array([-wave.imag]), rows)
            rest -= 2 * (along_rows.T @ _phases(np.array([wave.real]), columns)).real
        # Part of a broad wave had passed for light, and is left over now that the wave is gone.
        return Spectrum(rest - light_of(rest), self.highest)

    def peaks(self, least_times_ring: float) -> list[complex]:
        """Return the peaks above their ring, one of each mirrored pair, the most powerful first."""
        radii = np.abs(self._waves)
        is_peak = self._power == ndimage.maximum_filter(self._power, 5)
        is_peak &= (radii >= self.lowest) & (radii <= self.highest)
        is_peak &= (np.angle(self._waves) >= 0) & (self._whitened > least_times_ring)
        order = np.argsort(-self._power[is_peak])[:_CANDIDATES]
        return [complex(wave) for wave in self._waves[is_peak][order]]
