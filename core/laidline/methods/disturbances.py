"""The same surfaces as another camera would give them."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional

from laidline.methods.tensors import blurred

WEIGHTS = (1.0, 0.5, 0.5, 1.0, 1.0)
"""How much each disturbance counts. Ignoring blur and noise in full would cost fine detail."""


def _compressed(images: Tensor) -> Tensor:
    """What JPEG does at a quality near 85: round the cosines of each 8×8 block."""
    steps = torch.arange(8.0, device=images.device)
    cosines = functional.normalize(torch.cos(math.pi * steps[:, None] * (steps + 0.5) / 8))
    quantum = (3 + 2 * (steps[:, None] + steps)) / 255
    blocks = cosines @ images.unfold(1, 8, 8).unfold(2, 8, 8) @ cosines.T
    blocks = cosines.T @ ((blocks / quantum).round() * quantum) @ cosines
    return blocks.transpose(2, 3).reshape(images.shape)


def disturbed(images: Tensor) -> Iterator[Tensor]:
    """Another tone curve, focus, noise, zoom and compression."""
    yield images.clamp_min(0) ** 1.2
    yield blurred(images, 0.5)
    noise = torch.randn(images.shape[1:], generator=torch.Generator().manual_seed(0))
    yield images + noise.to(images.device) * images.mean((1, 2), keepdim=True) / 100
    side = images.shape[-1]
    zoomed = functional.interpolate(images[:, None], scale_factor=1.05, mode="bicubic")
    yield zoomed[:, 0, :side, :side]
    yield _compressed(images)
