"""The mean spectrum of some tiles, with the smooth background that its peaks are judged against.

A wave is a complex number: cycles a pixel across as its real part, and upwards as its imaginary
part. A bin is one cycle over a tile's short side.
"""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage, special

from laidline.domain.arrays import Floats, Grey
from laidline.surface.grey import light_of

PEAK_RADIUS_BINS = 2.0

_SURROUNDINGS_BINS = 7.0
_CANDIDATES = 24
_TAPER_POWER = 0.6


def _phases(frequencies: Floats, length: int) -> NDArray[np.complex64]:
    """Return a complex wave for each frequency, as (frequencies, length), with 1 in the middle."""
    places = np.arange(length) - (length - 1) / 2
    return np.exp(2j * np.pi * np.outer(frequencies, places)).astype(np.complex64)


def _taper(length: int) -> NDArray[np.float32]:
    """Return weights that add up to 1. They fade only near the edges, so that all lines count."""
    weights = np.sin(np.pi * (np.arange(length) + 0.5) / length) ** _TAPER_POWER
    return np.asarray(weights / weights.sum(), np.float32)


class Spectrum:
    """The power of (tiles, rows, columns) of contrast at any wave, and its background there.

    Powers are averaged over the tiles, and never amplitudes, since real lines wander.
    """

    def __init__(self, tiles: Grey, lowest: float, highest: float) -> None:
        self._tiles = tiles
        count, rows, columns = tiles.shape
        self.bin = 1 / min(rows, columns)
        self.lowest = lowest
        self.highest = highest
        self._median_share = special.gammaincinv(count, 0.5) / count  # of the mean, for noise
        # A lone tile's peaks are sharp, and would fall between two points of a plain transform.
        self._fineness = 2 if count == 1 else 1
        shape = (self._fineness * rows, self._fineness * columns)
        halves = fft.rfft2(tiles * np.outer(_taper(rows), _taper(columns)), shape)
        half = (halves.real**2 + halves.imag**2).mean(axis=0)
        reach = min(highest + _SURROUNDINGS_BINS * self.bin, 0.5)
        down, across = (np.arange(-int(reach * n), int(reach * n) + 1) for n in shape)
        self._waves = across / shape[1] - 1j * down[:, None] / shape[0]
        self._power = half[np.where(across < 0, -1, 1) * down[:, None], np.abs(across)]
        self._whitened = self._power / self._ring_level(np.abs(self._waves))

    @cached_property
    def _rings(self) -> tuple[Floats, Floats]:
        """The log radius and the log mean power of rings, which medians keep free of peaks."""
        radii = np.abs(self._waves)
        edges = np.geomspace(1.5 * self.bin, self.highest + 3 * self.bin, 10)
        levels = [
            np.median(self._power[(radii >= inner) & (radii < outer)]) + 1e-20
            for inner, outer in zip(edges, edges[2:], strict=False)
        ]
        return np.log(edges[1:-1]), np.log(levels) - math.log(self._median_share)

    def _ring_level(self, radii: Floats | float) -> Floats:
        return np.asarray(np.exp(np.interp(np.log(np.maximum(radii, 1e-9)), *self._rings)))

    def _neighbours(self, wave: complex) -> tuple[NDArray[np.complex128], Floats]:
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
        level = max(np.median(part) for part in parts if len(part)) / self._median_share
        return float(level * self._ring_level(abs(wave)))

    def _amplitudes(
        self, across: Floats, upwards: Floats, tile: int | None = None
    ) -> NDArray[np.complex64]:
        """Return (tiles, upwards, across) half amplitudes, with the phase at each tile's middle."""
        tiles = self._tiles if tile is None else self._tiles[tile : tile + 1]
        _, rows, columns = tiles.shape
        down_basis = _phases(upwards, rows) * _taper(rows)
        across_basis = np.ascontiguousarray((_phases(-across, columns) * _taper(columns)).T)
        # As pairs of real numbers, or all the tiles would be copied to complex ones.
        along_rows = (tiles @ across_basis.view(np.float32)).view(np.complex64)
        return np.asarray(down_basis @ along_rows)

    def amplitudes(self, wave: complex, tile: int | None = None) -> NDArray[np.complex64]:
        """Return half the amplitude of one wave in each tile or in one, with its middle's phase."""
        return self._amplitudes(np.array([wave.real]), np.array([wave.imag]), tile)[:, 0, 0]

    def power(self, wave: complex) -> float:
        """Return the power of one wave in the middling tile, so that a ruler's marks have none."""
        return float(np.median(np.abs(self.amplitudes(wave)) ** 2))

    def prominence(self, wave: complex) -> float:
        """Return how many times its background the power at a wave is."""
        return self.power(wave) / self.background(wave)

    def summit(self, wave: complex, reach_bins: float = 0.5) -> complex:
        """Return the exact top of the peak near a wave."""
        for reach in (reach_bins, reach_bins / 5, reach_bins / 25):
            steps = np.linspace(-reach, reach, 11) * self.bin
            heights = np.abs(self._amplitudes(wave.real + steps, wave.imag + steps)).sum(axis=0)
            up, across = np.unravel_index(heights.argmax(), heights.shape)
            wave += complex(steps[across], steps[up])
        return wave

    def summits(self, wave: complex) -> NDArray[np.complex128]:
        """Return the top of the peak near a wave in each tile."""
        steps = np.linspace(-1.5, 1.5, 31) * self.bin
        heights = np.abs(self._amplitudes(wave.real + steps, wave.imag + steps))
        up, across = np.divmod(heights.reshape(len(heights), -1).argmax(axis=1), len(steps))
        return np.asarray(wave + steps[across] + 1j * steps[up])

    def without(self, waves: list[complex]) -> "Spectrum":
        """Return the spectrum of the tiles less some waves, whose flanks hide the background."""
        _, rows, columns = self._tiles.shape
        amplitudes = np.stack([self.amplitudes(wave) for wave in waves], axis=1)
        down = amplitudes[:, None] * _phases(-np.imag(waves), rows).T
        across = _phases(np.real(waves), columns)
        rest = self._tiles - 2 * (down @ across).real
        # Part of a broad wave had passed for light, and is left over now that the wave is gone.
        return Spectrum(rest - light_of(rest), self.lowest, self.highest)

    def peaks(self, least_times_ring: float) -> list[complex]:
        """Return the peaks above their ring, one of each mirrored pair, the most powerful first."""
        radii = np.abs(self._waves)
        is_peak = self._power == ndimage.maximum_filter(self._power, 2 * self._fineness + 1)
        is_peak &= (radii >= self.lowest) & (radii <= self.highest)
        is_peak &= (np.angle(self._waves) >= 0) & (self._whitened > least_times_ring)
        order = np.argsort(-self._power[is_peak])[:_CANDIDATES]
        return [complex(wave) for wave in self._waves[is_peak][order]]
