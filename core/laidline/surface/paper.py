"""Find the paper in a picture of a sheet, apart from its ground, ruler and label."""

import numpy as np
from scipy import ndimage

from laidline.domain.arrays import Grey, Mask
from laidline.surface.grey import reduced, resized

_WIDEST_FRAME_UM = 30_000.0
"""A picture of less than this is a microscope's, and all of it is paper."""
_CELLS = 100
_LEAST_CELL_UM = 1000.0
"""About that many cells span the picture. Writing, a fold and a ruling are narrower than a few."""
_LEAST_STEP = 0.06
_STEP_TIMES_USUAL = 4.0
"""An edge is a step in tone of both these sizes: of the whole range, and of the usual step."""
_BARE_SHARE = 0.2
"""A ground has less than this share of the grain that the middle of the picture has."""


def _cells(grey: Grey, side: int) -> tuple[Grey, Grey]:
    """Return each cell's tone and grain, without anything that is only a cell or two wide."""
    grain = np.abs(np.diff(grey, axis=0, append=grey[-1:]))
    tones, grains = (ndimage.median_filter(reduced(each, side), 5) for each in (grey, grain))
    return tones, grains


def find_paper(grey: Grey, um_per_px: float) -> Mask:
    """Return where the paper is: the grainy region, within sharp edges, that fills the middle.

    It is all of the picture if that has no such edges.
    """
    everything = np.ones(grey.shape, bool)
    side = round(max(np.sqrt(grey.size) / _CELLS, _LEAST_CELL_UM / um_per_px, 2))
    if max(grey.shape) * um_per_px < _WIDEST_FRAME_UM or min(grey.shape) < side:
        return everything
    tones, grains = _cells(grey, side)
    down, across = np.meshgrid(*(np.linspace(-1, 1, n) for n in tones.shape), indexing="ij")
    centrality = np.exp(-3 * (down**2 + across**2))

    usual_grain = np.quantile(grains, 0.8, weights=centrality, method="inverted_cdf")
    is_grainy = grains > _BARE_SHARE * usual_grain
    if not is_grainy.any():
        return everything
    steps = ndimage.morphological_gradient(tones, 3)
    least_step = max(_LEAST_STEP * np.ptp(tones), _STEP_TIMES_USUAL * np.median(steps[is_grainy]))
    regions, count = ndimage.label(ndimage.binary_opening(is_grainy & (steps <= least_step)))
    if not count:
        return everything
    weights = np.bincount(regions.ravel(), centrality.ravel())[1:]
    paper = ndimage.binary_fill_holes(regions == 1 + weights.argmax())
    return resized(paper.astype(np.float32), grey.shape) > 0.5
