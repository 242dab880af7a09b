"""Find rulings: the peaks of a spectrum that stand far above its smooth background."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from laidline.domain.surface import Ruling
from laidline.surface.spectrum import PEAK_RADIUS_BINS, Spectrum

LEAST_PROMINENCE = 80.0
"""How many times their background a ruling's peaks must be together, in a lone tile.

Most plain surfaces stay under 30. Streaks, and the loose ridges of a rough paper, reach about 70.
"""
LEAST_PROMINENCE_OF_A_SHEET = 6.0
"""What that falls to as chance evens out over many tiles. Faint laid paper has twice as much."""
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


def _prominence_if_peak(spectrum: Spectrum, wave: complex, least_power: float) -> float:
    """Return the prominence of a peak whose top is at a wave. The flank of a broad one gives 0."""
    if abs(wave) > spectrum.highest or spectrum.power(wave) < least_power:
        return 0.0
    prominence = spectrum.prominence(wave)
    if prominence < _LEAST_PEAK_PROMINENCE:
        return 0.0
    is_top = abs(spectrum.summit(wave, reach_bins=1) - wave) < 0.4 * spectrum.bin
    return prominence if is_top else 0.0


def _harmonic_number(spectrum: Spectrum, peak: complex) -> int:
    """Return which harmonic a peak is: n, if other multiples of its nth part are peaks too."""
    least_power = _LEAST_SHARE_OF_STRONGEST**2 * spectrum.power(peak)
    highest_number = min(_HARMONICS, int(abs(peak) / spectrum.lowest))
    if highest_number < 2:
        return 1
    rest = spectrum.without([peak])

    def support(number: int) -> float:
        others = [peak * m / number for m in range(1, 3 * number // 2 + 1) if m != number]
        evidence = sum(_prominence_if_peak(rest, wave, least_power) for wave in others)
        return evidence - _COST_OF_A_HARMONIC * (number - 1)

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
    powers = np.array([spectrum.power(wave) for wave in waves])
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


def _ruling(spectrum: Spectrum, wave: complex, strength: float, tile: int) -> Ruling:
    """Return the ruling of a wave, with its dark lines where they lie in one tile."""
    degrees = (math.degrees(np.angle(wave)) - 90) % 180
    spacing_px = 1 / abs(wave)
    wave = complex(np.exp(1j * math.radians(degrees + 90))) / spacing_px
    turns = np.linspace(-0.5, 0.5, 64, endpoint=False)
    profile = np.zeros(len(turns))
    for number in range(1, min(_HARMONICS, int(spacing_px / 2)) + 1):
        amplitude = spectrum.amplitudes(number * wave, tile)[0]
        profile += (amplitude * np.exp(2j * np.pi * number * turns)).real
    return Ruling(
        spacing_px=spacing_px,
        degrees=degrees,
        strength=strength,
        offset_px=float(turns[profile.argmin()]) * spacing_px,
    )


def tile_by_tile(spectrum: Spectrum, ruling: Ruling) -> dict[int, Ruling]:
    """Return a ruling as it lies in each tile that shows it clearly."""
    wave = complex(np.exp(1j * math.radians(ruling.degrees + 90))) / ruling.spacing_px
    least_power = _LEAST_PEAK_PROMINENCE * spectrum.background(wave)
    return {
        tile: _ruling(spectrum, complex(own), ruling.strength, tile)
        for tile, own in enumerate(spectrum.summits(wave))
        if abs(spectrum.amplitudes(own, tile)[0]) ** 2 >= least_power
    }


def find_rulings(spectrum: Spectrum, separate_tiles: float) -> list[Ruling]:
    """Return the rulings at any angle, the strongest first, each by its fundamental.

    Their offsets are those in the first tile. `separate_tiles` is how many tiles would cover the
    same paper without overlapping.
    """
    least = max(LEAST_PROMINENCE / separate_tiles, LEAST_PROMINENCE_OF_A_SHEET)
    least_peak = min(_LEAST_PEAK_PROMINENCE, least)
    rest = spectrum
    families: list[_Family] = []
    for peak in spectrum.peaks(least_peak):
        if len(families) == MOST_RULINGS or _is_explained(peak, families, spectrum.bin):
            continue
        if rest.prominence(peak) >= least_peak:
            family = _family(rest, peak)
            if family.prominence >= least:
                families.append(family)
                rest = family.rest  # or the side lobes of its peaks would count as rulings
    families.sort(key=lambda family: -family.strength)
    return [
        _ruling(spectrum, family.wave, family.strength, tile=0)
        for family in families
        if family.strength >= _LEAST_SHARE_OF_STRONGEST * families[0].strength
    ]
