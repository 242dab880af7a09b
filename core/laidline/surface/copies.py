"""Tell a copy of a capture from a second capture of the same place."""

import numpy as np

from laidline.domain.arrays import Grey
from laidline.surface.overlap_search import Pose, laid_over, shifted

_UNMOVED_SHARE = 0.002
"""No sheet is put back to within this share of the frame."""
_LEAST_UNMOVED_CORRELATION = 0.9
"""Saving again, resizing and another tone curve leave this much. Another lamp does not."""
_LEAST_PIXEL_CORRELATION = 0.995
"""Only a copy has the camera's noise too."""


def _corners(grey: Grey) -> Pose:
    rows, columns = grey.shape
    return np.array([[0, columns, 0, columns], [0, 0, rows, rows], [1, 1, 1, 1]], np.float64)


def is_saved_again(first: Grey, second: Grey, pose: Pose, correlation: float) -> bool:
    """Return whether the two lie corner on corner, and their fibres correlate as a copy's do."""
    apart = np.linalg.norm((pose @ _corners(first))[:, :, None] - _corners(second)[:, None], axis=0)
    is_unmoved = apart.min(axis=1).max() < _UNMOVED_SHARE * max(second.shape)
    return bool(is_unmoved) and correlation >= _LEAST_UNMOVED_CORRELATION


def is_crop(first: Grey, second: Grey, pose: Pose) -> bool:
    """Return whether the two have the same pixels, at a whole shift and by quarter turns."""
    to_middle = shifted(first.shape[1] // 2, first.shape[0] // 2)
    whole_pixels = np.round(pose @ to_middle) @ np.linalg.inv(to_middle)
    other = laid_over(second, whole_pixels, first.shape)[::4]
    is_shared = (other[:, 1:] != 0) & (other[:, :-1] != 0)
    own_steps, other_steps = (np.diff(each)[is_shared] for each in (first[::4], other))
    sizes = np.linalg.norm(own_steps) * np.linalg.norm(other_steps)
    return bool(abs(own_steps @ other_steps) > _LEAST_PIXEL_CORRELATION * sizes)
