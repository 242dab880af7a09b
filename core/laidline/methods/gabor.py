"""Gabor features as in Lou and others: mean and spread of 4 scales × 6 angles, flat-fielded."""

import torch
from torch import Tensor

from laidline.device import best_device
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.loggabor import octaves
from laidline.methods.tensors import flat_field, in_batches

OCTAVES = 4


def _vectors(images: Tensor) -> Tensor:
    sizes = [torch.hypot(*parts).flatten(2) for parts in octaves(flat_field(images), OCTAVES)]
    spreads = [(size - size.mean(2, keepdim=True)).square().mean(2).sqrt() for size in sizes]
    return torch.cat([*(size.mean(2) for size in sizes), *spreads], dim=1)


class Gabor:
    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def describe(self, windows: Windows) -> Vectors:
        return in_batches(_vectors, windows, best_device(), cpu_batch=1)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.euclidean(a, b)
