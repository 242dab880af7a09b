"""Before "no match" is said: would the query fit at another magnification or focus?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.analysis import matching
from laidline.domain.capture import Capture
from laidline.domain.filters import Filters
from laidline.methods.base import Windows
from laidline.methods.smoothing import Grey, blurred, reduce_window, resized
from laidline.workflows.context import Context
from laidline.workflows.measuring import ranking
from laidline.workflows.measuring.ranking import Match, Ranking
from laidline.workflows.measuring.vectors import frame_of, load_windows

MAGNIFICATIONS = (0.5, 0.63, 0.79, 1.26, 1.59, 2.0)
"""A third of an octave apart, since the default method stands some 15% by itself."""
_SMALL_AREA_POWER = 0.25
_CLEARLY = 0.8
_CLEARLY_IF_MAGNIFIED = 0.9
_CLEARLY_IF_BLURRED = 0.9
_BLURS_PX = (1.0, 2.0)
_BLURRED_REFERENCES = 6
_FINER = 2 ** (1 / 9)


@dataclass(frozen=True, eq=False)
class Rescaled:
    """The query's closest paper, supposing that it was captured at another magnification."""

    magnification: float
    """The query's, as a multiple of the references'."""
    windows: Windows
    closest: Match

    @property
    def fair_distance(self) -> float:
        """The distance, less what a magnified window loses by showing so little paper."""
        return float(self.closest.distance / max(self.magnification, 1) ** _SMALL_AREA_POWER)

    def is_clearly_closer_than(self, as_captured: float) -> bool:
        """Whether it explains the query. With so little paper, a small gain already tells."""
        share = _CLEARLY_IF_MAGNIFIED if self.magnification > 1 else _CLEARLY
        return self.closest.distance < share * as_captured


def brought_back(window: NDArray[np.uint16], magnification: float, side: int) -> NDArray[np.uint16]:
    """Return the window as it would be without that magnification, in `side` pixels.

    A magnified window covers too little paper, so it is repeated to fill the square. Mirroring
    would turn its light.
    """
    margin = len(window) * max(1 - magnification, 0) / 2
    covered = round(side / max(magnification, 1))
    pixels = resized(window, covered, Image.Resampling.LANCZOS, margin)
    pixels = np.pad(pixels, (0, side - covered), mode="wrap")
    return np.asarray(np.clip(pixels + 0.5, 0, 65535), np.uint16)


def _at(
    ranked: Ranking, sheet: Sequence[Capture], filters: Filters, magnifications: Sequence[float]
) -> list[Rescaled]:
    space = ranked.space
    frame = frame_of(space.listing)
    # Relief and combined see only the reduced window, so theirs is reduced in the same step.
    reduction = 1 if space.is_scaled else frame.reduction
    side = frame.window_px // frame.reduction * reduction
    pixels = np.array(
        [[brought_back(each.window, times, side) for each in sheet] for times in magnifications]
    )
    own = ranking.own_record(space, sheet)
    points = space.describe(Windows(pixels.reshape(-1, side, side), reduction), own)
    rankings = ranking.rank_versions(space, points, ranked.views, own, filters)
    return [
        Rescaled(times, Windows(windows, reduction), again.records(1)[0])
        for times, windows, again in zip(magnifications, pixels, rankings, strict=True)
    ]


def best_magnification(ranked: Ranking, sheet: Sequence[Capture], filters: Filters) -> Rescaled:
    """Try other magnifications, and return the closest fit.

    Two more are tried beside the best, unless the query fits better still as it was captured.
    """

    def distance(tried: Rescaled) -> float:
        return tried.fair_distance

    best = min(_at(ranked, sheet, filters, MAGNIFICATIONS), key=distance)
    if best.fair_distance >= matching.least(ranked.to_records):
        return best
    beside = [best.magnification / _FINER, best.magnification * _FINER]
    return min([best, *_at(ranked, sheet, filters, beside)], key=distance)


def _noise(image: Grey) -> float:
    """Return the spread of an image's very finest detail, as a share of its tone."""
    diagonals = image[::2, ::2] + image[1::2, 1::2] - image[::2, 1::2] - image[1::2, ::2]
    return float(diagonals.std() / 2 / image.mean())


def seems_out_of_focus(ctx: Context, ranked: Ranking, query: Capture) -> bool:
    """Say whether the closest references come clearly closer to the query once they are blurred."""
    space = ranked.space
    if not space.is_scaled:  # the other methods may look at the unreduced window
        return False
    samples = [match.sample for match in ranked.records(_BLURRED_REFERENCES)]
    stored = load_windows(ctx, frame_of(space.listing), [sample.window for sample in samples])
    sharp = [reduce_window(pixels, stored.reduction) for pixels in stored.pixels]
    soft = np.stack([blurred(image, sigma) for image in sharp for sigma in _BLURS_PX])
    # A lens blurs the paper but not the camera's noise, so the query's is put back.
    noise = _noise(reduce_window(query.window, stored.reduction))
    noisy = soft * np.random.default_rng(0).normal(1, noise, soft.shape)
    windows = Windows(np.asarray(np.clip(noisy * 65535 + 0.5, 0, 65535), np.uint16))
    own_vectors = space.vectors[[space.listing.position(sample.key) for sample in samples]]
    as_stored = space.method.distances(ranked.points.vectors, own_vectors)
    as_blurred = space.method.distances(ranked.points.vectors, space.method.describe(windows))
    return bool(as_blurred.min() < _CLEARLY_IF_BLURRED * as_stored.min())
