"""Measure a rig from its captures: how even its light is, and how much it magnifies."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.methods import registry
from laidline.methods.base import Distances, Vectors, Windows
from laidline.methods.smoothing import reduce_window

_CELLS = 12
_STEPS = 9
_STEP = 2 ** (1 / _STEPS)
MAGNIFICATIONS = _STEP ** np.arange(-_STEPS, _STEPS + 1)
"""From 0.5 to 2, in steps of 8%."""
_CLEARLY_CLOSER = 0.8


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


def enlarged(window: NDArray[np.uint16], reduction: int) -> Vectors:
    """Return relief's vectors of a window as it is, and then of its centre enlarged up to twice."""
    image = Image.fromarray(reduce_window(window, reduction))
    side = image.width
    copies = []
    for magnification in MAGNIFICATIONS[_STEPS:]:
        margin = side * (1 - 1 / magnification) / 2
        box = (margin, margin, side - margin, side - margin)
        copies.append(np.asarray(image.resize((side, side), Image.Resampling.LANCZOS, box)))
    pixels = np.clip(65535 * np.stack(copies), 0, 65535).astype(np.uint16)
    return registry.build(registry.built_in("relief")).describe(Windows(pixels))


def _distances_by_magnification(capture: Vectors, standard: Vectors) -> Distances:
    """Return the distance that remains if the capture has each of `MAGNIFICATIONS`."""
    relief = registry.build(registry.built_in("relief"))
    if_smaller = relief.distances(standard[:1], capture)[0]
    if_larger = relief.distances(capture[:1], standard)[0]
    return np.concatenate([if_smaller[:0:-1], if_larger])


def magnification(pairs: Sequence[tuple[Vectors, Vectors]]) -> float:
    """Return how much larger a texture looks in the first of each pair than in the second.

    Each pair shows one sheet, as `enlarged` gives it. The result is 1 unless another
    magnification fits clearly better: a texture without a grain of its own cannot tell.
    """
    curves = [_distances_by_magnification(capture, standard) for capture, standard in pairs]
    typical = np.exp(np.log(np.maximum(curves, 1e-9)).mean(axis=0))
    best = int(typical.argmin())
    # Chance matters less over many pairs, so a smaller gain is believed.
    needed = 1 - (1 - _CLEARLY_CLOSER) / np.sqrt(len(pairs))
    return float(MAGNIFICATIONS[best]) if typical[best] < needed * typical[_STEPS] else 1.0
