"""DINOv2-small (Oquab and others, 2023), in place of the AlexNet that Lou and others used.

The vector is the mean patch token after layers 6, 9 and 12. The last layer alone knows more of
what a thing is than of its texture.
"""

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from laidline.device import best_device
from laidline.errors import LaidlineError
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.download import model_folder
from laidline.methods.tensors import in_batches, reduced
from laidline.progress import Progress, silent

MODEL = "facebook/dinov2-small"
WEIGHTS_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
"""Other weights would give other vectors under the same key, so they are refused."""
LAYERS = (6, 9, 12)
SIDE = 224
_MEAN, _SD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@cache
def _network(folder: Path) -> Any:
    from transformers import Dinov2Model, logging

    with (folder / "model.safetensors").open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != WEIGHTS_SHA256:
            raise LaidlineError(
                f"{folder} does not hold the weights of {MODEL}. Download them again."
            )
    quiet: Any = logging
    quiet.disable_progress_bar()
    network: Any = Dinov2Model.from_pretrained(folder, use_safetensors=True, local_files_only=True)
    return network.to(best_device()).eval()


class Cnn:
    version = 1

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def fetch(self, progress: Progress) -> Path:
        return model_folder(MODEL, os.environ.get("LAIDLINE_CNN"), progress)

    def describe(self, windows: Windows) -> Vectors:
        network, device = _network(self.fetch(silent)), best_device()
        mean, sd = torch.tensor([_MEAN, _SD], device=device)[..., None, None]

        def vectors(batch: Windows) -> Tensor:
            images = reduced(batch, device)
            grey = functional.interpolate(
                images[:, None], (SIDE, SIDE), mode="bicubic", antialias=True
            )
            states = network(
                pixel_values=(grey - mean) / sd, output_hidden_states=True
            ).hidden_states
            means = [network.layernorm(states[layer])[:, 1:].mean(1) for layer in LAYERS]
            return torch.cat([functional.normalize(each) for each in means], dim=1)

        return in_batches(vectors, windows, device, cpu_batch=4)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.euclidean(a, b)
