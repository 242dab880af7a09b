"""Is a capture comparable with a collection's? Papers differ, so only plain faults count."""

import numpy as np
from numpy.typing import NDArray

from laidline.domain.capture import Fault

CLIPPED, SHARPNESS, MARKED, UNEVEN = range(4)
AXIS = slice(4, 6)
ENOUGH = 8
"""With fewer images, a collection shows too little of what is usual for it."""


def _light_differs(axis: NDArray[np.float32], usual: NDArray[np.float32]) -> bool:
    """Shadows lie along the light. They tell only where nearly all the references agree."""
    common = np.median(usual, axis=0)
    common = common / (np.linalg.norm(common) + 1e-9)
    if np.quantile(usual @ common, 0.15) <= 0.1:
        return False
    return bool(axis @ common < min(np.quantile(usual @ common, 0.05) - 0.1, 0.0))


def faults(own: NDArray[np.float32], usual: NDArray[np.float32], turn: int = 0) -> list[Fault]:
    """`own` is one row of capture measures, and `usual` the collection's."""
    known = len(usual) >= ENOUGH
    low, high = (
        np.quantile(usual, [0.05, 0.95], axis=0) if known else (np.full(4, -3.5), np.zeros(4))
    )
    found = []
    if own[CLIPPED] > max(0.05, 2 * high[CLIPPED]):
        text = (
            f"{own[CLIPPED]:.0%} of the window is pure white or black. Set the exposure so that "
            "the paper is mid-grey."
        )
        found.append(Fault("clipping", True, text))
    if own[UNEVEN] > max(0.03, 1.6 * high[UNEVEN]) and (known or own[UNEVEN] > 0.1):
        text = (
            "The window seems to hold part of the picture, or a shadow. Use an area of even tone."
        )
        found.append(Fault("picture content", True, text))
    elif own[SHARPNESS] < low[SHARPNESS] - 0.6:  # broad tones alone would look like blur
        text = (
            "Fine detail is missing, as when out of focus. Flatten the sheet, and focus on its "
            "surface."
        )
        found.append(Fault("focus", True, text))
    if own[MARKED] > 0:
        text = (
            f"{own[MARKED]:.0%} of the window's tiles hold a mark, and relief leaves those out. "
            "A clear area is better."
        )
        found.append(Fault("marks", bool(own[MARKED] > 0.6), text))
    if known and _light_differs(own[AXIS] * (-1) ** turn, usual[:, AXIS]):
        text = (
            "The light seems to come from another side than in the references. Light the sheet "
            "as they were lit."
        )
        found.append(Fault("light direction", True, text))
    return found
