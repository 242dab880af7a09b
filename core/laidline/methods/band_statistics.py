"""Relief's statistics: how strong each band of a filter bank is, and how the bands go together.

They follow Portilla and Simoncelli (2000) in kind. All but the strengths are ratios.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from laidline.domain.arrays import Grey, Mask
from laidline.methods.broad_tone import TILE, tile_means
from laidline.methods.loggabor import ANGLES, Responses, octaves

Maps: TypeAlias = NDArray[np.float32]
"""(bands, rows, columns): a number for every other pixel."""
ByTile: TypeAlias = NDArray[np.float32]
"""(bands, tiles)."""

OCTAVES = 5
_FADE_PX = 3
_TINY = 1e-6


class _Tiles:
    """Averages maps over the unmarked pixels of each tile."""

    def __init__(self, marks: Mask) -> None:
        self._across = marks.shape[1] // TILE
        self._has_marks = bool(marks.any())
        self._clear = np.where(marks[::2, ::2], np.float32(1e-4), np.float32(1))
        self.clear_shares = tile_means(self._clear, self._across)

    def mean(self, maps: Maps) -> ByTile:
        if self._has_marks:
            return tile_means(maps * self._clear, self._across) / self.clear_shares
        return tile_means(maps, self._across)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Octave:
    """One octave's responses at each angle, their sizes, and the sizes' moments by tile."""

    responses: Responses
    sizes: Maps
    mean: ByTile
    power: ByTile
    spread: ByTile


def _octave(responses: Responses, tiles: _Tiles) -> _Octave:
    sizes = np.abs(responses)
    mean = tiles.mean(sizes) + _TINY
    power = tiles.mean(sizes * sizes) + _TINY**2
    spread = np.sqrt(np.maximum(power - mean**2, 0)) + _TINY
    return _Octave(responses=responses, sizes=sizes, mean=mean, power=power, spread=spread)


def _correlation(first: _Octave, second: _Octave, tiles: _Tiles, angles_apart: int = 0) -> ByTile:
    """Say how far two bands are strong in the same places."""
    others = (np.arange(ANGLES) - angles_apart) % ANGLES
    covariance = tiles.mean(first.sizes * second.sizes[others]) - first.mean * second.mean[others]
    return np.asarray(covariance / (first.spread * second.spread[others]))


def _within_octave(octave: _Octave, tiles: _Tiles) -> list[ByTile]:
    every_angle = octave.responses.real.sum(axis=0, keepdims=True)
    size = np.abs(every_angle)
    power = tiles.mean(size * size) + _TINY**2
    return [
        np.log(octave.mean),
        # Bright lines or dark ones, and edges that face the light or away from it.
        tiles.mean(octave.responses.real * octave.sizes) / octave.power,
        tiles.mean(octave.responses.imag * octave.sizes) / octave.power,
        # A spot excites all the angles together, and a fibre only one.
        _correlation(octave, octave, tiles, angles_apart=1),
        _correlation(octave, octave, tiles, angles_apart=ANGLES // 2)[: ANGLES // 2],
        # Bright spots or dark ones, and how sparse they are.
        tiles.mean(every_angle * size) / power,
        np.log(tiles.mean(size) ** 2 / power + _TINY),
    ]


def _between_octaves(finer: _Octave, coarser: _Octave, tiles: _Tiles) -> list[ByTile]:
    # With its phase doubled, the coarser band keeps step with the finer one along sharp features.
    in_step = coarser.responses**2 * finer.responses.conj()
    coarser_sizes = coarser.sizes + _TINY
    scale = np.sqrt(finer.power * coarser.power)
    return [
        _correlation(finer, coarser, tiles),
        tiles.mean(in_step.real / coarser_sizes) / scale,
        tiles.mean(in_step.imag / coarser_sizes) / scale,
    ]


def _fade(side: int) -> NDArray[np.float32]:
    places = np.arange(side, dtype=np.float32) + 0.5
    from_edge = np.minimum(places, places[::-1])
    return np.asarray(np.sin(np.pi / 2 * np.minimum(from_edge / _FADE_PX, 1)) ** 2, np.float32)


def _faded_at_edges(pattern: Grey) -> Grey:
    """The FFT joins opposite edges, and the step between them would pass for fine detail."""
    down, across = map(_fade, pattern.shape)
    return np.asarray(pattern * across * down[:, None], np.float32)


def tile_statistics(pattern: Grey, marks: Mask) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return (tiles, 217) statistics, and each tile's share of the whole, less if it is marked."""
    tiles = _Tiles(marks)
    statistics = []
    finer = None
    for responses in octaves(_faded_at_edges(pattern), OCTAVES, all_halved=True):
        octave = _octave(responses, tiles)
        statistics += _within_octave(octave, tiles)
        if finer is not None:
            statistics += _between_octaves(finer, octave, tiles)
        finer = octave
    shares = tiles.clear_shares**2
    return np.concatenate(statistics).T, shares / shares.sum()
