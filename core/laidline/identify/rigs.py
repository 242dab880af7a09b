"""Notice that a collection's images come from two rigs, although nobody has said so.

Papers differ by degrees. A second lens, lamp or camera moves a whole part of the collection at
once, and leaves a gap in some measure of the photographs.
"""

import numpy as np

from laidline.methods.base import Distances, Vectors
from laidline.methods.capture import Measures

_LEAST_PAPERS = 4
_LEAST_SHARE = 0.15
"""Each side of a split has at least so many papers, and this share of them."""
_SEPARATION = 3.5
_BY_CHANCE = 6.0
"""The two sides must lie `_SEPARATION` of their own spreads apart, which is what an even spread
gives when it is cut in half, and `_BY_CHANCE` over the root of the count besides."""


def _aspects(measures: Measures) -> list[tuple[str, Distances, float]]:
    """Return each way in which rigs differ, its values, and the least gap that would matter."""
    return [
        ("softer", -measures.sharpness, 0.5),
        ("crisper", measures.fineness, 0.5),
        ("grainier", measures.graininess, 0.5),
        ("more strongly compressed", measures.blockiness, 0.1),
        ("darker", -np.log(measures.tone + 1e-3), 0.2),
        ("lit from another side", measures.shadows_upright, 0.3),
    ]


def _widest_gap(values: Distances, least_gap: float) -> tuple[float, int]:
    """Return how many spreads apart the two sides of the best cut lie, and how many lie above."""
    ordered = np.sort(values)
    count = len(ordered)
    least = max(_LEAST_PAPERS, round(_LEAST_SHARE * count))
    below = np.arange(least, count - least + 1)
    totals = ordered.cumsum()[below - 1]
    gaps = (ordered.sum() - totals) / (count - below) - totals / below
    within = ordered.var() - gaps**2 * below * (count - below) / count**2
    separations = np.where(gaps >= least_gap, gaps / np.sqrt(np.maximum(within, 1e-9)), 0)
    best = int(separations.argmax())
    return float(separations[best]), count - int(below[best])


def split(rows: Vectors) -> str:
    """Describe how the capture measures of some papers, one row each, fall in two, if they do."""
    count = len(rows)
    if count < 2 * _LEAST_PAPERS:
        return ""
    aspects = _aspects(Measures.of(rows))
    cuts = [(*_widest_gap(values, least_gap), word) for word, values, least_gap in aspects]
    separation, above, word = max(cuts)
    if separation < _SEPARATION + _BY_CHANCE / np.sqrt(count):
        return ""
    return (
        f"The references seem to come from two rigs: about {above / count:.0%} of their images are "
        f"{word} than the rest."
    )
