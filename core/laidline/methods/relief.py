"""Relief, the default: filter-bank statistics, whitened so that tiles of one image lie together.

This is the idea of Lackey, Grootveld and Klein, solved in closed form. It reads all the clear paper
in a frame. It ignores exposure, shading and marks, and nearly ignores the tone curve and
sharpening. It depends on the magnification and on the direction of the light.
"""

from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.domain.arrays import Grey
from laidline.methods import metrics, symmetries
from laidline.methods.band_statistics import tile_statistics
from laidline.methods.base import Distances, Method, Vectors, Weights, Windows
from laidline.methods.broad_tone import TILE, resized
from laidline.methods.clear_area import ClearArea
from laidline.methods.disturbances import DISTURBANCES
from laidline.methods.levelled_relief import LevelledRelief
from laidline.methods.marks import without_marks
from laidline.methods.pattern import pattern_of
from laidline.methods.unlevelled_relief import UnlevelledRelief
from laidline.methods.versions import MAGNIFICATIONS
from laidline.methods.whitening import whitening

CONTRAST_WEIGHT = 0.16
"""The most by which unlike contrast lengthens a distance, as a share of it."""
CONTRAST_RANGE = 0.9
"""The difference in log contrast at which it does so in full: a factor of 2.5."""
_DOUBT_OF_CURVE = 0.05
_DOUBT_OF_SHARPENING = 0.15
_DOUBT_OF_STRETCHING = 0.18
"""What still counts of that difference where it takes one of these to explain the rest."""
_STRETCHED_SPAN = 0.9
"""A window that spans this much from black to white may have had auto-contrast."""
_DISTURBED_IMAGES = 150

_PATTERN = slice(0, -5)
_LOG_CONTRAST = -5
_FACTS = slice(-4, None)
_FACT_UNIT = 1e-4
"""The last four numbers are about the photograph. Kept this small, they teach nothing to a model
of the vectors. They are the tone curve, the coarse contrast, the span and the standard error."""


def _mean_statistics(image: Grey) -> NDArray[np.float32]:
    grey, marks = without_marks(image)
    statistics, shares = tile_statistics(pattern_of(grey, marks).values, marks)
    return shares @ statistics


def _shifts(grey: Grey, rng: np.random.Generator) -> NDArray[np.float32]:
    """Return how far each disturbance moves an image's statistics, times its weight."""
    grey = np.clip(grey, 0, 1)
    own = _mean_statistics(grey)
    return np.stack(
        [each.weight * (_mean_statistics(each.apply(grey, rng)) - own) for each in DISTURBANCES]
    )


