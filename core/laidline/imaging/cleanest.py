"""Find the place in a photograph where a window would hold the least ink and picture."""

import numpy as np
from scipy import ndimage

from laidline.imaging.decode import Photograph

_WINDOW_PX = 128
"""The photograph is searched at a size at which a window is about this wide."""


def cleanest_centre(photograph: Photograph, side: int) -> tuple[float, float]:
    """Return the middle of the cleanest square of `side` pixels, across and down."""
    shrink = max(side // _WINDOW_PX, 1)
    grey = photograph.grey(0, 0, photograph.width, photograph.height, shrink)
    tone = np.log(grey.clip(0) + 0.02)
    rows, columns = tone.shape
    small_side = min(side // shrink, rows, columns)

    fine = tone - ndimage.gaussian_filter(tone, 8)
    is_ink = fine < -max(0.25, 6 * float(np.median(np.abs(fine))))
    broad = np.abs(ndimage.gaussian_filter(tone, 4) - np.median(tone))
    dirt = np.where(is_ink, 10.0, 0.0) + np.maximum(broad - 0.12, 0)

    down = np.abs(np.arange(rows) - rows / 2)[:, None]
    across = np.abs(np.arange(columns) - columns / 2)
    cost = ndimage.uniform_filter(dirt, small_side)
    cost += 1e-4 * np.hypot(down, across) / small_side  # of equal places, the most central
    fits = (down <= (rows - small_side + 1) / 2) & (across <= (columns - small_side + 1) / 2)
    row, column = np.unravel_index(np.where(fits, cost, np.inf).argmin(), cost.shape)
    return float(column * shrink), float(row * shrink)
