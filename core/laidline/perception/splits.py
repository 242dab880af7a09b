"""Pairs with a value each, and the two ways of holding some of them out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]

IMAGES, PAIRS = "images", "pairs"
DENSE_PAIRS = 2000


@dataclass(frozen=True)
class Pairs:
    a: Positions
    b: Positions
    values: Floats

    def __len__(self) -> int:
        return len(self.a)

    def __getitem__(self, which: Mask | Positions) -> "Pairs":
        return Pairs(self.a[which], self.b[which], self.values[which])

    def at_most(self, count: int) -> "Pairs":
        return (
            self[np.random.default_rng(0).permutation(len(self))[:count]]
            if len(self) > count
            else self
        )

    @property
    def items(self) -> Positions:
        return np.union1d(self.a, self.b)


class Split(NamedTuple):
    train: Pairs
    test: Pairs
    unseen: Mask
    """By item. All False in a split by pair, which is why that one flatters."""


def by_image(pairs: Pairs, families: Positions, test: Mask | None) -> Iterator[Split]:
    """No test image, nor any other of its family, is in any training pair.

    Few answers leave few pairs with both ends held out, so they get more runs and a larger share.
    """
    runs, share = (3, 0.2) if len(pairs) >= DENSE_PAIRS else (10, 0.33)
    rng, own = np.random.default_rng(0), np.unique(families[pairs.items])
    for _ in range(runs if test is None else 1):
        held = (
            rng.permutation(own)[: max(round(share * len(own)), 2)]
            if test is None
            else families[test]
        )
        unseen = np.isin(families, held)
        a, b = unseen[pairs.a], unseen[pairs.b]
        yield Split(pairs[~a & ~b], pairs[a & b], unseen)


def by_pair(pairs: Pairs, size: int, runs: int) -> Iterator[Split]:
    rng = np.random.default_rng(0)
    for _ in range(runs):
        held = rng.permutation(len(pairs)) < 0.2 * len(pairs)
        yield Split(pairs[~held], pairs[held], np.zeros(size, bool))


def mean_of(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None
