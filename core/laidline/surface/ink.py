"""Tell agreement in the paper from agreement in what is printed on it.

Two impressions of one plate line up as well as two captures of one sheet do, but only in the ink.
"""

import numpy as np
from scipy import ndimage

from laidline.domain.arrays import Grey, Mask
from laidline.surface.fibres import lit_crosswise
from laidline.surface.overlap_search import Pose, laid_over

_BAREST_SHARE = 0.12
_AROUND_PX = 7
_LEAST_SHARE_OF_AGREEMENT = 0.15
"""Between simulated printed lines the paper keeps under 0.05 of it, and a true pair over 0.2."""


def _detail(grey: Grey) -> Grey:
    """Return fine detail by a filter so small that no line's edge reaches into the bare paper."""
    return np.asarray(ndimage.uniform_filter(grey, 2) - ndimage.uniform_filter(grey, 4))


def _correlation(first: Grey, second: Grey, where: Mask) -> float:
    own, other = first[where], second[where]
    return float(own @ other / (np.linalg.norm(own) * np.linalg.norm(other) + 1e-12))


def agrees_where_bare(
    first: Grey, second: Grey, pose: Pose, has_fibres: Mask, *, crosswise: bool
) -> bool:
    """Return whether two captures still agree where the first is quietest, and so has no ink."""
    is_covered = laid_over(np.ones_like(second), pose, first.shape) > 0
    is_shared = ndimage.minimum_filter(is_covered, _AROUND_PX) & has_fibres
    if not is_shared.any():
        return False
    energy = ndimage.uniform_filter((first - ndimage.uniform_filter(first, 5)) ** 2, _AROUND_PX)
    is_bare = is_shared & (energy <= np.quantile(energy[is_shared], _BAREST_SHARE))
    own = lit_crosswise(_detail(first)) if crosswise else _detail(first)
    other = _detail(laid_over(second, pose, first.shape, sharp=True))
    whole = _correlation(own, other, is_shared)
    return _correlation(own, other, is_bare) * whole > _LEAST_SHARE_OF_AGREEMENT * whole**2
