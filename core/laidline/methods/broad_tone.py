"""Reduce a window, and find the broad tone that its texture lies on."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.domain.arrays import Grey

TILE = 64
FLAT_FIELD_SIGMA = 16.0
_SHADING_SIGMA = 24.0
_BAND_ROWS = 16


@lru_cache(maxsize=32)
def _resizing_bands(
    side: int, new_side: int, kernel: Image.Resampling
) -> list[tuple[slice, NDArray[np.float32]]]:
    """Return Pillow's resizing of a line, in bands: the pixels read, and their weights."""
    identity = Image.fromarray(np.eye(side, dtype=np.float32))
    matrix = np.asarray(identity.resize((side, new_side), kernel))
    bands = []
    for start in range(0, len(matrix), _BAND_ROWS):
        weights = matrix[start : start + _BAND_ROWS]
        used = np.flatnonzero(weights.any(axis=0))
        read = slice(used[0], used[-1] + 1)
        bands.append((read, weights[:, read].copy()))
    return bands


def resized(pixels: NDArray[Any], shape: tuple[int, int], kernel: Image.Resampling) -> Grey:
    """Return an image with other rows and columns, as Pillow would resize it.

    The filter is applied as small matrix products, which is several times faster than Pillow.
    """
    down = _resizing_bands(pixels.shape[0], shape[0], kernel)
    across = _resizing_bands(pixels.shape[1], shape[1], kernel)
    lower = np.vstack([weights @ np.asarray(pixels[read], np.float32) for read, weights in down])
    return np.hstack([lower[:, read] @ weights.T for read, weights in across])


def reduce_window(pixels: NDArray[np.uint16], reduction: int) -> Grey:
    """Return a window from 0 to 1, made `reduction` times smaller by a bicubic filter."""
    if reduction == 1:
        return np.ascontiguousarray(pixels, np.float32) / np.float32(65535)
    side = len(pixels) // reduction
    return resized(pixels, (side, side), Image.Resampling.BICUBIC) / np.float32(65535)


@lru_cache(maxsize=32)
def smoothing_matrix(side: int, sigma: float, degree: int = 0) -> Grey:
    """Return the (side, side) matrix that fits a polynomial around each pixel of a line.

    Pixels count by a Gaussian of `sigma` pixels. Degree 0 is the mean of the pixels inside the
    image, so edges do not darken. Degree 2 also follows a slope or a curve right up to the edge.
    """
    places = np.arange(side)
    offsets = (places - places[:, None]) / sigma
    powers = np.polynomial.polynomial.polyvander(offsets, degree)
    weighted = (powers * np.exp(-0.5 * offsets**2)[..., None]).transpose(0, 2, 1)
    matrix = np.linalg.solve(weighted @ powers, weighted)[:, 0]
    # Far weights would be denormal numbers, on which processors are many times slower.
    matrix[np.abs(matrix) < 1e-12] = 0
    return matrix.astype(np.float32)


def blurred(image: Grey, sigma: float, step: int = 1, degree: int = 0) -> Grey:
    """Return the Gaussian mean, or fit, around every `step`th pixel of every `step`th row."""
    down, across = (smoothing_matrix(side, sigma, degree)[::step] for side in image.shape)
    return np.asarray(down @ image @ across.T, np.float32)


def flat_field(image: Grey) -> Grey:
    """Return each pixel's contrast against its local mean, which exposure does not change."""
    return np.asarray(image / np.maximum(blurred(image, FLAT_FIELD_SIGMA), 1e-5) - 1, np.float32)


def without_shading(image: Grey) -> Grey:
    """Return each pixel's contrast against the smooth tone around it.

    Unlike `flat_field`, this leaves no rim where the corners darken, and it does not magnify
    areas that stretched contrast has made black.
    """
    shading = blurred(image, _SHADING_SIGMA, degree=2)
    least = max(0.5 * float(image.mean()), 1e-5)
    return np.asarray((image - shading) / np.maximum(shading, least), np.float32)


def middle_and_spread(image: Grey) -> tuple[float, float]:
    """Return the median, and a standard deviation that a mark does not disturb."""
    some = image[::3, ::3]
    middle = float(np.median(some))
    return middle, 1.48 * float(np.median(np.abs(some - middle)))


@lru_cache(maxsize=16)
def _pooling_matrix(side: int, size: int) -> NDArray[np.float32]:
    return np.eye(side // size, dtype=np.float32).repeat(size, axis=1) / np.float32(size)


def tile_means(maps: NDArray[np.float32], across: int) -> NDArray[np.float32]:
    """Average maps over square tiles, `across` to a row, giving (..., tiles) row by row."""
    *stack, rows, columns = maps.shape
    size = columns // across
    means = _pooling_matrix(rows, size) @ maps @ _pooling_matrix(columns, size).T
    return np.asarray(means.reshape(*stack, -1))
