"""Needs only torch and NumPy: `PYTHONPATH=core python -m unittest tests/gpu/test_gpu.py`."""

import unittest

import numpy as np
import torch

from laidline.device import best_device
from laidline.methods.base import Weights, Windows
from laidline.methods.relief import Relief
from laidline.methods.triplet import Triplet
from laidline.training.fast import Fast
from laidline.training.loop import Limits, Trainer
from laidline.training.paper import Paper
from laidline.training.recipe import Data

DEVICE, CPU = best_device(), torch.device("cpu")


@unittest.skipIf(DEVICE.type == "cpu", "needs a GPU")
class OnTheGpu(unittest.TestCase):
    def setUp(self):
        noise = np.random.default_rng(0).normal(size=(24, 512, 512))
        grainy = [
            sum(np.roll(each, n, k % 2) for n in range(1 + k // 2)) for k, each in enumerate(noise)
        ]
        self.windows = Windows((32768 + 1200 * np.stack(grainy)).astype(np.uint16), 2)

    def trained(self, recipe):
        data = Data([self.windows], np.arange(24), np.arange(24))
        return Trainer(recipe(data, DEVICE, 0), DEVICE, 0).run(Limits(steps=20))

    def test_a_seed_gives_the_same_model(self):
        for recipe in (Fast, Paper):
            assert self.trained(recipe).digest == self.trained(recipe).digest

    def test_vectors_equal_the_cpus(self):
        whitening = Relief(Weights("relief"), CPU).fit(self.windows).weights
        for kind, weights in ((Triplet, self.trained(Fast)), (Relief, whitening)):
            here, there = (kind(weights, device).describe(self.windows) for device in (DEVICE, CPU))
            np.testing.assert_allclose(here, there, rtol=1e-4, atol=1e-4)
