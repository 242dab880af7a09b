"""The protocol that every method follows."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from laidline.domain.arrays import Floats
from laidline.progress import Progress

if TYPE_CHECKING:
    from laidline.methods.clear_area import ClearArea
    from laidline.methods.standard_tone import Levelled

Vectors: TypeAlias = NDArray[np.float32]
Distances: TypeAlias = Floats


@dataclass(frozen=True)
class Windows:
    """Analysed windows of one size: (n, side, side), unreduced, 65535 for white."""

    pixels: NDArray[np.uint16]
    reduction: int = 1
    areas: Sequence[NDArray[np.uint16] | None] = ()
    """Each window's whole frame, already reduced, or None where the window is used alone."""
    _levelled: list["Levelled"] = field(default_factory=list, init=False, repr=False)
    _clear: list["ClearArea"] = field(default_factory=list, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.pixels)

    def __getitem__(self, rows: slice) -> "Windows":
        part = Windows(self.pixels[rows], self.reduction, self.areas[rows])
        part._levelled[:] = self._levelled[rows]
        part._clear[:] = self._clear[rows]
        return part

    def turned(self, quarters: int) -> "Windows":
        """Return the windows and their areas, turned anticlockwise."""
        areas = [area if area is None else np.rot90(area, quarters) for area in self.areas]
        pixels = np.ascontiguousarray(np.rot90(self.pixels, quarters, (1, 2)))
        return Windows(pixels, self.reduction, areas)

    def levelled(self) -> list["Levelled"]:
        """Return the windows reduced and levelled, which is done once for all who measure them."""
        # Imported here, so that commands that measure nothing start sooner.
        from laidline.methods.broad_tone import reduce_window
        from laidline.methods.standard_tone import levelled

        if not self._levelled:
            images = (reduce_window(pixels, self.reduction) for pixels in self.pixels)
            self._levelled[:] = [levelled(image) for image in images]
        return self._levelled

    def clear_areas(self) -> list["ClearArea"]:
        """Return the clear paper in each window's area, which is also found only once."""
        from laidline.methods.clear_area import clear_area

        if not self._clear:
            pairs = zip_longest(self.levelled(), self.areas)
            self._clear[:] = [clear_area(window, area) for window, area in pairs]
        return self._clear


@dataclass(frozen=True, eq=False)
class Weights:
    """All that was fitted for a method. Most methods have nothing but a kind."""

    kind: str
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the kind, the settings and the arrays."""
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
    """Return weights that carry other methods' weights, so that the model stands alone."""
    arrays = {}
    for number, part in enumerate(parts):
        for name, array in part.arrays.items():
            arrays[f"{number}/{name}"] = array
    inner = [{"kind": part.kind, "settings": part.settings} for part in parts]
    return Weights(kind, {**arrays, **(own or {})}, {**settings, "parts": inner})


def part_of(weights: Weights, number: int) -> Weights:
    """Return one of the parts that `nested` put into these weights, counting from 0."""
    prefix = f"{number}/"
    part = weights.settings["parts"][number]
    arrays = {
        name.removeprefix(prefix): array
        for name, array in weights.arrays.items()
        if name.startswith(prefix)
    }
    return Weights(part["kind"], arrays, part["settings"])


class Method(Protocol):
    """Turns windows into vectors, and compares vectors."""

    version: int
    """Raised whenever `describe` changes, which retires every cached vector."""
    weights: Weights

    def describe(self, windows: Windows) -> Vectors:
        """Return one row a window. A row does not depend on the other windows in the batch."""
        ...

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return (len(a), len(b)) distances, finite and never negative."""
        ...


@runtime_checkable
class Fittable(Protocol):
    """A method that can learn from windows alone, without labels."""

    def fit(self, windows: Windows) -> Method:
        """Return a method of the same kind, with weights fitted on these windows."""
        ...


@runtime_checkable
class Composite(Protocol):
    """A method whose vectors are made from other methods', which are cached on their own."""

    parts: list[Method]

    def assemble(self, vectors: Sequence[Vectors]) -> Vectors:
        """Return this method's vectors, given a matrix from each of its parts."""
        ...


@runtime_checkable
class Downloaded(Protocol):
    """A method whose weights come from elsewhere. `describe` fetches them too, but silently."""

    def fetch(self, progress: Progress) -> object:
        """Download the weights, unless they are on this computer and whole."""
        ...


@runtime_checkable
class KeepsContrast(Protocol):
    """A method whose vectors may hold the window's contrast, apart from its pattern."""

    def contrasts(self, vectors: Vectors) -> Distances | None:
        """Return each vector's contrast, or None if these weights keep none."""
        ...


@runtime_checkable
class Rearranges(Protocol):
    """A method that can tell from a vector what the image would give, turned or magnified."""

    def turned(self, vectors: Vectors, quarters: int) -> Vectors:
        """Return the vectors that the images would have, turned anticlockwise."""
        ...

    def rescaled(self, vectors: Vectors, magnification: float) -> Vectors:
        """Return the vectors that images so magnified would have had without it."""
        ...


def reads_area(method: Method) -> bool:
    """Say whether a method measures the whole clear frame, and not the window alone."""
    return bool(method.weights.settings.get("whole_frame"))


def contrasts(method: Method, vectors: Vectors) -> Distances | None:
    """Return each vector's contrast as a share of its tone, or None if the method keeps none."""
    return method.contrasts(vectors) if isinstance(method, KeepsContrast) else None


def measured_parts(method: Method) -> list[Method]:
    """Return the methods that actually look at the windows."""
    if isinstance(method, Composite):
        return [leaf for part in method.parts for leaf in measured_parts(part)]
    return [method]


def fingerprint(method: Method) -> str:
    """Return a name that is equal only for methods that give equal vectors."""
    return f"{method.weights.kind}-{method.version}-{method.weights.digest[:24]}"
