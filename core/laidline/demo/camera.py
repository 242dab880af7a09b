"""Photograph a simulated paper in raking light."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from laidline.demo.papers import Paper
from laidline.demo.surface import Area, Field, surface

ELEVATION = math.radians(25)
UM_PER_PX = 13.0
"""Half the resolution of the papers' rig, so a 512 window covers the same 6.7 mm."""


def _lit(height: Field, paper: Paper, rng: np.random.Generator) -> Field:
    """Return the brightness, about 1 on a flat sheet, under a lamp at the top of the picture."""
    elevation = ELEVATION + rng.normal(0, 0.015)
    azimuth = rng.normal(0, 0.04)
    down, across = np.gradient(height)
    toward = down * math.cos(azimuth) + across * math.sin(azimuth)
    length = np.sqrt(1 + down**2 + across**2)
    direct = np.maximum(1 + toward / math.tan(elevation), 0) / length
    # A point is in shadow where the surface nearer the lamp rises above its ray.
    above_ray = height + np.arange(len(height), dtype=np.float32)[:, None] * math.tan(elevation)
    direct *= np.exp(-4 * np.minimum(np.maximum.accumulate(above_ray) - above_ray, 5))
    # A glint needs a facet that faces halfway between lamp and lens.
    halfway = (math.pi / 2 - elevation) / 2
    facing = (math.cos(halfway) + toward * math.sin(halfway)) / length
    glint = paper.gloss * np.exp(28 * (np.clip(facing, 0, 1) - 1))
    scattered = ndimage.gaussian_filter(direct, 4.0)
    share = min(paper.translucency, 0.9)
    return np.asarray(0.85 * ((1 - share) * direct + share * scattered) + glint + 0.15)


def photograph(
    paper: Paper,
    shape: tuple[int, int],
    rng: np.random.Generator,
    um_per_px: float = UM_PER_PX,
    turn: int = 0,
) -> NDArray[np.uint8]:
    """Return a new area of the sheet, with this capture's own fall-off, exposure, focus and noise.

    `turn` is the number of quarter turns of the sheet under the lamp, which stays at the top.
    """
    height, colour = surface(paper, Area(shape, um_per_px * rng.normal(1, 0.005), rng))
    light = _lit(np.rot90(height, turn), paper, rng) * np.rot90(colour, turn)
    down = np.linspace(-1, 1, shape[0], dtype=np.float32)[:, None]
    across = np.linspace(-1, 1, shape[1], dtype=np.float32)
    light *= 1 - rng.uniform(0.02, 0.12) * down - rng.uniform(0, 0.06) * (down**2 + across**2)
    light = ndimage.gaussian_filter(light, rng.uniform(0.5, 0.8))
    grey = rng.uniform(115, 150) * (light / light.mean()) ** rng.uniform(0.76, 0.84)
    grey += rng.uniform(0.6, 1.4) * rng.standard_normal(shape, np.float32)
    return np.asarray(np.clip(np.rint(grey), 0, 255), np.uint8)
