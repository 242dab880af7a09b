"""Several methods as one: the exponential of a weighted sum of standardised log distances.

The weights, the standardisation and the parts' own weights are all frozen in the model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from laidline.methods import base, registry
from laidline.methods.base import Distances, Method, Vectors, Weights, Windows, nested, part_of


@dataclass(frozen=True, kw_only=True)
class Share:
    """One method's place in the sum."""

    name: str
    length: int
    """That of its vector."""
    weight: float
    log_mean: float
    log_sd: float


def combine(parts: Sequence[Method], shares: Sequence[Share]) -> Weights:
    """Return the weights of a model that sums these methods, with one share for each."""
    settings = {"shares": [asdict(share) for share in shares]}
    return nested("combined", [part.weights for part in parts], settings)


class Combined:
    """Its vector is its parts' vectors, side by side."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.shares = [Share(**share) for share in weights.settings["shares"]]
        self.parts = [registry.build(part_of(weights, n)) for n in range(len(self.shares))]
        self.version = sum(part.version for part in self.parts)

    def _columns(self) -> Iterator[tuple[Method, Share, slice]]:
        start = 0
        for part, share in zip(self.parts, self.shares, strict=True):
            yield part, share, slice(start, start + share.length)
            start += share.length

    def assemble(self, vectors: Sequence[Vectors]) -> Vectors:
        """Return the parts' matrices side by side."""
        return np.hstack(vectors)

    def describe(self, windows: Windows) -> Vectors:
        """Return one row a window, measured by every part."""
        return self.assemble([part.describe(windows) for part in self.parts])

    def contrasts(self, vectors: Vectors) -> Distances | None:
        """Return the contrasts that the first part to keep any has measured."""
        for part, _, columns in self._columns():
            found = base.contrasts(part, vectors[:, columns])
            if found is not None:
                return found
        return None

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return distances on which 1 is a typical pair of the collection that it was fitted on."""
        product = np.ones((len(a), len(b)))
        for part, share, columns in self._columns():
            over_typical = part.distances(a[:, columns], b[:, columns]) / np.exp(share.log_mean)
            product *= over_typical ** (share.weight / share.log_sd)
        return np.minimum(product, 1e300)
