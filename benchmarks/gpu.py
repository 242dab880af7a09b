"""Training and embedding speed on a GPU, and agreement with the CPU. Needs only torch and NumPy.

PYTHONPATH=core python benchmarks/gpu.py [--small]
"""

import sys
import time

import numpy as np
import torch

from laidline.device import best_device
from laidline.methods.base import Weights, Windows
from laidline.methods.relief import Relief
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


def main(small):
    device, cpu = best_device(), torch.device("cpu")
    print("Device:", torch.cuda.get_device_name() if device.type == "cuda" else device.type)
    windows = textures(16 if small else 1597, 1024, device)
    each, began = np.arange(len(windows)), time.perf_counter()
    data = Data((windows[at : at + 64] for at in range(0, len(windows), 64)), each, each)
    trainer, limits = (
        Trainer(Fast(data, device, 0), device, 0),
        Limits(steps=3) if small else Limits(),
    )
    trained = trainer.run(limits)
    print(
        f"Trained on {len(windows)} windows in {time.perf_counter() - began:.1f} s: "
        f"{trainer.course.steps} steps, {trainer.reason_to_stop(limits)}"
    )
    whitening = Relief(Weights("relief"), device).fit(windows[:100]).weights
    reduced = textures(len(windows), 256, device)
    for kind, weights in ((Triplet, trained), (Relief, whitening)):
        method = kind(weights, device)
        gap = np.abs(
            method.describe(windows[:16]) - kind(weights, cpu).describe(windows[:16])
        ).max()
        for label, batch in (("1024 windows", windows), ("256 windows", reduced)):
            method.describe(batch[:256])
            began = time.perf_counter()
            method.describe(batch)
            print(
                f"{kind.__name__}: {len(batch) / (time.perf_counter() - began):,.0f} "
                f"{label} a second"
            )
        print(f"{kind.__name__}: largest difference from the CPU {gap:.1e}")


if __name__ == "__main__":
    main("--small" in sys.argv)
