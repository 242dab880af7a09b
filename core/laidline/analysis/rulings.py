"""Find rulings: the peaks of an image's spectrum that stand far above its smooth background."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.spectrum import LEAST_CYCLES, PEAK_RADIUS_BINS, Spectrum
from laidline.domain.surface import Ruling

LEAST_PROMINENCE = 80.0
"""How many times their background a ruling's peaks must be together.

Most plain surfaces stay under 30. Streaks, and the loose ridges of a rough paper, reach about 70.
"""
MOST_RULINGS = 3

_LEAST_PEAK_PROMINENCE = 12.0
"""One peak needs this much to be followed up, or to count as a harmonic."""
_LEAST_SHARE_OF_STRONGEST = 0.1
_HARMONICS = 6
_COST_OF_A_HARMONIC = 20.0
"""Each step to a broader ruling needs this much more prominence, as more places are tried."""


@dataclass(frozen=True)
class _Family:
    """A fundamental wave with its harmonics."""

    wave: complex
    strength: float
    """The root mean square of the contrast that they make together."""
    prominence: float
    rest: Spectrum
    """What is left without them."""


def _prominence_if_peak(spectrum: Spectrum, wave: complex, least_amplitude: float) -> float:
    """Return the prominence of a peak whose top is at a wave. The flank of a broad one gives 0."""
    if abs(wave) > spectrum.highest or abs(spectrum.amplitude(wave)) < least_amplitude:
        return 0.0
    prominence = spectrum.prominence(wave)
    if prominence < _LEAST_PEAK_PROMINENCE:
        return 0.0
    is_top = abs(spectrum.summit(wave, reach_bins=1) - wave) < 0.4 * spectrum.bin
    return prominence if is_top else 0.0


def _harmonic_number(spectrum: Spectrum, peak: complex) -> int:
    """Return which harmonic a peak is: n, if other multiples of its nth part are peaks too."""
    least_amplitude = _LEAST_SHARE_OF_STRONGEST * abs(spectrum.amplitude(peak))
    rest = spectrum.without([peak])

    def support(number: int) -> float:
        others = [peak * m / number for m in range(1, 3 * number // 2 + 1) if m != number]
        evidence = sum(_prominence_if_peak(rest, wave, least_amplitude) for wave in others)
        return evidence - _COST_OF_A_HARMONIC * (number - 1)

    highest_number = max(min(_HARMONICS, int(abs(peak) / spectrum.lowest)), 1)
    return max(range(1, highest_number + 1), key=support)


def _family(spectrum: Spectrum, peak: complex) -> _Family:
    """Return a peak's family. Each clear harmonic has a say in the spacing, by its precision."""
    peak = spectrum.summit(peak)
    own_number = _harmonic_number(spectrum, peak)
    rough = peak / own_number
    count = max(min(_HARMONICS, int(spectrum.highest / abs(rough))), own_number)
    numbers = np.arange(1, count + 1)
    waves = [spectrum.summit(complex(rough * number)) for number in numbers]
    rest = spectrum.without(waves)
    powers = np.array([abs(spectrum.amplitude(wave)) ** 2 for wave in waves])
    prominences = powers / [rest.background(wave, streaks=True) for wave in waves]
    is_clear = (prominences >= _LEAST_PEAK_PROMINENCE) | (numbers == own_number)
    estimates = np.array(waves) / numbers
    weights = prominences * numbers**2
    return _Family(
        wave=complex(np.average(estimates[is_clear], weights=weights[is_clear])),
        strength=math.sqrt(2 * powers[is_clear].sum()),
        prominence=float(prominences[is_clear].sum()),
        rest=rest,
    )


def _is_explained(peak: complex, families: list[_Family], bin_width: float) -> bool:
    """Return whether a peak is a multiple of a known wave, or a sum of multiples of two."""
    tolerance = max(PEAK_RADIUS_BINS * bin_width, 0.12 * abs(peak))
    for family in families:
        multiple = round((peak / family.wave).real) * family.wave
        if abs(peak - multiple) < tolerance:
            return True
    if len(families) < 2:
        return False
    first, second = families[0].wave, families[1].wave
    sums = [m * first + n * second for m, n in product(range(-3, 4), repeat=2)]
    return min(abs(peak - wave) for wave in sums) < bin_width


def _ruling(spectrum: Spectrum, family: _Family) -> Ruling:
    degrees = (math.degrees(np.angle(family.wave)) - 90) % 180
    spacing_px = 1 / abs(family.wave)
    wave = complex(np.exp(1j * math.radians(degrees + 90))) / spacing_px
    turns = np.linspace(-0.5, 0.5, 64, endpoint=False)
    profile = np.zeros(len(turns))
    for number in range(1, min(_HARMONICS, int(spacing_px / 2)) + 1):
        profile += (spectrum.amplitude(number * wave) * np.exp(2j * np.pi * number * turns)).real
    return Ruling(
        spacing_px=spacing_px,
        degrees=degrees,
        strength=family.strength,
        offset_px=float(turns[profile.argmin()]) * spacing_px,
    )


def find_rulings(contrast: NDArray[np.float32], least_spacing_px: float) -> list[Ruling]:
    """Return the rulings of an image, the strongest first, each by its fundamental.

    `contrast` is (rows, columns), with the light taken out and a mean of 0. A ruling needs three
    lines across the short side, at any angle.
    """
    highest = min(1 / least_spacing_px, 0.4)
    if highest < 2 * LEAST_CYCLES / min(contrast.shape) or not contrast.any():
        return []
    spectrum = Spectrum(contrast, highest)
    rest = spectrum
    families: list[_Family] = []
    for peak in spectrum.peaks(_LEAST_PEAK_PROMINENCE):
        if len(families) == MOST_RULINGS or _is_explained(peak, families, spectrum.bin):
            continue
        if rest.prominence(peak) >= _LEAST_PEAK_PROMINENCE:
            family = _family(rest, peak)
            if family.prominence >= LEAST_PROMINENCE:
                families.append(family)
                rest = family.rest  # or the side lobes of its peaks would count as rulings
    families.sort(key=lambda family: -family.strength)
    return [
        _ruling(spectrum, family)
        for family in families
        if family.strength >= _LEAST_SHARE_OF_STRONGEST * families[0].strength
    ]
