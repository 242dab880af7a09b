"""Rebuild the fitted files that ship in the package, from simulated papers alone."""

import numpy as np

from laidline.demo.collection import fitting_window
from laidline.device import best_device
from laidline.methods import registry, weights_file
from laidline.methods.base import Weights, Windows
from laidline.methods.relief import Relief
from laidline.progress import Progress
from laidline.training.fast import Fast
from laidline.training.loop import Limits, Trainer
from laidline.training.recipe import Data
from laidline.workflows.threads import in_threads

SEED = 0
PAPERS, WHITENING_PAPERS, STEPS = 1500, 600, 1600


def _ship(weights: Weights, **card: object) -> None:
    file = weights_file.dumps(weights, {"simulated": True, "seed": SEED, **card})
    (registry.FITTED / f"{weights.kind}.safetensors").write_bytes(file)


def rebuild(progress: Progress, *, relief_only: bool = False) -> None:
    pixels = np.empty((WHITENING_PAPERS if relief_only else PAPERS, 512, 512), np.uint16)
    for number, window in enumerate(in_threads(fitting_window, range(len(pixels)))):
        pixels[number] = window
        progress("Simulating papers", number + 1, len(pixels))
    windows = Windows(pixels, reduction=2)
    _ship(
        Relief(Weights("relief")).fit(windows[:WHITENING_PAPERS]).weights, papers=WHITENING_PAPERS
    )
    if relief_only:
        return

    each, device = np.arange(PAPERS), best_device()
    data = Data((windows[at : at + 50] for at in range(0, PAPERS, 50)), each, each)
    trainer = Trainer(Fast(data, device, SEED, length=16), device, SEED)
    weights = trainer.run(Limits(steps=STEPS), progress)
    _ship(
        weights,
        papers=PAPERS,
        steps=trainer.course.best_step,
        validation_mrr=trainer.course.best_mrr,
    )
