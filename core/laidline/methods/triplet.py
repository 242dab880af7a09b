"""The triplet network of Lackey, Grootveld and Klein (2020), Figure 4."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from laidline.device import best_device
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.tensors import CPU, flat_field, in_batches, reduced, tiles


class Network(nn.Module):
    """Four convolutions and a dense layer: 171,152 parameters at the paper's length of 16."""

    def __init__(self, length: int = 16) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            [
                nn.Conv2d(1, 16, kernel_size=5, padding=2),
                nn.Conv2d(16, 32, kernel_size=5, padding=2),
                nn.Conv2d(32, 64, kernel_size=5, padding=2),
                nn.Conv2d(64, 128, kernel_size=3, padding=1),
            ]
        )
        self.dense = nn.Linear(2048, length)

    def forward(self, batch: Tensor) -> Tensor:
        """Turn (n, 64, 64) tiles into (n, length) unit vectors."""
        maps = batch[:, None].contiguous(memory_format=torch.channels_last)
        for convolution in self.convolutions:
            maps = functional.avg_pool2d(convolution(maps).relu_(), 2)
        # Height, width, channel: the order of the authors' Keras weights.
        flat = maps.permute(0, 2, 3, 1).flatten(1)
        return functional.normalize(self.dense(flat).float())

    @classmethod
    def from_weights(cls, weights: Weights) -> "Network":
        """Return a network on the CPU with these weights, whatever their vectors' length."""
        network = cls(len(weights.arrays["dense.bias"]))
        network.load_state_dict({name: torch.tensor(a) for name, a in weights.arrays.items()})
        return network

    def to_weights(self, *, flat_fielded: bool) -> Weights:
        """Return a copy of the weights, which says how the network's input is prepared."""
        arrays = {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}
        return Weights("triplet", arrays, {"flat_fielded": flat_fielded})


def compressed(contrast: Tensor) -> Tensor:
    """Bring the relief of glossy and of embossed papers into one range."""
    return torch.asinh(20 * contrast)


class Triplet:
    """Runs the network over a window's tiles. It depends on scale and on the light's direction."""

    version = 1

    def __init__(self, weights: Weights, device: torch.device | None = None) -> None:
        self.weights = weights
        self._device = device
        self._networks = {CPU: Network.from_weights(weights).eval()}
        """One for each device used, since a method is kept for longer than a choice of device."""

    def _vectors(self, device: torch.device, windows: Windows) -> Tensor:
        if device not in self._networks:
            self._networks[device] = Network.from_weights(self.weights).to(device).eval()
        images = reduced(windows, device)
        if self.weights.settings["flat_fielded"]:
            images = compressed(flat_field(images))
        embedded: Tensor = self._networks[device](tiles(images).flatten(0, 1))
        return torch.unflatten(embedded, 0, (len(images), -1)).mean(1) / 2

    def describe(self, windows: Windows) -> Vectors:
        """Return half the mean of each window's tile vectors, so that distances run from 0 to 1."""
        device = self._device or best_device()
        return in_batches(partial(self._vectors, device), windows, device, cpu_batch=4)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return Euclidean distances."""
        return metrics.euclidean(a, b)
