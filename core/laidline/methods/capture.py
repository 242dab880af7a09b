"""Measures of the photograph, not of the paper. They are cached as a method's vectors are."""

from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
import scipy  # it loads fft on first use, so that reading stored measures does not
from numpy.typing import NDArray

from laidline.domain.arrays import Floats, Grey, Positions
from laidline.methods import marks, metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.broad_tone import smoothing_matrix
from laidline.methods.standard_tone import Levelled

_WHITE = 65400
_BLACK = 130
_RING_EDGES = (0.025, 0.05, 0.1, 0.2, 0.4, 0.75)
"""In cycles a pixel: four octaves, then the corners of the spectrum, where a lens leaves little."""
_POINTS_IN_RING = 2000
_JPEG_BLOCK_PX = 8
_TONE_CELLS = 12
_TONE_SIGMA_PX = 22


class Measures(NamedTuple):
    """One capture's measures, or with an array in each field, those of many."""

    clipped: Any
    """The share of the unmarked window that is pure white or black."""
    sharpness: Any
    """The steepest fall in log power from one octave to the next. Blur makes a cliff."""
    fineness: Any
    """The log power of the two finest octaves over that of the two next. Sharpening raises it."""
    graininess: Any
    """The log power beyond the finest octave over that within it. Noise raises it."""
    blockiness: Any
    """By what share the steps at every eighth pixel exceed the others. JPEG raises it from 0."""
    marked: Any
    """The share of the window that marks cover."""
    unevenness: Any
    """The spread of tone broader than laid lines, apart from the lamp's smooth fall-off."""
    contrast: Any
    """The texture's mean deviation, as a share of the tone around it."""
    tone: Any
    """The mean grey, from 0 to 1."""
    span: Any
    """From the darkest pixel to the brightest. Auto-contrast makes it 1."""
    shadows_upright: Any
    """From 1, where tone changes only down the image, to −1, where it changes only across."""
    shadows_slanted: Any
    """The same for the two diagonals: 1 where tone changes only from top left to bottom right."""

    @classmethod
    def of(cls, rows: Vectors) -> Self:
        """Name the numbers in one row, or the columns of many rows, of `CaptureMeasures`."""
        return cls._make(np.asarray(rows, np.float64).T)

    @property
    def shadows(self) -> Any:
        """The axis of the light as a complex number, whose angle is twice the axis's."""
        return self.shadows_upright + 1j * self.shadows_slanted


@cache
def _rings(side: int) -> list[Positions]:
    """Return where each ring lies in a flattened spectrum, at enough points for a median."""
    radius = np.hypot(scipy.fft.fftfreq(side)[:, None], scipy.fft.rfftfreq(side)).ravel()
    numbers = np.digitize(radius, _RING_EDGES, right=True)
    rings = [np.flatnonzero(numbers == number) for number in range(1, len(_RING_EDGES))]
    return [ring[:: len(ring) // _POINTS_IN_RING + 1] for ring in rings]


def _ring_levels(pattern: Grey) -> Floats:
    """Return the log of the median power in each ring of the spectrum, the coarsest first."""
    taper = np.hanning(len(pattern)).astype(np.float32)
    power = np.abs(scipy.fft.rfft2(pattern * taper * taper[:, None])).ravel() ** 2
    return np.log([float(np.median(power[ring])) + 1e-12 for ring in _rings(len(pattern))])


@cache
def _shapes_of_fall_off() -> Floats:
    """Return orthonormal columns that span the ways in which a lamp and a lens shade a window."""
    down, across = np.indices((_TONE_CELLS, _TONE_CELLS)).reshape(2, -1) - (_TONE_CELLS - 1) / 2
    shapes = [down**0, down, across, down**2, across**2, down * across]
    dark_corners = [(down**2 + across**2) ** 2, (down * across) ** 2]
    return np.asarray(np.linalg.qr(np.column_stack(shapes + dark_corners)).Q, np.float64)


def _unevenness(grey: Grey) -> float:
    centres = ((np.arange(_TONE_CELLS) + 0.5) * len(grey) / _TONE_CELLS).astype(int)
    smoothing = smoothing_matrix(len(grey), _TONE_SIGMA_PX)[centres]
    tones = np.log(np.maximum(smoothing @ grey @ smoothing.T, 0) + 0.01).ravel()
    shapes = _shapes_of_fall_off()
    return float(np.std(tones - shapes @ (shapes.T @ tones)))


def _shadows(pattern: Grey) -> complex:
    down = pattern[2:, 1:-1] - pattern[:-2, 1:-1]
    across = pattern[1:-1, 2:] - pattern[1:-1, :-2]
    down_power = float(np.mean(down * down))
    across_power = float(np.mean(across * across))
    both = float(np.mean(down * across))
    return complex(down_power - across_power, 2 * both) / (down_power + across_power + 1e-12)


def _blockiness(pixels: NDArray[np.uint16], reduction: int) -> float:
    """A weave may repeat every eight pixels one way. JPEG's blocks do so both ways."""
    excesses = []
    for lines in (pixels[:: reduction**2], pixels.T[:: reduction**2]):
        steps = np.abs(np.diff(lines.astype(np.float32), axis=1)).mean(axis=0)
        whole_blocks = len(steps) // _JPEG_BLOCK_PX * _JPEG_BLOCK_PX
        by_phase = np.median(steps[:whole_blocks].reshape(-1, _JPEG_BLOCK_PX), axis=0)
        excesses.append(float(by_phase.max() / (np.median(by_phase) + 1)) - 1)
    return min(excesses)


def _measures(pixels: NDArray[np.uint16], reduction: int, window: Levelled) -> Measures:
    side = len(window.grey)
    clear = pixels[::reduction, ::reduction][:side, :side][~window.marks]
    *octaves, beyond = _ring_levels(window.pattern)
    shadows = _shadows(window.pattern)
    return Measures(
        clipped=np.mean((clear >= _WHITE) | (clear <= _BLACK)),
        sharpness=np.diff(octaves).min(),
        fineness=np.mean(octaves[2:]) - np.mean(octaves[:2]),
        graininess=beyond - octaves[-1],
        blockiness=_blockiness(pixels, reduction),
        marked=window.marks.mean(),
        unevenness=_unevenness(window.grey),
        contrast=window.contrast,
        tone=window.tone,
        span=np.ptp(clear) / 65535,
        shadows_upright=shadows.real,
        shadows_slanted=shadows.imag,
    )


class CaptureMeasures:
    """Gives each window's `Measures` as a row."""

    version = 3
    weights = Weights("capture")

    def describe(self, windows: Windows) -> Vectors:
        """Return one row a window, which `Measures.of` names."""
        pairs = zip(windows.pixels, windows.levelled(), strict=True)
        rows = [_measures(pixels, windows.reduction, window) for pixels, window in pairs]
        return np.array(rows, np.float32)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return Euclidean distances, which mean little, since the units differ."""
        return metrics.euclidean(a, b)


def marked_tiles(window: Windows) -> list[tuple[float, float, float]]:
    """Return the left, top and side of each tile that holds a mark, as shares of the window."""
    marked = marks.marked_tiles(window.levelled()[0].marks)
    across = round(len(marked) ** 0.5)
    places = (divmod(number, across) for number in np.flatnonzero(marked).tolist())
    return [(column / across, row / across, 1 / across) for row, column in places]
