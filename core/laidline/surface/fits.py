"""Look for the ways in which two captures may lie on each other, the cheapest to find first."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from laidline.domain.arrays import Grey
from laidline.surface import overlap_search
from laidline.surface.agreement import Agreement, agreement
from laidline.surface.fibres import fibres_of, lit_crosswise
from laidline.surface.grey import resized
from laidline.surface.overlap_search import Pose

_JUDGED_SIDE_PX = 448
"""The short side at which fibres are judged: 22 µm a pixel for the published rig."""
_LEAST_SIDE_PX = 64
_MOST_PIXELS = 2_500_000
_MOST_SWEPT_PIXELS = 10_000_000
"""Where a detail is looked for in a large picture, the least likely poses are left out."""
_STEP_AT_THE_RIM_PX = 1.8
"""Between two tries the disc's rim moves this far, so no pose is missed by a whole pixel."""
_LEAST_STRENGTH_TO_FOLLOW = 7.0
"""Less is chance, and not worth fitting at a larger size."""
_MOST_ZOOM = 1.26
"""A fifth smaller is a quarter larger, the other way round."""


@dataclass(frozen=True, kw_only=True)
class _Sweep:
    """One way to look for a disc from the middle of one capture in the other."""

    side_px: int
    radius_px: int
    most_degrees: float = 7
    most_zoom: float = _MOST_ZOOM
    backwards: bool = False

    def tries(self, radius_px: int) -> list[tuple[float, float]]:
        """Return each (degrees, zoom) to try, the likeliest first."""
        step = _STEP_AT_THE_RIM_PX / radius_px
        turns = round(math.radians(self.most_degrees) / step)
        zooms = round(math.log(self.most_zoom) / step)
        steps = product(range(-turns, turns + 1), range(-zooms, zooms + 1))
        return [
            (math.degrees(turn * step), math.exp(zoom * step))
            for turn, zoom in sorted(steps, key=lambda each: math.hypot(each[0], 2 * each[1]))
        ]


_SWEEPS = (
    _Sweep(side_px=128, radius_px=32),
    # Finer, and from the other capture, whose middle may lie better.
    _Sweep(side_px=256, radius_px=44, backwards=True),
    # All of the frame, for a faint agreement between captures that were framed alike.
    _Sweep(side_px=256, radius_px=128, most_degrees=2, most_zoom=1),
)


class _Pair:
    """The fibres of two captures at one scale, at any of several sizes."""

    def __init__(self, first: Grey, second: Grey, zoom: float) -> None:
        self._captures = first, second
        self._zooms = 1, zoom
        sides = [min(first.shape), min(second.shape) / zoom]
        self._short_side = min(sides)
        self.second_is_smaller = sides[1] < sides[0]
        largest = max(first.size, second.size / zoom**2)
        most_factor = min(1, zoom, math.sqrt(_MOST_PIXELS / largest))
        self.top_side_px = min(int(most_factor * self._short_side), _JUDGED_SIDE_PX)
        self._fibres: dict[int, list[Grey]] = {}

    def fibres(self, side_px: int, *, crosswise: bool) -> tuple[Grey, Grey]:
        """Return both, such that the smaller has this short side."""
        if side_px not in self._fibres:
            factor = side_px / self._short_side
            self._fibres[side_px] = [
                fibres_of(resized(grey, tuple(round(n * factor / zoom) for n in grey.shape)))
                for grey, zoom in zip(self._captures, self._zooms, strict=True)
            ]
        first, second = self._fibres[side_px]
        return lit_crosswise(first) if crosswise else first, second


@dataclass(frozen=True, eq=False)
class Fit:
    """A pose of two pictures of fibres."""

    first: Grey
    second: Grey
    pose: Pose

    def reversed(self) -> "Fit":
        """Return the pose from the second to the first."""
        return Fit(self.second, self.first, np.asarray(np.linalg.inv(self.pose), np.float64))

    def between(self, first: Grey, second: Grey) -> "Fit":
        """Return the same pose for the two pictures at other sizes."""
        to_own = overlap_search.rescaled(first.shape, self.first.shape)
        from_own = overlap_search.rescaled(self.second.shape, second.shape)
        return Fit(first, second, from_own @ self.pose @ to_own)

    def refined(self, radius_px: float = math.inf) -> "Fit":
        """Return an exact pose, from one that holds within this radius of the middle."""
        pose = overlap_search.fitted(self.first, self.second, self.pose, radius_px)
        return Fit(self.first, self.second, pose)

    def agreement(self) -> Agreement:
        """Return how well the two agree at this pose."""
        return agreement(self.first, self.second, self.pose)


def _swept(pair: _Pair, sweep: _Sweep, *, crosswise: bool) -> Fit | None:
    """Return what a sweep finds, fitted at the size at which it is judged."""
    side_px = min(sweep.side_px, pair.top_side_px)
    radius_px = min(sweep.radius_px, side_px // 2)
    first, second = pair.fibres(side_px, crosswise=crosswise)
    # The disc comes from the smaller capture, unless each holds the other's middle.
    are_alike = max(first.size, second.size) < 2 * min(first.size, second.size)
    backwards = sweep.backwards if are_alike else pair.second_is_smaller
    source, target = (second, first) if backwards else (first, second)
    tries = sweep.tries(radius_px)[: max(_MOST_SWEPT_PIXELS // target.size, 5)]
    pose = overlap_search.sweep(source, target, radius_px, tries)
    if pose is None:
        return None
    fit = Fit(source, target, pose).refined(radius_px)
    if fit.agreement().strength < _LEAST_STRENGTH_TO_FOLLOW:
        return None
    while side_px < pair.top_side_px:
        side_px = min(2 * side_px, pair.top_side_px)
        larger = pair.fibres(side_px, crosswise=crosswise)
        fit = fit.between(*(larger[::-1] if backwards else larger)).refined()
    return fit.reversed() if backwards else fit


def fits(
    first: Grey, second: Grey, zooms: Sequence[float], *, quick: bool
) -> Iterator[tuple[Fit, bool]]:
    """Yield each pose that is worth judging, and whether the lamps lie crosswise in it."""
    pairs = [_Pair(first, second, zoom) for zoom in zooms]
    ways = product((False, True), _SWEEPS, [p for p in pairs if p.top_side_px >= _LEAST_SIDE_PX])
    for crosswise, sweep, pair in ways:
        if quick and sweep is not _SWEEPS[0]:
            return
        if fit := _swept(pair, sweep, crosswise=crosswise):
            yield fit, crosswise
