"""How alike two sheets' laid and chain lines are, so that sheets from one mould come together."""

import math
from collections.abc import Sequence

import numpy as np

from laidline.domain.lines import Likeness, Lines

_LAID_TOLERANCE = 0.03
_CHAIN_TOLERANCE_MM = 0.5
"""Sheets of one mould shrink and are measured differently by about this share, and this length."""
_UNSEEN_MM = 1.5
"""Every fit is counted with one more interval that differs by this, so a long fit beats a short."""
_FEWEST_INTERVALS = 3


def _fits(own: Sequence[float], other: Sequence[float]) -> list[tuple[list[float], bool]]:
    """Return the differences at each way to lay one run along the other, and if it is reversed."""
    fewest = max(min(len(own), len(other), _FEWEST_INTERVALS), 1)
    return [
        ([a - b for a, b in zip(own[max(by, 0) :], run[max(-by, 0) :], strict=False)], is_reversed)
        for is_reversed, run in ((False, other), (True, other[::-1]))
        for by in range(fewest - len(run), len(own) - fewest + 1)
    ]


def _misfit_mm(differences: list[float]) -> float:
    return math.sqrt(np.mean(np.square([*differences, _UNSEEN_MM])))


def likeness(own: Lines, other: Lines) -> Likeness | None:
    """Compare two sheets, of which either may be turned over. None if one has no laid lines."""
    if own.laid_per_cm is None or other.laid_per_cm is None:
        return None
    differences, is_reversed = min(
        _fits(own.chain_mm, other.chain_mm), key=lambda fit: _misfit_mm(fit[0]), default=([], False)
    )
    laid = math.log(other.laid_per_cm / own.laid_per_cm) / _LAID_TOLERANCE
    return Likeness(
        distance=math.hypot(laid, _misfit_mm(differences) / _CHAIN_TOLERANCE_MM),
        intervals=len(differences),
        chain_apart_mm=float(np.mean(np.abs(differences))) if differences else None,
        is_reversed=is_reversed,
    )
