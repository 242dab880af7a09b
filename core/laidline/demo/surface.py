"""A fresh area of a simulated paper, as a height field and a colour."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from laidline.demo.papers import Paper

Field: TypeAlias = NDArray[np.floating]


@dataclass(frozen=True)
class Area:
    """The piece of the sheet under the microscope, and the chance that decides its detail."""

    shape: tuple[int, int]
    um_per_px: float
    rng: np.random.Generator

    def noise(
        self, wavelength_um: float, octaves: float, stretch: float = 1.0, angle: float = 0.0
    ) -> Field:
        """Return Gaussian noise of unit variance about one wavelength, drawn out along `angle`."""
        down = fft.fftfreq(self.shape[0]).astype(np.float32)[:, None]
        across = fft.rfftfreq(self.shape[1]).astype(np.float32)
        along = (across * math.cos(angle) + down * math.sin(angle)) * math.sqrt(stretch)
        normal = (down * math.cos(angle) - across * math.sin(angle)) / math.sqrt(stretch)
        radius = np.sqrt(along**2 + normal**2) * (wavelength_um / self.um_per_px) + 1e-6
        gain = np.exp(-np.minimum(0.5 * (np.log2(radius) / octaves) ** 2, 40)) / radius
        white = self.rng.standard_normal((*gain.shape, 2), np.float32).view(np.complex64)[..., 0]
        field = fft.irfft2(white * gain, self.shape)
        return np.asarray(field / field.std(), np.float32)

    def count(self, per_mm2: float) -> int:
        """Draw how many things of this density fall in the area."""
        return int(self.rng.poisson(per_mm2 * math.prod(self.shape) * (self.um_per_px / 1e3) ** 2))

    def marks(self, down: Field, across: Field, weights: Field, width_um: float) -> Field:
        """Return soft dots at the given pixel positions, which wrap round the edges."""
        rows, columns = self.shape
        flat = down.astype(int) % rows * columns + across.astype(int) % columns
        dots = np.bincount(flat.ravel(), weights.ravel(), rows * columns).reshape(self.shape)
        sigma = max(0.4 * width_um / self.um_per_px, 0.6)
        return np.asarray(ndimage.gaussian_filter(dots.astype(np.float32), sigma, mode="wrap"))


def _at_slope(layer: Field, slope: float) -> Field:
    measured = math.hypot(np.diff(layer, axis=0).std(), np.diff(layer, axis=1).std())
    return layer * np.float32(slope / max(measured, 1e-9))


def _skewed(layer: Field, skew: float) -> Field:
    """Sharpen the peaks (above 0) or the hollows (below) of a layer of unit variance."""
    return np.asarray(layer + np.float32(skew) * np.sqrt(layer**2 + 0.3))


def _fibres(paper: Paper, area: Area) -> Field:
    count = area.count(paper.fibres_per_mm2)
    steps = max(int(paper.fibre_length_um / area.um_per_px), 2)
    spread = 1.6 * max(1 - paper.fibre_alignment, 0.1)
    along = np.linspace(-1, 1, steps, dtype=np.float32)
    heading, bend, down, across, thickness = area.rng.standard_normal((5, count, 1), np.float32)
    headings = paper.machine_angle + spread * heading + 0.45 * bend * along
    return area.marks(
        np.cumsum(np.sin(headings), axis=1) + 1e4 * np.abs(down),
        np.cumsum(np.cos(headings), axis=1) + 1e4 * np.abs(across),
        np.exp(0.5 * thickness) * (1 - along**4),
        paper.fibre_width_um,
    )


def _stipple(paper: Paper, area: Area) -> Field:
    layer = area.noise(paper.stipple_um, paper.stipple_octaves, paper.stretch, paper.machine_angle)
    creased = (1 - abs(paper.stipple_crease)) * layer + 2 * paper.stipple_crease * np.abs(layer)
    return _skewed(creased - creased.mean(), paper.stipple_skew)


def _pattern(paper: Paper, area: Area) -> Field:
    down, across = np.indices(area.shape, np.float32) * (area.um_per_px / paper.pattern_um)
    cos = math.cos(paper.pattern_angle)
    sin = math.sin(paper.pattern_angle)

    def phase(periods: Field) -> Field:
        wobble = paper.pattern_wobble * area.noise(6 * paper.pattern_um, 0.7)
        return 2 * math.pi * (periods + wobble + area.rng.random())

    u = phase(across * cos + down * sin) / paper.pattern_aspect
    v = phase(down * cos - across * sin)
    if paper.finish == "laid":
        return _skewed(1.4 * np.cos(v), paper.pattern_sharpness)
    if paper.finish == "wove":
        return _skewed(np.cos(u) + np.cos(v), paper.pattern_sharpness)
    honeycomb = np.cos(u) + np.cos(u / 2 + v * 0.866) + np.cos(u / 2 - v * 0.866)
    return _skewed(honeycomb, -0.55 + 0.5 * paper.pattern_sharpness)


def surface(paper: Paper, area: Area) -> tuple[Field, Field]:
    """Return the height in pixels, and the share of light that each point gives back, about 1."""
    fibres = _fibres(paper, area)
    cloud = area.noise(700, 1.2)
    formation = area.noise(
        paper.formation_um, paper.formation_octaves, paper.stretch, paper.machine_angle
    )
    grain = area.noise(paper.grain_um, 0.8) * np.exp(paper.grain_patchiness * cloud)
    height = _at_slope(formation, paper.formation_slope) + _at_slope(grain, paper.grain_slope)
    height += _at_slope(fibres, paper.fibre_slope)
    if paper.stipple_slope:
        height += _at_slope(_stipple(paper, area), paper.stipple_slope)
    if paper.pattern_slope:
        height += _at_slope(_pattern(paper, area), paper.pattern_slope)

    down, across, size = area.rng.random((3, area.count(paper.specks_per_mm2)), np.float32)
    specks = area.marks(down * area.shape[0], across * area.shape[1], 6 * size**3, 22)
    colour = paper.mottle * cloud + paper.speck_brightness * specks
    colour += paper.fibre_tint * (fibres - fibres.mean()) / (fibres.std() + 1e-9)
    return height, np.exp(np.clip(colour, -2, 1))
