"""Measure a photograph of paper in physical units: roughness, size, direction and lines.

The measures are of brightness as a share of its mean, so exposure does not change them. Roughness
follows the definition of DiSciacca, Crockett, Lackey and Messier (2026).
"""

import math
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy import fft, ndimage

from laidline.domain.arrays import Floats, Grey, Mask
from laidline.domain.surface import Surface
from laidline.surface.grey import LEAST_SIDE_PX, contrast_of, reduced, reduction
from laidline.surface.lines import find_lines
from laidline.surface.paper import find_paper

SIZES_UM = 100 * 2.0 ** (np.arange(-1, 10) / 2)
"""The middles of the bands of feature size, half an octave wide, from 0.07 to 2.3 mm."""
USUAL_WINDOW_UM = 6656.0
"""The window of the published rig. A window of unknown scale is measured as if it were one."""

_WORKING_UM_PER_PX = 13.0
_LOCAL_MEAN_UM = 370.0
_SMOOTHING_UM = 17.0
_ROUGHNESS_SIDE_UM = 3750.0
_LEAST_DIRECTEDNESS = 0.2


def _roughness(grey: Grey, um_per_px: float) -> float:
    # A mean this broad is the same, and far quicker, on a coarser grid.
    factor = reduction(grey, um_per_px, _LOCAL_MEAN_UM / 6)
    sigma_px = min(_LOCAL_MEAN_UM / um_per_px, min(grey.shape)) / factor
    coarse = ndimage.gaussian_filter(reduced(grey, factor), sigma_px)
    local_mean = Image.fromarray(coarse).resize(grey.shape[::-1], Image.Resampling.BILINEAR)
    half_px = max(round(_ROUGHNESS_SIDE_UM / um_per_px), LEAST_SIDE_PX) // 2
    middle = tuple(slice(max(n // 2 - half_px, 0), n // 2 + half_px) for n in grey.shape)
    relative = grey[middle] / (np.asarray(local_mean)[middle] + 1e-6)
    smoothing_px = min(_SMOOTHING_UM / um_per_px, len(relative) / 8)
    return float(ndimage.gaussian_filter(relative, smoothing_px).std())


def _resolved_sizes_um(side_px: int, um_per_px: float) -> Floats:
    """Return those of `SIZES_UM` that an image with this short side shows."""
    is_shown = (2.4 * um_per_px <= SIZES_UM) & (side_px * um_per_px / 2 >= SIZES_UM)
    return np.asarray(SIZES_UM[is_shown])


def _relief_and_direction(contrast: Grey, sizes_px: Floats) -> tuple[Floats, float | None]:
    """Return the root mean square contrast in each band of size, and the main direction."""
    if not len(sizes_px):
        return np.zeros(0), None
    rows, columns = contrast.shape
    taper = np.outer(np.hanning(rows), np.hanning(columns)).astype(np.float32)
    power = np.abs(fft.rfft2(contrast * taper)) ** 2 / (rows * columns * (taper**2).sum())
    power[:, 1:] *= 2  # for the mirrored half
    waves = fft.rfftfreq(columns) - 1j * fft.fftfreq(rows)[:, None]
    with np.errstate(divide="ignore"):
        bands = np.round(-2 * np.log2(np.abs(waves) * sizes_px[0]))
    counted = (bands >= 0) & (bands < len(sizes_px))
    power, waves = power[counted], waves[counted]
    relief = np.sqrt(np.bincount(bands[counted].astype(int), power, len(sizes_px)))

    # Doubled angles, so that opposite waves add up. A wave lies across its features.
    axis = np.sum(power * (waves / np.abs(waves)) ** 2) / (power.sum() + 1e-20)
    if abs(axis) < _LEAST_DIRECTEDNESS:
        return relief, None
    return relief, (math.degrees(np.angle(axis)) / 2 + 90) % 180


def _paper_alone(grey: Grey, paper: Mask) -> Grey:
    """Return the box around the paper, with its own tone in place of any ground."""
    (box,) = ndimage.find_objects(paper.view(np.uint8))
    return np.asarray(np.where(paper[box], grey[box], grey[paper].mean()))


def in_original_pixels(surface: Surface, factor: int) -> Surface:
    """Return measures that were taken on a reduced image, in the pixels of the unreduced one."""
    return replace(
        surface,
        um_per_px=surface.um_per_px and surface.um_per_px / factor,
        feature_px=surface.feature_px and surface.feature_px * factor,
        rulings=[ruling.enlarged(factor) for ruling in surface.rulings],
        sizes_px=[size * factor for size in surface.sizes_px],
    )


def measure(grey: Grey, um_per_px: float | None, window_px: int | None = None) -> Surface:
    """Return the measures of a (rows, columns) image, with 0 for black and 1 for white.

    With no scale, `window_px` pixels (by default the short side) count as the usual window, so
    that images of one rig can still be compared with one another.
    """
    scale = um_per_px or USUAL_WINDOW_UM / (window_px or min(grey.shape))
    sizes_px = _resolved_sizes_um(min(grey.shape), scale) / scale
    factor = reduction(grey, scale, _WORKING_UM_PER_PX)
    working = reduced(grey, factor)
    paper = find_paper(working, scale * factor)
    lines = find_lines(working, paper, scale * factor).enlarged(factor)
    working = _paper_alone(working, paper)
    relief, direction_degrees = _relief_and_direction(contrast_of(working), sizes_px / factor)
    feature_px = None
    if relief.any():
        feature_px = float(np.exp(np.average(np.log(sizes_px), weights=relief**2)))
    return Surface(
        um_per_px=um_per_px,
        roughness=_roughness(working, scale * factor),
        feature_px=feature_px,
        direction_degrees=direction_degrees,
        rulings=lines.rulings,
        sizes_px=sizes_px.tolist(),
        relief=relief.tolist(),
        chain_mm=lines.chain_mm or None,
    )