def _magnified(grey: Grey, times: float) -> Grey:
    """Return the middle of a magnified window, in whole tiles and no larger than it was."""
    side = max(round(len(grey) * times), TILE)
    kept = min(side // TILE * TILE, len(grey))
    middle = slice((side - kept) // 2, (side + kept) // 2)
    return resized(grey, (side, side), Image.Resampling.BICUBIC)[middle, middle].clip(0, 1)


def _contrast_factors(a: Vectors, b: Vectors) -> NDArray[np.float32]:
    """Return the (len(a), len(b)) factors by which unlike contrast lengthens the distances.

    A difference hardly counts where the way of saving explains it. A power curve multiplies both
    the contrast and the log of the tone. Sharpening leaves the coarse contrast as it was.
    Auto-contrast raises the contrast by any amount, but only of a window from black to white.
    """
    curves_a, coarse_a, spans_a, _ = a[:, _FACTS].T[..., None] / np.float32(_FACT_UNIT)
    curves_b, coarse_b, spans_b, _ = b[:, _FACTS].T.copy() / np.float32(_FACT_UNIT)
    gap = a[:, _LOG_CONTRAST, None] - b[:, _LOG_CONTRAST].copy()
    unexplained = np.minimum(np.abs(gap), np.abs(gap - (curves_a - curves_b)) + _DOUBT_OF_CURVE)
    np.minimum(unexplained, np.abs(coarse_a - coarse_b) + _DOUBT_OF_SHARPENING, out=unexplained)
    is_stretched = (gap > 0) & (spans_a > _STRETCHED_SPAN) | (gap < 0) & (spans_b > _STRETCHED_SPAN)
    np.minimum(unexplained, _DOUBT_OF_STRETCHING, out=unexplained, where=is_stretched)
    return np.asarray(1 + CONTRAST_WEIGHT / CONTRAST_RANGE * unexplained.clip(max=CONTRAST_RANGE))


def _standard_error(by_tile: Vectors, shares: NDArray[np.float32]) -> float:
    """Return how far the mean of these tiles is likely to lie from that of the whole sheet."""
    variance = shares @ ((by_tile - shares @ by_tile) ** 2).sum(axis=1)
    one_over_count = float(shares @ shares)
    return float(np.sqrt(variance * one_over_count / max(1 - one_over_count, 0.1)))


def standard_errors(vectors: Vectors) -> Distances:
    """Return, for each of relief's vectors, how much of a distance is the chance of its fibres."""
    return np.asarray(vectors[:, -1], np.float64) / _FACT_UNIT


class Relief:
    """A vector holds 217 numbers for the pattern, one for the contrast, and four facts."""

    version = 3

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def fit(self, windows: Windows) -> Self:
        """Return relief with its whitening fitted on these windows, which need no labels."""
        rng = np.random.default_rng(0)
        by_tile = []
        shifts = []
        magnified = []
        for number in range(len(windows)):
            (window,) = windows[number : number + 1].levelled()
            pattern = pattern_of(window.grey, window.marks)
            statistics, shares = tile_statistics(pattern.values, window.marks)
            mostly_clear = shares[:, None] > shares.max() / 2
            by_tile.append(np.where(mostly_clear, statistics, shares @ statistics))
            if number < _DISTURBED_IMAGES:
                shifts.append(_shifts(window.grey, rng))
                greys = [window.grey, *(_magnified(window.grey, x) for x in MAGNIFICATIONS)]
                magnified.append(list(map(_mean_statistics, greys)))
        centre, matrix = whitening(
            np.array(by_tile, np.float64),
            np.stack(shifts, axis=1, dtype=np.float64),
            np.stack([symmetries.turning(steps) for steps in range(symmetries.STEPS_IN_A_TURN)]),
        )
        rescalings = symmetries.fitted_rescalings((np.array(magnified) - centre) @ matrix, matrix)
        fitted = {"centre": centre, "whitening": matrix, "rescalings": rescalings}
        arrays = {name: array.astype(np.float32) for name, array in fitted.items()}
        return type(self)(Weights("relief", arrays, {"whole_frame": True}))

    def _vector(self, area: ClearArea, tone: float, span: float) -> Vectors:
        arrays = self.weights.arrays
        pattern = pattern_of(area.grey, area.left_out)
        statistics, shares = tile_statistics(pattern.values, area.left_out)
        by_tile = (statistics - arrays["centre"]) @ arrays["whitening"]
        curve = np.log(-np.log(np.clip(tone, 0.01, 0.99)))
        facts = [curve, np.log(pattern.coarse_contrast), span, _standard_error(by_tile, shares)]
        return np.hstack(
            [shares @ by_tile, np.log(pattern.fine_contrast), _FACT_UNIT * np.array(facts)],
            dtype=np.float32,
        )

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 222) vectors, each the mean over the clear tiles of a window's area."""
        tones = [window.tone for window in windows.levelled()]
        spans = np.ptp(windows.pixels, axis=(1, 2)) / 65535
        return np.stack(list(map(self._vector, windows.clear_areas(), tones, spans)))

    def turned(self, vectors: Vectors, quarters: int) -> Vectors:
        """Return the vectors that the images would have, turned anticlockwise."""
        steps = quarters * symmetries.STEPS_IN_A_TURN // 4
        # The whitening is the same from every side, so it may come before the turn.
        patterns = vectors[:, _PATTERN] @ symmetries.turning(steps)
        return np.hstack([patterns, vectors[:, _LOG_CONTRAST:]], dtype=np.float32)

    def rescaled(self, vectors: Vectors, magnification: float) -> Vectors:
        """Return the vectors that images so magnified would have had without it."""
        rescaling = self.weights.arrays["rescalings"][MAGNIFICATIONS.index(magnification)]
        patterns = vectors[:, _PATTERN] @ rescaling[:-1] + rescaling[-1]
        # A regression draws a vector toward the average, where it would be close to every paper.
        lengths = [np.linalg.norm(each, axis=1) for each in (vectors[:, _PATTERN], patterns)]
        patterns *= (lengths[0] / (lengths[1] + 1e-9))[:, None]
        return np.hstack([patterns, vectors[:, _LOG_CONTRAST:]], dtype=np.float32)

    def contrasts(self, vectors: Vectors) -> Distances:
        """Return the strength of each vector's texture, as a share of its tone."""
        return np.exp(vectors[:, _LOG_CONTRAST], dtype=np.float64)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return the Euclidean distances of the patterns, lengthened where contrast differs."""

        def measure(rows: Vectors, columns: Vectors) -> NDArray[np.float32]:
            patterns = metrics.euclidean_by_product(rows[:, _PATTERN], columns[:, _PATTERN])
            return patterns * _contrast_factors(rows, columns)

        return metrics.in_blocks(measure, a, b, rows=256, columns=512)


def from_weights(weights: Weights) -> Method:
    """Return the relief that these weights were fitted for, or without any the present one."""
    if not weights.arrays or weights.settings.get("whole_frame"):
        return Relief(weights)
    if weights.settings.get("levelled"):
        return LevelledRelief(weights)
    return UnlevelledRelief(weights)
