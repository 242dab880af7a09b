"""Find ink, dirt, labels and scale bars in a window, so that they are not taken for texture."""

import numpy as np
import scipy  # it loads ndimage on first use, which a window without marks never makes

from laidline.domain.arrays import Grey, Mask
from laidline.methods.broad_tone import (
    TILE,
    blurred,
    flat_field,
    middle_and_spread,
    tile_means,
)

SPREADS = 6.5
DARKER_BY = 0.35
BRIGHTER_BY = 0.15
"""A mark differs from the paper by `SPREADS` robust deviations, and by this share of its tone."""
TILE_SHARE = 0.008
MOST_TILES = 0.7
"""What is in more of the tiles than this is the paper's own pattern."""

_EVEN_RUN_PX = 17
_EVEN_WITHIN = 0.004
"""A drawn shape keeps its tone to one grey level over such a run. A lit surface does not."""
_PATCH_PX = 24
_LEAST_PIXELS_IN_PATCH = 21.5
"""A line one pixel wide fills this much of a patch, and scattered specks do not."""
_LETTERING_WITHIN_PX = 20
_MARGIN_PX = 3


def _grown(pixels: Mask, by_px: int) -> Mask:
    return np.asarray(scipy.ndimage.maximum_filter(pixels, 2 * by_px + 1))


def marked_tiles(pixels: Mask) -> Mask:
    """Return, for each tile row by row, whether it holds enough of these pixels to matter."""
    return tile_means(pixels.astype(np.float32), pixels.shape[1] // TILE) > TILE_SHARE


def _with_lettering(cores: Mask, alike: Mask) -> Mask:
    """Add the like pixels nearby and a margin. What is everywhere is no mark."""
    pixels = alike & _grown(cores, _LETTERING_WITHIN_PX)
    if marked_tiles(pixels).mean() > MOST_TILES:
        return np.zeros_like(pixels)
    return _grown(pixels, _MARGIN_PX)


def _even_runs(image: Grey, among: Mask) -> Mask:
    runs = np.zeros_like(among)
    for axis in (0, 1):
        steps = np.abs(np.diff(image, axis=axis, prepend=np.float32(0)))
        even = among & (steps < _EVEN_WITHIN)
        if even.sum(axis).max() >= _EVEN_RUN_PX:
            runs |= scipy.ndimage.minimum_filter1d(even, _EVEN_RUN_PX, axis, mode="constant")
    return runs


def _drawn_shapes(image: Grey) -> Mask:
    """Find burnt-in bars and labels by their even tone, since rough paper may be as bright."""
    middle, spread = middle_and_spread(image)
    white_from = max(min(middle + 2 * spread, 0.98), middle + 0.04, 0.8)
    black_to = min(middle - 3 * spread, middle / 5)
    shapes = np.zeros(image.shape, bool)
    for extreme in (image > white_from, image < black_to):
        cores = _even_runs(image, extreme)
        if cores.any():
            tone = float(np.median(image[cores]))
            alike = (image - middle) / (tone - middle) > 0.75
            shapes |= _with_lettering(cores, alike)
    return shapes


def _outlying_patches(image: Grey) -> Mask:
    """Find strokes and patches that are far darker or brighter than the texture."""
    contrast = flat_field(image)
    middle, spread = middle_and_spread(contrast)
    outlying = contrast < middle - max(SPREADS * spread, DARKER_BY)
    outlying |= contrast > middle + max(SPREADS * spread, BRIGHTER_BY)
    # Against its own surroundings, a label shows only its rim. A broad dark patch is not sought:
    # it is part of the picture, for which the capture checks refuse the window.
    middle, spread = middle_and_spread(image)
    outlying |= image > middle + max(SPREADS * spread, BRIGHTER_BY * middle)
    if np.count_nonzero(outlying) < _LEAST_PIXELS_IN_PATCH:
        return np.zeros_like(outlying)
    in_patch = scipy.ndimage.uniform_filter(outlying.astype(np.float32), _PATCH_PX) * _PATCH_PX**2
    cores = outlying & (in_patch > _LEAST_PIXELS_IN_PATCH)
    if marked_tiles(outlying).mean() > MOST_TILES:
        return np.zeros_like(outlying)
    return _with_lettering(cores, outlying)


def painted_out(image: Grey, marks: Mask) -> Grey:
    """Give the marks the tone around them, or they would ring into the paper next to them."""
    clear = (~marks).astype(np.float32)
    far_from_paper = 1e-4  # there, the mean of all the clear paper takes over
    total = blurred(image * clear, 8) + far_from_paper * float(image[~marks].mean())
    return np.where(marks, total / (blurred(clear, 8) + far_from_paper), image)


def without_marks(image: Grey) -> tuple[Grey, Mask]:
    """Return the image with its marks painted out, and the pixels that they covered."""
    marks = np.zeros(image.shape, bool)
    for find in (_drawn_shapes, _outlying_patches):
        found = find(image)
        if found.any() and (marks | found).mean() < MOST_TILES:
            marks |= found
            image = painted_out(image, marks)
    return image, marks
