"""Pairs with a value each, and the two ways of holding some of them out for a test."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from laidline.domain.arrays import Floats, Mask, Positions

IMAGES = "images"
"""The name of the honest split, whose test images are in no training pair."""
PAIRS = "pairs"
"""The name of the paper's split, whose test pairs are of images that were trained on."""
MAX_PAIRS = 200_000
DENSE_PAIRS = 2000
_TEST_SHARE = 0.2
_SPARSE_TEST_SHARE = 0.33
_RUNS = 3
_SPARSE_RUNS = 10


@dataclass(frozen=True)
class Pairs:
    """Pairs of items, each with a value. The three arrays have one entry a pair."""

    a: Positions
    b: Positions
    values: Floats

    def __len__(self) -> int:
        return len(self.a)

    def __getitem__(self, which: Mask | Positions) -> "Pairs":
        return Pairs(self.a[which], self.b[which], self.values[which])

    def at_most(self, count: int) -> "Pairs":
        """Return all the pairs, or a seeded draw of `count` of them if there are more."""
        if len(self) <= count:
            return self
        return self[np.random.default_rng(0).permutation(len(self))[:count]]

    @property
    def items(self) -> Positions:
        """The items that are in any pair, in rising order."""
        return np.union1d(self.a, self.b)

    def along(self, items: Positions) -> "Pairs":
        """Return the same pairs, with their ends counted along `items`, which rise."""
        return Pairs(np.searchsorted(items, self.a), np.searchsorted(items, self.b), self.values)

    def differences(self, size: int) -> csr_array:
        """Return the (pairs, size) matrix that turns the items' rows into each pair's a − b."""
        signs = np.repeat([1.0, -1.0], len(self))
        rows = np.tile(np.arange(len(self)), 2)
        columns = np.concatenate([self.a, self.b])
        return coo_array((signs, (rows, columns)), shape=(len(self), size)).tocsr()


@dataclass(frozen=True, kw_only=True)
class Holdout:
    """Which images a test may hold out. Both arrays have one entry an item."""

    families: Positions
    """Items with the same number, such as the views of one sheet, are held out together."""
    test: Mask | None = None
    """The items to test on. Without it, they are drawn at random."""


class Split(NamedTuple):
    """The pairs to learn from and the pairs to test on."""

    train: Pairs
    test: Pairs
    unseen: Mask
    """By item. It is all False in a split by pair, which is why that one flatters."""


def _held_families(pairs: Pairs, holdout: Holdout) -> list[Positions]:
    """Return the families to hold out in each run.

    Few answers leave few pairs with both ends held out, so they get more runs and a larger share.
    """
    if holdout.test is not None:
        return [holdout.families[holdout.test]]
    is_dense = len(pairs) >= DENSE_PAIRS
    runs = _RUNS if is_dense else _SPARSE_RUNS
    share = _TEST_SHARE if is_dense else _SPARSE_TEST_SHARE
    judged = np.unique(holdout.families[pairs.items])
    count = max(round(share * len(judged)), 2)
    rng = np.random.default_rng(0)
    return [rng.permutation(judged)[:count] for _ in range(runs)]


def by_image(pairs: Pairs, holdout: Holdout) -> Iterator[Split]:
    """Yield splits in which no test image, nor any other of its family, is in a training pair."""
    for held in _held_families(pairs, holdout):
        unseen = np.isin(holdout.families, held)
        train = pairs[~unseen[pairs.a] & ~unseen[pairs.b]]
        test = pairs[unseen[pairs.a] & unseen[pairs.b]]
        yield Split(train, test, unseen)


def by_pair(pairs: Pairs, size: int, runs: int) -> Iterator[Split]:
    """Yield splits that hold out a fifth of the pairs between `size` items, as the paper does."""
    rng = np.random.default_rng(0)
    for _ in range(runs):
        held = rng.permutation(len(pairs)) < _TEST_SHARE * len(pairs)
        yield Split(pairs[~held], pairs[held], np.zeros(size, bool))


def mean_of(values: Iterable[float | None]) -> float | None:
    """Return the mean of the values that are known, or None if none is."""
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None
