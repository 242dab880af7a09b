"""PCANet as in Lou and others: two stages of eight learned 7×7 filters, then histograms of signs.

The paper keeps a histogram for each of 4×4 blocks, 32,768 numbers. Where a block lies says
nothing about a texture, so they are summed, which leaves 2,048.
"""

from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from laidline.device import best_device, true_float32
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.tensors import in_batches, reduced

FILTERS, PATCH = 8, 7


def leading_filters(maps: Tensor) -> Tensor:
    """(8, 1, 7, 7): the leading eigenvectors of the mean-removed patches of (n, 1, side, side)."""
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
    """(maps, 8, rows, columns) to (maps, 256): how often each byte of eight signs occurs."""
    bits = 2 ** torch.arange(FILTERS, device=responses.device, dtype=torch.int16)[:, None]
    codes = ((responses.flatten(2) > 0) * bits).sum(1)
    return torch.stack([row.bincount(minlength=256) for row in codes]) / codes.shape[1]


class PcaNet:
    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def fit(self, windows: Windows) -> Self:
        with true_float32():
            images = torch.cat(
                [reduced(windows[n : n + 1], torch.device("cpu")) for n in range(len(windows))]
            )
            first = leading_filters(images[:, None])
            second = leading_filters(
                _stage(images[:, None, :128, :128], first).flatten(0, 1)[:, None]
            )
        return type(self)(Weights("pcanet", {"filters": np.stack([first.numpy(), second.numpy()])}))

    def describe(self, windows: Windows) -> Vectors:
        device = best_device()
        first, second = torch.tensor(self.weights.arrays["filters"], device=device)

        def vectors(images: Tensor) -> Tensor:
            maps = _stage(images[:, None], first).flatten(0, 1)[:, None]
            return sign_histograms(_stage(maps, second)).reshape(len(images), -1) / FILTERS

        return in_batches(vectors, windows, device, cpu_batch=1)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.chi_squared(a, b)
