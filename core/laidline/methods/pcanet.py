"""PCANet as in Lou and others: two stages of eight learned 7×7 filters, then histograms of signs.

The paper keeps a histogram for each of 4×4 blocks, 32,768 numbers. Where a block lies says
nothing about a texture, so they are summed, which leaves 2,048.
"""

from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from laidline.device import best_device
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.tensors import CPU, in_batches, reduced

FILTERS = 8
PATCH = 7
_SECOND_STAGE_PX = 128
"""The second stage is fitted on a corner of each window, since it has eight maps of each."""


def leading_filters(maps: Tensor) -> Tensor:
    """Return the (8, 1, 7, 7) leading eigenvectors of the patches of (n, 1, side, side) maps."""
    scatter = torch.zeros(PATCH**2, PATCH**2, dtype=torch.float64)
    for each in maps:
        patches = functional.unfold(each[None], PATCH, stride=3)[0].double()
        patches -= patches.mean(0)
        scatter += patches @ patches.T
    filters: Tensor = torch.linalg.eigh(scatter)[1].flip(1)[:, :FILTERS].T
    # An eigenvector's sign is arbitrary; fix it so that every machine gives the same codes.
    filters = filters * filters.gather(1, filters.abs().argmax(1, keepdim=True)).sign()
    return filters.float().reshape(FILTERS, 1, PATCH, PATCH)


def _stage(maps: Tensor, filters: Tensor) -> Tensor:
    return functional.conv2d(maps - maps.mean((2, 3), keepdim=True), filters)


def sign_histograms(responses: Tensor) -> Tensor:
    """Count each byte of signs in (maps, 8, rows, columns) responses, as (maps, 256) shares."""
    bits = 2 ** torch.arange(FILTERS, device=responses.device, dtype=torch.int16)[:, None]
    codes = ((responses.flatten(2) > 0) * bits).sum(1)
    return torch.stack([row.bincount(minlength=256) for row in codes]) / codes.shape[1]


class PcaNet:
    """Histograms of the signs of learned filters. Exposure changes nothing."""

    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def fit(self, windows: Windows) -> Self:
        """Return the method with both stages' filters learned from these windows."""
        each = [reduced(windows[number : number + 1], CPU) for number in range(len(windows))]
        images = torch.cat(each)[:, None]
        first = leading_filters(images)
        corners = images[..., :_SECOND_STAGE_PX, :_SECOND_STAGE_PX]
        second = leading_filters(_stage(corners, first).flatten(0, 1)[:, None])
        return type(self)(Weights("pcanet", {"filters": np.stack([first.numpy(), second.numpy()])}))

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 2048) shares, each row of which sums to 1."""
        device = best_device()

        def vectors(batch: Windows) -> Tensor:
            first, second = torch.tensor(self.weights.arrays["filters"], device=device)
            maps = _stage(reduced(batch, device)[:, None], first).flatten(0, 1)[:, None]
            return sign_histograms(_stage(maps, second)).reshape(len(batch), -1) / FILTERS

        return in_batches(vectors, windows, device, cpu_batch=1)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return χ² distances."""
        return metrics.chi_squared(a, b)
