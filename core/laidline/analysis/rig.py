"""Measure a rig from its captures: how even its light is, and how much it magnifies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.domain.arrays import Grey
from laidline.methods import registry
from laidline.methods.base import Distances, Method, Vectors, Weights, Windows
from laidline.methods.broad_tone import blurred, reduce_window

_CELLS = 12
_STEPS = 9
_STEP = 2 ** (1 / _STEPS)
MAGNIFICATIONS = _STEP ** np.arange(-_STEPS, _STEPS + 1)
"""From 0.5 to 2, in steps of 8%."""
_BLURS_PX = (0.5, 0.7, 1.0, 1.4, 2.0, 2.8)
_CLEAR_GAIN = 0.2


def evenness(grey: NDArray[np.float32]) -> float:
    """Return the light in a frame's dimmest part as a share of that in its brightest.

    It is read from a smooth fit to the medians of 12×12 cells, which texture and specks leave be.
    """
    height, width = np.array(grey.shape) // _CELLS
    cells = grey[: height * _CELLS, : width * _CELLS].reshape(_CELLS, height, _CELLS, width)
    tones = np.log(np.maximum(np.median(cells, axis=(1, 3)), 0) + 0.01).ravel()
    down, across = np.indices((_CELLS, _CELLS)).reshape(2, -1)
    shapes = np.polynomial.polynomial.polyvander2d(down, across, [2, 2])
    fitted = shapes @ np.linalg.lstsq(shapes, tones)[0]
    return float(np.exp(fitted.min() - fitted.max()))


class Variants(NamedTuple):
    """Relief's vectors of one window, as other lenses would have shown it."""

    enlarged: Vectors
    """As it is, and then its centre at each of `MAGNIFICATIONS` above 1."""
    softened: Vectors
    """Out of focus, by more and more."""


def _relief() -> Method:
    """The default is fitted to overlook a change of scale or focus, so here it is not whitened."""
    centre = registry.built_in("relief").arrays["centre"]
    plain = {"centre": centre, "whitening": np.eye(len(centre), dtype=np.float32)}
    return registry.build(Weights("relief", plain, {"levelled": True}))


def _described(images: Sequence[Grey]) -> Vectors:
    pixels = np.clip(65535 * np.stack(images), 0, 65535).astype(np.uint16)
    return _relief().describe(Windows(pixels))


def variants(window: NDArray[np.uint16], reduction: int) -> Variants:
    """Measure an unreduced window at other magnifications, and out of focus."""
    grey = reduce_window(window, reduction)
    image = Image.fromarray(grey)
    side = len(grey)
    enlarged = []
    for times in MAGNIFICATIONS[_STEPS:]:
        margin = side * (1 - 1 / times) / 2
        box = (margin, margin, side - margin, side - margin)
        enlarged.append(np.asarray(image.resize((side, side), Image.Resampling.LANCZOS, box)))
    softened = [blurred(grey, sigma) for sigma in _BLURS_PX]
    return Variants(enlarged=_described(enlarged), softened=_described(softened))


def _remaining(capture: Variants, standard: Variants) -> tuple[Distances, float]:
    """Return the distance if the capture has each magnification, and if only the focus differs."""
    distances = _relief().distances
    if_smaller = distances(standard.enlarged[:1], capture.enlarged)[0]
    if_larger = distances(capture.enlarged[:1], standard.enlarged)[0]
    if_sharper = distances(standard.enlarged[:1], capture.softened).min()
    if_softer = distances(capture.enlarged[:1], standard.softened).min()
    by_magnification = np.concatenate([if_smaller[:0:-1], if_larger])
    return by_magnification, float(min(if_larger[0], if_sharper, if_softer))


def magnification(pairs: Sequence[tuple[Variants, Variants]]) -> float:
    """Return how much larger a texture looks in the first of each pair than in the second.

    Each pair shows one sheet. The result is 1 unless another magnification fits clearly better
    than another focus does. A texture without a grain of its own cannot tell them apart.
    """
    by_magnification, by_focus = zip(*(_remaining(*pair) for pair in pairs), strict=True)
    typical = np.mean(by_magnification, axis=0)
    # Chance matters less over many pairs, so a smaller gain is believed.
    needed = 1 - _CLEAR_GAIN / np.sqrt(len(pairs))
    if typical.min() < needed * np.mean(by_focus):
        return float(MAGNIFICATIONS[typical.argmin()])
    return 1.0
