"""The steps that the PyTorch methods share: reduce, flat-field, cut tiles, run in batches."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from laidline.device import true_float32
from laidline.methods.base import Vectors, Windows

TILE = 64
FLAT_FIELD_SIGMA = 16.0


def reduced(windows: Windows, device: torch.device) -> Tensor:
    """(n, side, side) from 0 to 1, by the same bicubic reduction as Pillow's."""
    if device.type == "cpu":
        grey = torch.from_numpy(np.divide(windows.pixels, 65535, dtype=np.float32, order="C"))
    else:  # through int16, which every device can hold: half the transfer of floats
        signed = torch.from_numpy(
            np.require(windows.pixels, requirements=["C", "W"]).view(np.int16)
        ).to(device)
        grey = (signed.to(torch.int32) & 0xFFFF).float() / 65535
    if windows.reduction == 1:
        return grey
    side = grey.shape[-1] // windows.reduction
    return functional.interpolate(grey[:, None], (side, side), mode="bicubic", antialias=True)[:, 0]


def reduced_arrays(windows: Windows) -> Iterator[NDArray[np.float32]]:
    """The reduced windows one at a time, for the methods that work in NumPy."""
    for number in range(len(windows)):
        yield reduced(windows[number : number + 1], torch.device("cpu"))[0].numpy()


@lru_cache(maxsize=32)
def _gaussian(side: int, sigma: float, device: torch.device) -> Tensor:
    places = torch.arange(side, device=device, dtype=torch.float32)
    weights = torch.softmax(-0.5 * ((places[:, None] - places) / sigma) ** 2, dim=1)
    # Far weights would be denormal numbers, on which processors are many times slower.
    return torch.where(weights < 1e-12, 0.0, weights)


def blurred(images: Tensor, sigma: float) -> Tensor:
    """Gaussian mean of the pixels inside square images, so that edges do not darken."""
    weights = _gaussian(images.shape[-1], sigma, images.device)
    return weights @ images @ weights.T


def flat_field(images: Tensor) -> Tensor:
    """Contrast against the local mean. Exposure and fall-off go; relief stays."""
    return images / blurred(images, FLAT_FIELD_SIGMA).clamp_min(1e-5) - 1


def tiles(images: Tensor) -> Tensor:
    """(n, side, side) to (n, tiles, 64, 64), row by row."""
    return images.unfold(1, TILE, TILE).unfold(2, TILE, TILE).flatten(1, 2)


def in_batches(
    describe: Callable[[Tensor], Tensor], windows: Windows, device: torch.device, cpu_batch: int
) -> Vectors:
    """Apply `describe` to the reduced windows. Running out of memory halves the batch."""
    batch = cpu_batch if device.type == "cpu" else 256
    rows: list[Vectors] = []
    done = 0
    with true_float32():
        while done < len(windows):
            try:
                rows.append(describe(reduced(windows[done : done + batch], device)).cpu().numpy())
            except torch.OutOfMemoryError:
                if batch == 1:
                    raise
                batch //= 2
            else:
                done += batch
    return np.concatenate(rows)
