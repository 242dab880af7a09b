"""The protocol that every method follows."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, Self, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Vectors: TypeAlias = NDArray[np.float32]
Distances: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Windows:
    """Analysed windows of one size: (n, side, side), unreduced, 65535 for white."""

    pixels: NDArray[np.uint16]
    reduction: int = 1

    def __len__(self) -> int:
        return len(self.pixels)

    def __getitem__(self, rows: slice) -> "Windows":
        return Windows(self.pixels[rows], self.reduction)


@dataclass(frozen=True, eq=False)
class Weights:
    """All that was fitted for a method. Most methods have nothing but a kind."""

    kind: str
    arrays: Mapping[str, NDArray[np.float32]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(json.dumps([self.kind, self.settings], sort_keys=True).encode())
        for name in sorted(self.arrays):
            digest.update(name.encode() + self.arrays[name].tobytes())
        return digest.hexdigest()


class Method(Protocol):
    """Turns windows into vectors, and compares vectors."""

    version: int
    """Raised whenever `describe` changes, which retires every cached vector."""
    weights: Weights

    def describe(self, windows: Windows) -> Vectors:
        """One row a window. A row does not depend on the other windows in the batch."""
        ...

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """(len(a), len(b)), finite and never negative. Callers pass blocks of rows."""
        ...


@runtime_checkable
class Fittable(Protocol):
    """A method that can learn from windows alone, without labels."""

    def fit(self, windows: Windows) -> Self: ...


def fingerprint(method: Method) -> str:
    """Equal only for methods that give equal vectors."""
    return f"{method.weights.kind}-{method.version}-{method.weights.digest[:24]}"
