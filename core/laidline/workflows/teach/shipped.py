"""Rebuild the fitted files that ship in the package, from simulated papers alone."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from laidline.demo.collection import fitting_window
from laidline.device import best_device
from laidline.methods import registry, weights_file
from laidline.methods.base import Weights, Windows
from laidline.methods.broad_tone import blurred, reduce_window
from laidline.methods.relief import Relief
from laidline.progress import Progress
from laidline.workflows.threads import in_threads

SEED = 0
RELIEF_PAPERS = 600
TRIPLET_PAPERS = 1500
TRIPLET_STEPS = 1600
_REDUCTION = 2
_PIECE = 50

_Pixels = NDArray[np.uint16]


def _ship(weights: Weights, **card: object) -> None:
    file = weights_file.dumps(weights, {"simulated": True, "seed": SEED, **card})
    (registry.FITTED / f"{weights.kind}.safetensors").write_bytes(file)


def _simulated(window: Callable[[int], _Pixels], count: int, progress: Progress) -> _Pixels:
    pixels = []
    for made in in_threads(window, range(count)):
        pixels.append(made)
        progress("Simulating papers", len(pixels), count)
    return np.stack(pixels)


def _from_any_camera(number: int) -> _Pixels:
    """Return a reduced window in 8 bits, with a wider range of focus, contrast and exposure."""
    rng = np.random.default_rng([SEED, number])
    grey = reduce_window(fitting_window(number), _REDUCTION)
    if rng.random() < 0.4:
        grey = blurred(grey, round(rng.uniform(0.4, 1), 1))
    grey = (np.maximum(grey, 0) / grey.mean()) ** np.exp(rng.uniform(-1.2, 1.3))
    levels = 255 * rng.uniform(0.3, 0.75) * grey / grey.mean() + rng.normal(0, 0.3, grey.shape)
    return np.asarray(257 * np.clip(np.rint(levels), 0, 255), np.uint16)


def rebuild_relief(progress: Progress) -> None:
    """Fit relief's whitening, and write it over the shipped file."""
    windows = Windows(_simulated(_from_any_camera, RELIEF_PAPERS, progress))
    _ship(Relief(Weights("relief")).fit(windows).weights, papers=RELIEF_PAPERS)


def rebuild_triplet(progress: Progress) -> None:
    """Train the triplet network by the fast recipe, and write it over the shipped file."""
    from laidline.training.fast import Fast
    from laidline.training.loop import Limits, Trainer
    from laidline.training.recipe import Data

    windows = Windows(_simulated(fitting_window, TRIPLET_PAPERS, progress), _REDUCTION)
    pieces = (windows[start : start + _PIECE] for start in range(0, TRIPLET_PAPERS, _PIECE))
    one_each = np.arange(TRIPLET_PAPERS)
    device = best_device()
    recipe = Fast(Data(pieces, labels=one_each, families=one_each), device, SEED, length=16)
    trainer = Trainer(recipe, device, SEED)
    weights = trainer.run(Limits(steps=TRIPLET_STEPS), progress)
    course = trainer.course
    _ship(weights, papers=TRIPLET_PAPERS, steps=course.best_step, validation_mrr=course.best_mrr)
