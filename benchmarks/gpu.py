"""The triplet network's speed on a GPU, in training and in use, and its agreement with the CPU.

PYTHONPATH=core python benchmarks/gpu.py [--small]
"""

import sys
import time

import numpy as np
import torch

from laidline.device import best_device
from laidline.methods.base import Windows
from laidline.methods.triplet import Triplet
from laidline.training.fast import Fast
from laidline.training.loop import Limits, Trainer
from laidline.training.recipe import Data


def textures(count, side, device):
    """Simulated: noise of a random grain and direction, lit from the top."""
    torch.manual_seed(0)
    frequencies = torch.fft.fftfreq(side, device=device)
    down, across = torch.meshgrid(frequencies, frequencies, indexing="ij")
    made = []
    for grain, stretch, shear, depth in torch.rand(count, 4).tolist():
        radius = torch.hypot(down * (0.5 + stretch), across + (shear - 0.5) * down) * side / 256
        spectrum = torch.fft.fft2(torch.randn(side, side, device=device))
        slope = torch.fft.ifft2(spectrum * 1j * down * torch.exp(-radius * (5 + 60 * grain))).real
        grey = 0.5 + slope / slope.std() * (0.01 + 0.08 * depth)
        made.append((grey.clamp(0, 1) * 65535).cpu().numpy().astype(np.uint16))
    return Windows(np.stack(made), side // 256)


def train(windows, device, limits):
    began = time.perf_counter()
    one_each = np.arange(len(windows))
    pieces = (windows[start : start + 64] for start in range(0, len(windows), 64))
    trainer = Trainer(Fast(Data(pieces, one_each, one_each), device, 0), device, 0)
    weights = trainer.run(limits)
    print(
        f"Trained on {len(windows)} windows in {time.perf_counter() - began:.1f} s: "
        f"{trainer.course.steps} steps, {trainer.reason_to_stop(limits)}"
    )
    return weights


def main(small):
    device = best_device()
    print("Device:", torch.cuda.get_device_name() if device.type == "cuda" else device.type)
    windows = textures(16 if small else 1597, 1024, device)
    weights = train(windows, device, Limits(steps=3) if small else Limits())
    method = Triplet(weights, device)
    for batch in (windows, textures(len(windows), 256, device)):
        method.describe(batch[:256])
        began = time.perf_counter()
        method.describe(batch)
        rate = len(batch) / (time.perf_counter() - began)
        print(f"{rate:,.0f} windows of {batch.pixels.shape[1]} a second")
    on_the_cpu = Triplet(weights, torch.device("cpu")).describe(windows[:16])
    gap = np.abs(method.describe(windows[:16]) - on_the_cpu).max()
    print(f"Largest difference from the CPU: {gap:.1e}")


if __name__ == "__main__":
    main("--small" in sys.argv)
