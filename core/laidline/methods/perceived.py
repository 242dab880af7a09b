"""A similarity learned from people's judgements, as a method: 1 − what the forest predicts."""

from collections.abc import Sequence

import numpy as np

from laidline.methods import registry
from laidline.methods.base import Distances, Vectors, Weights, Windows, part_of
from laidline.perception import forest


class Perceived:
    """Projects another method's vectors, and asks a random forest how alike two of them look."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.parts = [registry.build(part_of(weights, 0))]
        self.version = self.parts[0].version

    def assemble(self, vectors: Sequence[Vectors]) -> Vectors:
        """Return the projection of the one part's vectors, which is what the forest reads."""
        return forest.project(self.weights.arrays, vectors[0])

    def describe(self, windows: Windows) -> Vectors:
        """Return one projected row a window."""
        return self.assemble([self.parts[0].describe(windows)])

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return distances from 0 to 1. Only equal vectors lie at 0."""
        result = np.empty((len(a), len(b)))
        for row, vector in zip(result, a, strict=True):
            own = np.broadcast_to(vector, b.shape)
            alike = forest.predict(self.weights.arrays, own, b, self.weights.settings["form"])
            row[:] = np.where((own == b).all(1), 0, np.maximum(1 - alike, 1e-6))
        return result
