"""A bank of one-sided log-Gabor filters, applied by FFT."""

import math
from collections.abc import Iterator
from functools import lru_cache

import torch
from torch import Tensor

ANGLES = 6
FINEST_CYCLES_PER_PX = 0.35


@lru_cache(maxsize=8)
def _bank(side: int, count: int, device: torch.device) -> Tensor:
    frequencies = torch.fft.fftfreq(side, dtype=torch.float64)
    down, across = torch.meshgrid(frequencies, frequencies, indexing="ij")
    octave = torch.log2(FINEST_CYCLES_PER_PX / torch.hypot(down, across).clamp_min(1e-12))
    radial = torch.exp(-0.5 * ((octave - torch.arange(count)[:, None, None]) / 0.5) ** 2)
    spacing = math.pi / ANGLES
    offset = torch.atan2(down, across) - spacing * torch.arange(ANGLES)[:, None, None]
    offset = torch.remainder(offset + math.pi, 2 * math.pi) - math.pi
    angular = torch.exp(-0.5 * (offset / (0.6 * spacing)) ** 2)
    bank = radial[:, None] * angular
    return torch.where(bank < 1e-9, 0.0, bank).float().to(device)  # no slow denormal numbers


def _low_half(spectrum: Tensor) -> Tensor:
    quarter = spectrum.shape[-1] // 4
    rows = torch.cat([spectrum[..., :quarter, :], spectrum[..., -quarter:, :]], -2)
    return torch.cat([rows[..., :quarter], rows[..., -quarter:]], -1)


def octaves(images: Tensor, count: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Real and imaginary responses, (n, angles, side, side), finest octave first.

    From the third on, an octave has nothing above a quarter of a cycle a pixel. It is given at
    every other pixel, which loses nothing and takes a quarter of the work.
    """
    spectrum = torch.fft.fft2(images, norm="forward")[:, None]
    for number, filters in enumerate(_bank(images.shape[-1], count, images.device)):
        spectrum = _low_half(spectrum) if number == 2 else spectrum
        response = torch.fft.ifft2(
            spectrum * (filters if number < 2 else _low_half(filters)), norm="forward"
        )
        yield response.real.contiguous(), response.imag.contiguous()
