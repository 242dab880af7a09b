"""The triplet network of Lackey, Grootveld and Klein (2020), Figure 4."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from laidline.device import best_device
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.tensors import flat_field, in_batches, tiles


class Network(nn.Module):
    """(n, 64, 64) tiles to unit vectors. 171,152 parameters at the paper's length of 16."""

    def __init__(self, length: int = 16) -> None:
        super().__init__()
        shapes = [(1, 16, 5), (16, 32, 5), (32, 64, 5), (64, 128, 3)]
        self.convolutions = nn.ModuleList(nn.Conv2d(*s, padding=s[2] // 2) for s in shapes)
        self.dense = nn.Linear(2048, length)

    def forward(self, batch: Tensor) -> Tensor:
        maps = batch[:, None].contiguous(memory_format=torch.channels_last)
        for convolution in self.convolutions:
            maps = functional.avg_pool2d(convolution(maps).relu_(), 2)
        # Height, width, channel: the order of the authors' Keras weights.
        return functional.normalize(self.dense(maps.permute(0, 2, 3, 1).flatten(1)).float())

    @classmethod
    def from_weights(cls, weights: Weights) -> "Network":
        network = cls(len(weights.arrays["dense.bias"]))
        network.load_state_dict({name: torch.tensor(a) for name, a in weights.arrays.items()})
        return network

    def to_weights(self, *, flat_fielded: bool) -> Weights:
        arrays = {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}
        return Weights("triplet", arrays, {"flat_fielded": flat_fielded})


def compressed(contrast: Tensor) -> Tensor:
    """Bring the relief of glossy and of embossed papers into one range."""
    return torch.asinh(20 * contrast)


class Triplet:
    version = 1

    def __init__(self, weights: Weights, device: torch.device | None = None) -> None:
        self.weights = weights
        self.device = device or best_device()
        self.network = Network.from_weights(weights).to(self.device).eval()

    def _vectors(self, images: Tensor) -> Tensor:
        if self.weights.settings["flat_fielded"]:
            images = compressed(flat_field(images))
        embedded: Tensor = self.network(tiles(images).flatten(0, 1))
        return torch.unflatten(embedded, 0, (len(images), -1)).mean(1) / 2

    def describe(self, windows: Windows) -> Vectors:
        """Half the mean of the tile vectors, so that distances run from 0 to 1."""
        return in_batches(self._vectors, windows, self.device, cpu_batch=4)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.euclidean(a, b)
