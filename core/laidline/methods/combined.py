"""Several methods as one: the exponential of a weighted sum of standardised log distances.

The weights, the standardisation and the parts' own weights are all frozen in the model.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from laidline.methods import registry
from laidline.methods.base import Distances, Method, Vectors, Weights, Windows, nested, part_of


@dataclass(frozen=True)
class Share:
    """One method's place in the sum. `length` is that of its vector."""

    name: str
    length: int
    weight: float
    log_mean: float
    log_sd: float


def combine(parts: Sequence[Method], shares: Sequence[Share]) -> Weights:
    return nested(
        "combined", [part.weights for part in parts], {"shares": list(map(asdict, shares))}
    )


class Combined:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.shares = [Share(**share) for share in weights.settings["shares"]]
        self.parts = [registry.build(part_of(weights, n)) for n in range(len(self.shares))]
        self.version = sum(part.version for part in self.parts)

    def assemble(self, vectors: Sequence[Vectors]) -> Vectors:
        return np.hstack(vectors)

    def describe(self, windows: Windows) -> Vectors:
        return self.assemble([part.describe(windows) for part in self.parts])

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """1 is a typical pair of the collection that the model was fitted on."""
        product, start = np.ones((len(a), len(b))), 0
        for part, share in zip(self.parts, self.shares, strict=True):
            own = slice(start, start := start + share.length)
            typical = np.exp(share.log_mean)
            product *= (part.distances(a[:, own], b[:, own]) / typical) ** (
                share.weight / share.log_sd
            )
        return np.minimum(product, 1e300)
