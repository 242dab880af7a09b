"""Find the place in a photograph where a window would hold the least ink and picture."""

import numpy as np
from scipy import ndimage

from laidline.imaging.decode import Photograph

_WINDOW_PX = 128


def cleanest_centre(photograph: Photograph, side: int) -> tuple[float, float]:
    shrink = max(side // _WINDOW_PX, 1)
    tone = np.log(photograph.grey(0, 0, photograph.width, photograph.height, shrink).clip(0) + 0.02)
    small = min(side // shrink, *tone.shape)
    fine = tone - ndimage.gaussian_filter(tone, 8)
    ink = fine < -max(0.25, 6 * float(np.median(np.abs(fine))))
    broad = np.abs(ndimage.gaussian_filter(tone, 4) - np.median(tone))
    dirt = ndimage.uniform_filter(10.0 * ink + np.maximum(broad - 0.12, 0), small)
    down, across = np.indices(tone.shape) - np.array(tone.shape)[:, None, None] / 2
    cost = dirt + 1e-4 * np.hypot(down, across) / small  # of equal places, the most central
    cost[
        (np.abs(down) > (len(tone) - small) / 2 + 0.5)
        | (np.abs(across) > (tone.shape[1] - small) / 2 + 0.5)
    ] = np.inf
    row, column = np.unravel_index(cost.argmin(), cost.shape)
    return float(column * shrink), float(row * shrink)
