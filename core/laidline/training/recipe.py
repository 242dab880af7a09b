"""What the training loop needs from a recipe, and what a recipe needs to know of the data."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from laidline.device import has_native_bf16
from laidline.methods.base import Windows
from laidline.methods.triplet import Network


@dataclass(frozen=True)
class Data:
    windows: Iterable[Windows]
    """In pieces, so that only the reduced copies are ever all in memory."""
    labels: NDArray[np.intp]
    """Tiles with one label belong together. Without known groups, one label an image."""
    families: NDArray[np.intp]
    """A family is never split between training and validation."""


class Recipe(Protocol):
    flat_fielded: bool
    tiles_per_step: int
    steps_per_check: int
    patience: int
    """Checks without a better score before training stops."""
    max_checks: int
    averaging: float
    """How much of the kept model is its own past at each step. 0 keeps the latest weights."""
    trained_on: NDArray[np.intp]

    def new_network(self) -> Network: ...

    def optimiser(self, network: Network) -> torch.optim.Optimizer: ...

    def backward(self, network: Network, generator: torch.Generator) -> Tensor:
        """Leave one batch's gradients in the network, and give its loss."""
        ...

    def validation_mrr(self, network: Network) -> float: ...


def embed(network: Network, tiles: Tensor) -> Tensor:
    """In mixed precision where the hardware has it. The vectors come out as float32."""
    if not has_native_bf16(tiles.device):
        return torch.as_tensor(network(tiles))
    with torch.autocast(tiles.device.type, torch.bfloat16):
        return torch.as_tensor(network(tiles)).float()


def renumbered(labels: NDArray[np.intp], device: torch.device) -> Tensor:
    return torch.from_numpy(np.unique(labels, return_inverse=True)[1]).to(device)
