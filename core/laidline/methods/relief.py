"""Relief, the default: filter-bank statistics, whitened so that tiles of one image lie together.

This is the idea of Lackey, Grootveld and Klein, solved in closed form. It ignores exposure and
fall-off of the light. It depends on scale and on the direction of the light.
"""

from typing import Self

import numpy as np
import torch
from torch import Tensor

from laidline.device import best_device
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.disturbances import WEIGHTS, disturbed
from laidline.methods.loggabor import octaves
from laidline.methods.marks import find_marks, painted_out
from laidline.methods.tensors import TILE, flat_field, in_batches

OCTAVES = 5
SHRINKAGE = 0.1
_TINY = 1e-6


def _tile_means(maps: Tensor, across: int) -> Tensor:
    """(..., side, side) to (..., tiles)."""
    rows = torch.unflatten(maps, -2, (across, -1)).mean(-2)
    return torch.unflatten(rows, -1, (across, -1)).mean(-1).flatten(-2)


def _spread(size: Tensor, across: int) -> tuple[Tensor, Tensor, Tensor]:
    """Each tile's mean, mean square and standard deviation."""
    mean, power = _tile_means(size, across), _tile_means(size * size, across)
    return mean, power, (power - mean**2).clamp_min(0).sqrt() + _TINY


def tile_statistics(images: Tensor) -> Tensor:
    """(n, tiles, 144): strength, patchiness, two skews and persistence across scale, by band."""
    across, statistics, finer = images.shape[-1] // TILE, [], None
    for real, imaginary in octaves(flat_field(images), OCTAVES):
        size = torch.addcmul(real * real, imaginary, imaginary).sqrt_()
        mean, power, sd = _spread(size, across)
        statistics += [(mean + _TINY).log(), (sd / (mean + _TINY)).log()]
        statistics += [
            _tile_means(part * size, across) / (power + _TINY**2) for part in (real, imaginary)
        ]
        if finer is not None:
            step = finer.shape[-1] // size.shape[-1]
            finer = finer[..., ::step, ::step]
            finer_mean, _, finer_sd = _spread(finer, across)
            statistics.append(
                (_tile_means(finer * size, across) - finer_mean * mean) / (finer_sd * sd)
            )
        finer = size
    return torch.cat(statistics, dim=1).transpose(1, 2)


def _variation(images: Tensor) -> Tensor:
    """The mean, then what changes within one paper: by tile, then by disturbance."""
    images = painted_out(images, find_marks(images)[0])
    statistics = tile_statistics(images)
    centre = statistics.mean(1, keepdim=True)
    shifts = [tile_statistics(copy).mean(1, keepdim=True) - centre for copy in disturbed(images)]
    return torch.cat([centre, statistics - centre, *shifts], dim=1)


def _second_moment(rows: Vectors) -> Distances:
    flat = rows.reshape(-1, rows.shape[-1]).astype(np.float64)
    return np.asarray(flat.T @ flat / len(flat))


class Relief:
    version = 1

    def __init__(self, weights: Weights, device: torch.device | None = None) -> None:
        self.weights = weights
        self.device = device or best_device()

    def fit(self, windows: Windows) -> Self:
        rows = in_batches(_variation, windows, self.device, cpu_batch=1)
        centre, variation = rows[:, 0].mean(0), rows[:, 1:]
        count = (windows.pixels.shape[-1] // windows.reduction // TILE) ** 2
        covariance = _second_moment(variation[:, :count])
        covariance += _second_moment(variation[:, count:] * np.array(WEIGHTS, np.float32)[:, None])
        spread = np.sqrt(np.diag(covariance)) + _TINY
        correlation = covariance / np.outer(spread, spread)
        shrunk = (1 - SHRINKAGE) * correlation + SHRINKAGE * np.eye(len(spread))
        values, axes = np.linalg.eigh(shrunk)
        whitening = (axes / np.sqrt(values)) @ axes.T / spread[:, None]
        weights = Weights("relief", {"centre": centre, "whitening": whitening.astype(np.float32)})
        return type(self)(weights, self.device)

    def describe(self, windows: Windows) -> Vectors:
        centre, whitening = (
            torch.tensor(self.weights.arrays[name], device=self.device)
            for name in ("centre", "whitening")
        )

        def vectors(images: Tensor) -> Tensor:
            pixels, marked = find_marks(images)
            shares = ~marked / (~marked).sum(1, keepdim=True)
            statistics = tile_statistics(painted_out(images, pixels)) - centre
            return (statistics * shares[..., None]).sum(1) @ whitening

        return in_batches(vectors, windows, self.device, cpu_batch=1)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.euclidean(a, b)
