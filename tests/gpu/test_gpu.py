"""Runs without pytest too: `PYTHONPATH=core python -m unittest tests/gpu/test_gpu.py`."""

import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from laidline.device import best_device
from laidline.methods.base import Windows
from laidline.methods.triplet import Triplet
from laidline.training.fast import Fast
from laidline.training.loop import Limits, Trainer
from laidline.training.paper import Paper
from laidline.training.recipe import Data

DEVICE = best_device()
CPU = torch.device("cpu")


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
        weights = self.trained(Fast)
        on_the_gpu = Triplet(weights, DEVICE).describe(self.windows)
        on_the_cpu = Triplet(weights, CPU).describe(self.windows)
        np.testing.assert_allclose(on_the_gpu, on_the_cpu, rtol=1e-4, atol=1e-4)

    def test_threads_may_describe_at_once(self):
        method = Triplet(self.trained(Fast), DEVICE)
        with ThreadPoolExecutor(4) as pool:
            first, *others = pool.map(method.describe, [self.windows] * 8)
        for vectors in others:
            np.testing.assert_array_equal(vectors, first)
