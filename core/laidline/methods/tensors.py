"""The steps that the PyTorch methods share: reduce, flat-field, cut tiles, run in batches."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from laidline.device import is_out_of_memory, turn_on
from laidline.domain.arrays import Grey
from laidline.errors import LaidlineError
from laidline.methods.base import Vectors, Windows
from laidline.methods.broad_tone import FLAT_FIELD_SIGMA, TILE, smoothing_matrix

CPU = torch.device("cpu")
_GPU_BATCH = 256


def reduced(windows: Windows, device: torch.device) -> Tensor:
    """Return (n, side, side) from 0 to 1, by the same bicubic reduction as Pillow's."""
    if device.type == "cpu":
        grey = torch.from_numpy(np.divide(windows.pixels, 65535, dtype=np.float32, order="C"))
    else:  # through int16, which every device can hold: half the transfer of floats
        signed = np.require(windows.pixels, requirements=["C", "W"]).view(np.int16)
        unsigned = torch.from_numpy(signed).to(device).to(torch.int32) & 0xFFFF
        grey = unsigned.float() / 65535
    if windows.reduction == 1:
        return grey
    return resized(grey, grey.shape[-1] // windows.reduction)


def resized(images: Tensor, size: int | list[int]) -> Tensor:
    """Return (n, rows, columns) images at another size, by a bicubic filter."""
    return functional.interpolate(images[:, None], size, mode="bicubic", antialias=True)[:, 0]


def reduced_arrays(windows: Windows) -> Iterator[Grey]:
    """Yield the reduced windows one at a time, for the published methods that work in NumPy."""
    for number in range(len(windows)):
        yield reduced(windows[number : number + 1], CPU)[0].numpy()


@lru_cache(maxsize=32)
def _gaussian(side: int, sigma: float, device: torch.device) -> Tensor:
    return torch.from_numpy(smoothing_matrix(side, sigma)).to(device)


def blurred(images: Tensor, sigma: float) -> Tensor:
    """Return the Gaussian mean around each pixel of (n, side, side) images."""
    weights = _gaussian(images.shape[-1], sigma, images.device)
    return weights @ images @ weights.T


def flat_field(images: Tensor) -> Tensor:
    """Return each pixel's contrast against its local mean, which exposure does not change."""
    return images / blurred(images, FLAT_FIELD_SIGMA).clamp_min(1e-5) - 1


def tiles(images: Tensor) -> Tensor:
    """Cut (n, side, side) images into (n, tiles, 64, 64), row by row."""
    return images.unfold(1, TILE, TILE).unfold(2, TILE, TILE).flatten(1, 2)


def in_batches(
    describe: Callable[[Windows], Tensor], windows: Windows, device: torch.device, cpu_batch: int
) -> Vectors:
    """Describe the windows a batch at a time, on the device. Lack of memory halves the batch."""
    size = min(cpu_batch if device.type == "cpu" else _GPU_BATCH, len(windows))
    rows: list[Vectors] = []
    done = 0
    while done < len(windows):
        try:
            with turn_on(device), torch.inference_mode():
                rows.append(describe(windows[done : done + size]).cpu().numpy())
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            if size == 1:
                raise LaidlineError(
                    "There is not enough memory to measure an image. Close other programs, and "
                    "try again."
                ) from error
            size //= 2
        else:
            done += size
    return np.concatenate(rows)
