"""Relief, the default: filter-bank statistics, whitened so that tiles of one image lie together.

This is the idea of Lackey, Grootveld and Klein, solved in closed form. It ignores exposure and
fall-off of the light. It depends on scale and on the direction of the light.
"""

from collections.abc import Iterator
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from laidline.device import best_device
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.loggabor import bands
from laidline.methods.tensors import TILE, blurred, flat_field, in_batches

OCTAVES = 5
SHRINKAGE = 0.1
DISTURBANCE_WEIGHT = 0.5
_TINY = 1e-6


def _tile_means(maps: Tensor) -> Tensor:
    """(..., side, side) to (..., tiles)."""
    across = maps.shape[-1] // TILE
    rows = torch.unflatten(maps, -2, (across, TILE)).sum(-2)
    return torch.unflatten(rows, -1, (across, TILE)).sum(-1).flatten(-2) / TILE**2


def tile_statistics(images: Tensor) -> Tensor:
    """(n, tiles, 144): strength, patchiness, two skews and persistence across scale, by band."""
    response = bands(flat_field(images), OCTAVES)
    real, imaginary = response.real.contiguous(), response.imag.contiguous()
    power = torch.addcmul(real * real, imaginary, imaginary)
    size = power.sqrt()
    mean, mean_power = _tile_means(size), _tile_means(power)
    sd = (mean_power - mean**2).clamp_min(0).sqrt() + _TINY
    together = _tile_means(size[:, :-1] * size[:, 1:]) - mean[:, :-1] * mean[:, 1:]
    statistics = [
        (mean + _TINY).log(),
        (sd / (mean + _TINY)).log(),
        _tile_means(real.mul_(size)) / (mean_power + _TINY**2),
        _tile_means(imaginary.mul_(size)) / (mean_power + _TINY**2),
        together / (sd[:, :-1] * sd[:, 1:]),
    ]
    return torch.cat(statistics, dim=1).flatten(1, 2).transpose(1, 2)


def _disturbed(images: Tensor) -> Iterator[Tensor]:
    """The same surfaces through another camera: tone curve, focus, noise and zoom."""
    yield images.clamp_min(0) ** 1.2
    yield blurred(images, 0.5)
    noise = torch.randn(images.shape[1:], generator=torch.Generator().manual_seed(0))
    yield images + noise.to(images.device) * images.mean((1, 2), keepdim=True) / 100
    side = images.shape[-1]
    zoomed = functional.interpolate(images[:, None], scale_factor=1.05, mode="bicubic")
    yield zoomed[:, 0, :side, :side]


def _variation(images: Tensor) -> Tensor:
    """What changes within one paper: rows for each tile, then for each disturbance."""
    statistics = tile_statistics(images)
    centre = statistics.mean(1, keepdim=True)
    shifts = [tile_statistics(copy).mean(1, keepdim=True) - centre for copy in _disturbed(images)]
    return torch.cat([statistics - centre, *shifts], dim=1)


def _second_moment(rows: Vectors) -> Distances:
    flat = rows.reshape(-1, rows.shape[-1]).astype(np.float64)
    return np.asarray(flat.T @ flat / len(flat))


class Relief:
    version = 1

    def __init__(self, weights: Weights, device: torch.device | None = None) -> None:
        self.weights = weights
        self.device = device or best_device()

    def fit(self, windows: Windows) -> Self:
        variation = in_batches(_variation, windows, self.device, cpu_batch=1)
        count = (windows.pixels.shape[-1] // windows.reduction // TILE) ** 2
        covariance = _second_moment(variation[:, :count])
        covariance += DISTURBANCE_WEIGHT**2 * _second_moment(variation[:, count:])
        spread = np.sqrt(np.diag(covariance)) + _TINY
        correlation = covariance / np.outer(spread, spread)
        shrunk = (1 - SHRINKAGE) * correlation + SHRINKAGE * np.eye(len(spread))
        values, axes = np.linalg.eigh(shrunk)
        whitening = (axes / np.sqrt(values)) @ axes.T / spread[:, None]
        weights = Weights("relief", {"whitening": whitening.astype(np.float32)})
        return type(self)(weights, self.device)

    def describe(self, windows: Windows) -> Vectors:
        whitening = torch.tensor(self.weights.arrays["whitening"], device=self.device)

        def vectors(images: Tensor) -> Tensor:
            return tile_statistics(images).mean(1) @ whitening

        return in_batches(vectors, windows, self.device, cpu_batch=1)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.euclidean(a, b)
