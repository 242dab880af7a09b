"""What the training loop needs from a recipe, and what a recipe needs to know of the data."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from laidline.device import has_native_bf16
from laidline.domain.arrays import Positions
from laidline.methods.base import Windows
from laidline.methods.triplet import Network


@dataclass(frozen=True)
class Data:
    """The windows to train on, with a label and a family for each."""

    windows: Iterable[Windows]
    """In pieces, so that only the reduced copies are ever all in memory."""
    labels: Positions
    """Tiles with one label belong together. Without known groups, one label an image."""
    families: Positions
    """A family is never split between training and validation."""


class Recipe(Protocol):
    """One way to draw batches, to step and to validate."""

    flat_fielded: bool
    tiles_per_step: int
    steps_per_check: int
    patience: int
    """Checks without a better score before training stops."""
    max_checks: int
    averaging: float
    """How much of the kept model is its own past at each step. 0 keeps the latest weights."""
    trained_on: Positions

    def new_network(self) -> Network:
        """Return a network with random weights."""
        ...

    def optimiser(self, network: Network) -> torch.optim.Optimizer:
        """Return the optimiser of the network's weights."""
        ...

    def backward(self, network: Network, generator: torch.Generator) -> Tensor:
        """Leave one batch's gradients in the network, and return its loss."""
        ...

    def validation_mrr(self, network: Network) -> float:
        """Return the mean reciprocal rank of held-out tiles, from 0 to 1."""
        ...


def embed(network: Network, tiles: Tensor) -> Tensor:
    """Return the tiles' vectors as float32, computed in bf16 where the hardware has it."""
    if not has_native_bf16(tiles.device):
        return torch.as_tensor(network(tiles))
    with torch.autocast(tiles.device.type, torch.bfloat16):
        return torch.as_tensor(network(tiles)).float()


def initialised(network: Network, draw_weights: Callable[[Tensor], Tensor]) -> Network:
    """Return the network with zero biases, and its other weights drawn in place."""
    for name, parameter in network.named_parameters():
        if name.endswith("bias"):
            nn.init.zeros_(parameter)
        else:
            draw_weights(parameter)
    return network


def renumbered(labels: Positions, device: torch.device) -> Tensor:
    """Return the labels on the device, numbered from 0 with no gaps."""
    _, numbers = np.unique(labels, return_inverse=True)
    return torch.from_numpy(numbers).to(device)
