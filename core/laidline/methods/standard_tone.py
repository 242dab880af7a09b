"""Bring a window to one standard tone, so that only the pattern of its texture is left."""

from dataclasses import dataclass

import numpy as np

from laidline.domain.arrays import Grey, Mask
from laidline.methods.broad_tone import blurred, without_shading
from laidline.methods.marks import without_marks

_LOG_OFFSET = 5.0
"""In mean deviations. A plain logarithm would undo any power curve, but would make cliffs of the
shadows that auto-contrast turns black. This one goes part of the way."""
_SOFT_LIMIT = 6.0
"""Beyond this many mean deviations, glints and specks count for less and less."""
_CONTRAST_BLUR_PX = 0.7
"""Contrast is measured without the very finest detail, which sharpening and noise change most."""
_TINY = 1e-5


@dataclass(frozen=True, eq=False, kw_only=True)
class Levelled:
    """A reduced window, taken apart. Every array is (side, side)."""

    grey: Grey
    """The window from 0 to 1, with its marks painted out."""
    marks: Mask
    pattern: Grey
    """The texture alone: about 0 on average, and about 1 in mean deviation."""
    contrast: float
    """The texture's mean deviation, as a share of the tone around it."""
    tone: float
    """The mean grey, from 0 to 1."""


def levelled(image: Grey) -> Levelled:
    """Separate a reduced window's pattern from its marks, shading, contrast and tone."""
    grey, marks = without_marks(image)
    clear_share = 1 - float(marks.mean())

    def mean_deviation(texture: Grey) -> float:
        return float(np.abs(texture).mean()) / clear_share + _TINY

    texture = without_shading(grey)
    deviation = mean_deviation(texture)
    pattern = np.log(np.maximum(1 + texture + _LOG_OFFSET * deviation, deviation))
    pattern -= pattern.mean()
    pattern /= mean_deviation(pattern)
    return Levelled(
        grey=grey,
        marks=marks,
        pattern=_SOFT_LIMIT * np.arcsinh(pattern / _SOFT_LIMIT),
        contrast=mean_deviation(blurred(texture, _CONTRAST_BLUR_PX, step=2)),
        tone=float(grey.mean()),
    )
