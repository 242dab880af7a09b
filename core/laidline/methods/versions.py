"""An image's vectors at each quarter turn, and as they would be at other magnifications."""

from collections.abc import Callable

import numpy as np

from laidline.methods.base import (
    Composite,
    Distances,
    Method,
    Rearranges,
    Vectors,
    Weights,
    Windows,
    measured_parts,
)

QUARTER_TURNS = 4
MAGNIFICATIONS = (0.5, 0.63, 0.79, 1.26, 1.59, 2.0)
"""A third of an octave apart, since the default method stands some 15% by itself."""


class Turned:
    """Another method, applied to turned images. Its vectors are kept as any method's are."""

    def __init__(self, method: Method, quarters: int) -> None:
        own = method.weights
        self.method = method
        self.quarters = quarters
        self.version = method.version
        self.weights = Weights(own.kind, own.arrays, {**own.settings, "quarters": quarters})
        self.cache_key = (method, quarters)

    def describe(self, windows: Windows) -> Vectors:
        """Return the other method's vectors of the turned windows."""
        return self.method.describe(windows.turned(self.quarters))

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        """Return the other method's distances."""
        return self.method.distances(a, b)


def turned_parts(method: Method) -> list[Method]:
    """Return what has to be measured afresh to know a method's vectors at the other turns."""
    return [
        Turned(part, quarters)
        for part in measured_parts(method)
        if not isinstance(part, Rearranges)
        for quarters in range(1, QUARTER_TURNS)
    ]


def versions(
    method: Method, vectors_of: Callable[[Method], Vectors], *, turns: bool = True
) -> Vectors:
    """Return (versions, images, length): the four turns, or one, and then the `MAGNIFICATIONS`.

    `vectors_of` measures the images with a method, or fetches what it measured. A method of which
    no part `Rearranges` has no magnifications.
    """
    can_rescale = any(isinstance(part, Rearranges) for part in measured_parts(method))
    magnifications = MAGNIFICATIONS if can_rescale else ()
    other_turns = range(1, QUARTER_TURNS if turns else 1)

    def of(part: Method) -> list[Vectors]:
        if isinstance(part, Composite):
            return [part.assemble(each) for each in zip(*map(of, part.parts), strict=True)]
        upright = vectors_of(part)
        if isinstance(part, Rearranges):
            turned = [part.turned(upright, quarters) for quarters in other_turns]
            return [upright, *turned, *(part.rescaled(upright, times) for times in magnifications)]
        turned = [vectors_of(Turned(part, quarters)) for quarters in other_turns]
        return [upright, *turned, *[upright] * len(magnifications)]

    return np.stack(of(method))
