"""A picture as an array, and the plain things that are done to it before it is measured."""

import numpy as np
from PIL import Image

from laidline.domain.arrays import Grey

LEAST_SIDE_PX = 64

_LIGHT_DEGREE = 4


def reduction(grey: Grey, um_per_px: float, to_um_per_px: float) -> int:
    """Return the whole factor that comes nearest under a pixel size, and leaves enough pixels."""
    factor = min(int(1.01 * to_um_per_px / um_per_px), min(grey.shape) // LEAST_SIDE_PX)
    return max(factor, 1)


def reduced(grey: Grey, factor: int) -> Grey:
    """Return the means of whole blocks. Pixels that are left over go from all edges alike."""
    if factor <= 1:
        return grey
    rows, columns = grey.shape
    top, left = rows % factor // 2, columns % factor // 2
    box = (left, top, left + columns - columns % factor, top + rows - rows % factor)
    return np.asarray(Image.fromarray(grey).reduce(factor, box))


def resized(grey: Grey, shape: tuple[int, ...]) -> Grey:
    """Return the whole picture in another number of rows and columns."""
    if shape == grey.shape:
        return grey
    size = (shape[1], shape[0])
    return np.asarray(Image.fromarray(grey).resize(size, Image.Resampling.BICUBIC, reducing_gap=2))


def light_of(grey: Grey) -> Grey:
    """Return the smooth part of a picture, which is put down to the lamp.

    It is a polynomial, because a blur would take the broadest rulings with it.
    """

    def smooth_shapes(length: int) -> Grey:
        powers = np.vander(np.linspace(-1, 1, length), _LIGHT_DEGREE + 1)
        return np.linalg.qr(powers)[0].astype(np.float32)

    down = smooth_shapes(grey.shape[-2])
    across = smooth_shapes(grey.shape[-1])
    return down @ (down.T @ grey @ across) @ across.T


def contrast_of(grey: Grey) -> Grey:
    """Return the brightness as a share of the light, less 1, with ink and specks bounded."""
    each = (-2, -1)
    contrast = grey / np.maximum(light_of(grey), 0.05 * grey.mean(each, keepdims=True) + 1e-6) - 1
    bound = 8 * np.median(np.abs(contrast[..., ::3, ::3]), each, keepdims=True) + 0.005
    contrast = np.clip(contrast, -bound, bound)
    return np.asarray(contrast - contrast.mean(each, keepdims=True), np.float32)
