"""Find how one capture may lie on another: sweep over turns and zooms, then fit exactly.

A pose is a 3×3 matrix that takes a place of the first, as (across, down, 1) from its top left
corner, to the second. This only proposes poses. `agreement` judges them.
"""

import math
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from PIL import Image
from scipy import fft

from laidline.domain.arrays import Floats, Grey
from laidline.surface.fibres import fast_shape

Pose: TypeAlias = Floats

_LEAST_PEAK = 5.2
"""In standard deviations. Chance reaches about this in a sweep, so less is not worth fitting."""
_GROWTH = 1.6
"""A pose that is exact within one radius is still within a pixel this much farther out."""
_MOST_STEP_PX = 1.5


def shifted(across: float, down: float) -> Pose:
    """Return the pose that only shifts."""
    return np.array([[1, 0, across], [0, 1, down], [0, 0, 1]], np.float64)


def turned(degrees: float, zoom: float = 1) -> Pose:
    """Return the pose that turns anticlockwise and magnifies, about the origin."""
    cos, sin = zoom * math.cos(math.radians(degrees)), zoom * math.sin(math.radians(degrees))
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def rescaled(before: tuple[int, ...], after: tuple[int, ...]) -> Pose:
    """Return the pose that takes a picture of one shape to the same picture in another."""
    return np.diag([after[1] / before[1], after[0] / before[0], 1])


def laid_over(second: Grey, pose: Pose, shape: tuple[int, ...], *, sharp: bool = False) -> Grey:
    """Return the second picture in the first one's frame, with 0 where it does not reach."""
    resampling = Image.Resampling.BICUBIC if sharp else Image.Resampling.BILINEAR
    size = (shape[1], shape[0])
    image = Image.fromarray(second)
    terms = pose[:2].ravel().tolist()
    return np.asarray(image.transform(size, Image.Transform.AFFINE, terms, resampling))


def sweep(
    first: Grey, second: Grey, radius: int, tries: Iterable[tuple[float, float]]
) -> Pose | None:
    """Return the pose at which a disc from the middle of the first fits the second best.

    Each of `tries` is (degrees, zoom), and is tried at every shift and all four quarter turns.
    """
    side = 2 * radius
    shape = fast_shape(tuple(max(length, side) for length in second.shape))
    spectrum = fft.rfft2(second, shape)
    from_middle = np.arange(side) + 0.5 - radius
    disc = np.clip(radius - np.hypot(from_middle, from_middle[:, None]), 0, 1).astype(np.float32)
    middle = shifted(first.shape[1] / 2, first.shape[0] / 2)
    best_height, best = _LEAST_PEAK, None
    for degrees, zoom in tries:
        to_first = middle @ turned(-degrees, 1 / zoom) @ shifted(-radius, -radius)
        patch = laid_over(first, to_first, disc.shape) * disc
        for quarter in (0, 1):
            rows = fft.rfft(np.rot90(patch, quarter), shape[1])
            own = fft.fft(rows, shape[0], axis=0)
            # A half turn only conjugates the transform, and moves the peak by the patch's side.
            for half, crossed in enumerate((own.conj(), own)):
                fits = fft.irfft2(crossed * spectrum, shape, overwrite_x=True)
                np.abs(fits, out=fits)  # light from the far side gives a negative
                peak = int(fits.argmax())
                height = fits.flat[peak] / (math.sqrt(np.vdot(fits, fits) / fits.size) + 1e-12)
                if height > best_height:
                    corner = np.array(np.unravel_index(peak, shape)) - half * (side - 1)
                    down, across = (corner + radius) % shape
                    turn = turned(degrees + 90 * quarter + 180 * half, zoom)
                    best_height, best = height, shifted(across, down) @ turn @ np.linalg.inv(middle)
    return best


def _step(first: Grey, second: Grey, pose: Pose, radius: float) -> Pose:
    """Return a better pose, by least squares on the slopes around the first one's middle."""
    top, left = (max(round(length / 2 - radius), 0) for length in first.shape)
    part = first[top : first.shape[0] - top, left : first.shape[1] - left]
    other = laid_over(second, pose @ shifted(left, top), part.shape)
    rows, columns = part.shape
    y = (np.arange(rows, dtype=np.float32)[:, None] + 0.5 - rows / 2) / radius
    x = (np.arange(columns, dtype=np.float32) + 0.5 - columns / 2) / radius
    down, across = np.gradient(part)
    terms = np.stack([part, across * x, across * y, across, down * x, down * y, down])
    terms = (terms * (other != 0)).reshape(len(terms), -1)
    gain, *changes = np.linalg.solve(terms @ terms.T + np.eye(len(terms)), terms @ other.ravel())
    # Central differences see only about 0.7 of the slope of detail this fine.
    change = np.clip(
        -0.7 * np.reshape(changes, (2, 3)) / (gain or 1), -_MOST_STEP_PX, _MOST_STEP_PX
    )
    correction = np.eye(3) + np.vstack([change / [radius, radius, 1], np.zeros(3)])
    middle = shifted(first.shape[1] / 2, first.shape[0] / 2)
    return np.asarray(pose @ middle @ correction @ np.linalg.inv(middle))


def fitted(first: Grey, second: Grey, pose: Pose, radius: float) -> Pose:
    """Return a pose that holds within `radius` of the middle, fitted ever farther out."""
    whole = max(first.shape) / 2
    radius = min(radius, whole)
    radii = [radius, radius]
    while radii[-1] < whole:
        radii.append(min(radii[-1] * _GROWTH, whole))
    for each in [*radii, whole]:
        pose = _step(first, second, pose, each)
    return pose
