"""DINOv2-small (Oquab and others, 2023), in place of the AlexNet that Lou and others used.

The vector is the mean patch token after layers 6, 9 and 12. The last layer alone knows more of
what a thing is than of its texture.
"""

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from laidline.device import best_device, turn_on
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows, reads_area
from laidline.methods.download import FOLDER_VARIABLE, Pretrained, model_folder
from laidline.methods.tensors import in_batches, reduced, resized
from laidline.progress import Progress, silent

DINOV2 = Pretrained(
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    sha256_by_file={
        "config.json": "1809f83e3bdb1609a501a610ad4a742f4fd8ae44d72ca4aa0df52d1f2ac8628d",
        "model.safetensors": "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    },
)
LAYERS = (6, 9, 12)
SIDE = 224
_PATCH_PX = 14
_CHANNEL_MEANS = (0.485, 0.456, 0.406)
_CHANNEL_SPREADS = (0.229, 0.224, 0.225)
_SHRUNK_SIDE = 154
_FLOOR = 0.5
"""The variation that every direction is taken to have, as a share of the mean of those seen."""

_loading = Lock()


@cache
def _network(folder: Path, device: torch.device) -> Any:
    from transformers import Dinov2Model, logging

    quiet: Any = logging
    quiet.disable_progress_bar()
    network: Any = Dinov2Model.from_pretrained(folder, use_safetensors=True, local_files_only=True)
    with turn_on(device):
        return network.to(device).eval()


def _patches(images: Tensor, scale: float) -> tuple[int, int]:
    rows, columns = (round(side * scale / _PATCH_PX) for side in images.shape[1:])
    return rows, columns


def _patch_tokens(network: Any, images: Tensor, scale: float) -> list[Tensor]:
    """Return each layer's (n, patches, 384) tokens for images from 0 to 1, resized by `scale`."""
    means = torch.tensor(_CHANNEL_MEANS, device=images.device)[:, None, None]
    spreads = torch.tensor(_CHANNEL_SPREADS, device=images.device)[:, None, None]
    size = [_PATCH_PX * patches for patches in _patches(images, scale)]
    colour = (resized(images, size)[:, None] - means) / spreads
    states = network(pixel_values=colour, output_hidden_states=True).hidden_states
    return [network.layernorm(states[layer])[:, 1:] for layer in LAYERS]


def _joined(by_layer: list[Tensor]) -> Tensor:
    return torch.cat([functional.normalize(vectors) for vectors in by_layer], dim=1)


def _as_photographed(network: Any, windows: Windows, device: torch.device) -> Tensor:
    images = reduced(windows, device)
    layers = _patch_tokens(network, images, SIDE / images.shape[-1])
    return _joined([tokens.mean(1) for tokens in layers])


def _of_clear_areas(network: Any, windows: Windows, device: torch.device, side: int) -> Tensor:
    """Average the patches that touch nothing that is left out. A window is seen at `side`."""
    scale = side * windows.reduction / windows.pixels.shape[-1]
    rows = []
    for area in windows.clear_areas():
        image = torch.from_numpy(area.grey)[None].to(device)
        left_out = torch.from_numpy(area.left_out)[None].float()
        touched = functional.adaptive_max_pool2d(left_out, _patches(image, scale)).flatten(1)
        shares = (1.001 - touched).to(device)[..., None]
        layers = _patch_tokens(network, image, scale)
        rows.append(_joined([(tokens * shares).sum(1) for tokens in layers]))
    return torch.cat(rows)


class Cnn:
    """A general vision network.

    Once it is fitted, as it is inside `combined`, it looks at the clear area as relief does,
    and counts for less the directions in which magnification moves a collection's vectors.
    """

    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def fetch(self, progress: Progress) -> Path:
        """Return the folder of the network's files, downloading them if need be."""
        return model_folder(DINOV2, os.environ.get(FOLDER_VARIABLE), progress)

    def _run(
        self, pooled: Callable[[Any, Windows, torch.device], Tensor], windows: Windows
    ) -> Vectors:
        device = best_device()
        folder = self.fetch(silent)
        with _loading:  # transformers changes PyTorch's global state while it loads
            network = _network(folder, device)
        return in_batches(
            lambda batch: pooled(network, batch, device), windows, device, cpu_batch=4
        )

    def fit(self, windows: Windows) -> Self:
        """Return the method, whitened by how these windows' vectors move when they are shrunk."""
        usual = self._run(partial(_of_clear_areas, side=SIDE), windows)
        shrunk = self._run(partial(_of_clear_areas, side=_SHRUNK_SIDE), windows)
        _, lengths, directions = np.linalg.svd(usual - shrunk, full_matrices=False)
        variances = lengths**2
        gains = 1 / np.sqrt(1 + variances / (_FLOOR * variances.mean() + 1e-12))
        arrays = {"directions": directions, "gains": gains}
        return type(self)(Weights("cnn", arrays, {"whole_frame": True}))

    def describe(self, windows: Windows) -> Vectors:
        """Return (windows, 1152) vectors. Until it is fitted, each third has unit length."""
        arrays = self.weights.arrays
        if not arrays:
            return self._run(_as_photographed, windows)
        if not reads_area(self):
            windows = Windows(windows.pixels, windows.reduction)
        vectors = self._run(partial(_of_clear_areas, side=SIDE), windows)
        along = vectors @ arrays["directions"].T
        return np.asarray(vectors - (along * (1 - arrays["gains"])) @ arrays["directions"])

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return Euclidean distances."""
        return metrics.in_blocks(metrics.euclidean_by_product, a, b, rows=256, columns=256)
