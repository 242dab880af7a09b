"""A bank of one-sided log-Gabor filters, applied by FFT."""

import math
from functools import lru_cache

import torch
from torch import Tensor

ANGLES = 6
FINEST_CYCLES_PER_PX = 0.35


@lru_cache(maxsize=8)
def _bank(side: int, octaves: int, device: torch.device) -> Tensor:
    frequencies = torch.fft.fftfreq(side, dtype=torch.float64)
    down, across = torch.meshgrid(frequencies, frequencies, indexing="ij")
    octave = torch.log2(FINEST_CYCLES_PER_PX / torch.hypot(down, across).clamp_min(1e-12))
    radial = torch.exp(-0.5 * ((octave - torch.arange(octaves)[:, None, None]) / 0.5) ** 2)
    spacing = math.pi / ANGLES
    offset = torch.atan2(down, across) - spacing * torch.arange(ANGLES)[:, None, None]
    offset = torch.remainder(offset + math.pi, 2 * math.pi) - math.pi
    angular = torch.exp(-0.5 * (offset / (0.6 * spacing)) ** 2)
    bank = radial[:, None] * angular
    return torch.where(bank < 1e-9, 0.0, bank).float().to(device)  # no slow denormal numbers


def bands(images: Tensor, octaves: int) -> Tensor:
    """Complex responses, (n, octaves, angles, side, side), finest octave first."""
    spectrum = torch.fft.fft2(images)[:, None, None]
    responses: Tensor = torch.fft.ifft2(spectrum * _bank(images.shape[-1], octaves, images.device))
    return responses
