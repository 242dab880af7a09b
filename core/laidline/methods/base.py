"""The protocol that every method follows."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from laidline.progress import Progress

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
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(json.dumps([self.kind, self.settings], sort_keys=True).encode())
        for name in sorted(self.arrays):
            digest.update(name.encode() + self.arrays[name].tobytes())
        return digest.hexdigest()

    @property
    def cache_key(self) -> str:
        """What the cache knows these weights by."""
        return self.digest


def nested(
    kind: str,
    parts: Sequence[Weights],
    settings: Mapping[str, Any],
    own: Mapping[str, NDArray[Any]] | None = None,
) -> Weights:
    """Weights that carry other methods' weights, so that the model stands alone."""
    arrays = {f"{n}/{name}": a for n, part in enumerate(parts) for name, a in part.arrays.items()}
    inner = [{"kind": part.kind, "settings": part.settings} for part in parts]
    return Weights(kind, {**arrays, **(own or {})}, {**settings, "parts": inner})


def part_of(weights: Weights, number: int) -> Weights:
    prefix, part = f"{number}/", weights.settings["parts"][number]
    arrays = {n.removeprefix(prefix): a for n, a in weights.arrays.items() if n.startswith(prefix)}
    return Weights(part["kind"], arrays, part["settings"])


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

    def fit(self, windows: Windows) -> "Method": ...


@runtime_checkable
class Composite(Protocol):
    """A method whose vectors are made from other methods', which are cached on their own."""

    parts: list[Method]

    def assemble(self, vectors: Sequence[Vectors]) -> Vectors: ...


@runtime_checkable
class Downloaded(Protocol):
    """A method whose weights come from elsewhere. `describe` fetches them too, but silently."""

    def fetch(self, progress: Progress) -> object: ...


def measured_parts(method: Method) -> list[Method]:
    """The methods that actually look at the windows."""
    if isinstance(method, Composite):
        return [leaf for part in method.parts for leaf in measured_parts(part)]
    return [method]


def fingerprint(method: Method) -> str:
    """Equal only for methods that give equal vectors."""
    return f"{method.weights.kind}-{method.version}-{method.weights.digest[:24]}"
