"""Before "no match" is said: would the query fit if it had been captured a little otherwise?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.domain.capture import Capture
from laidline.domain.filters import Filters
from laidline.workflows.measuring import ranking
from laidline.workflows.measuring.ranking import Match, Ranking

MAGNIFICATIONS = (0.5, 0.63, 0.79, 1.26, 1.59, 2.0)
"""A third of an octave apart, since the default method stands some 15% by itself."""
_FINER = 2 ** (1 / 9)


@dataclass(frozen=True, eq=False)
class Rescaled:
    """The query's closest paper, supposing that it was captured at another magnification."""

    magnification: float
    """The query's, as a multiple of the references'."""
    sheet: list[Capture]
    closest: Match


def brought_back(window: NDArray[np.uint16], magnification: float) -> NDArray[np.uint16]:
    """Return the window as it would be without that magnification, at its old size.

    A magnified window covers too little paper, so it is repeated to fill the square. Mirroring
    would turn its light.
    """
    side = len(window)
    image = Image.fromarray(window.astype(np.float32))
    if magnification < 1:
        margin = side * (1 - magnification) / 2
        box = (margin, margin, side - margin, side - margin)
        pixels = np.asarray(image.resize((side, side), Image.Resampling.LANCZOS, box))
    else:
        smaller = round(side / magnification)
        shrunk = np.asarray(image.resize((smaller, smaller), Image.Resampling.LANCZOS))
        pixels = np.pad(shrunk, (0, side - smaller), mode="wrap")
    return np.asarray(np.clip(pixels + 0.5, 0, 65535), np.uint16)


def _at(
    ranked: Ranking, sheet: Sequence[Capture], filters: Filters, magnification: float
) -> Rescaled:
    own_record = ranking.own_record(ranked.space, sheet)
    rescaled = [
        replace(capture, window=brought_back(capture.window, magnification), sample=None)
        for capture in sheet
    ]
    again = ranking.rank(ranked.space, rescaled, filters, turns=False, without_record=own_record)
    return Rescaled(magnification, rescaled, again.records(1)[0])


def best_magnification(ranked: Ranking, sheet: Sequence[Capture], filters: Filters) -> Rescaled:
    """Try other magnifications, then two more beside the best, and return the closest fit."""

    def distance(tried: Rescaled) -> float:
        return tried.closest.distance

    best = min((_at(ranked, sheet, filters, each) for each in MAGNIFICATIONS), key=distance)
    beside = [best.magnification / _FINER, best.magnification * _FINER]
    return min([best, *(_at(ranked, sheet, filters, each) for each in beside)], key=distance)
