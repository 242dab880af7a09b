"""The measures of surfaces: of any file, of a collection as fields, and of two papers together.

No import or search waits for them. They are measured when asked for, and kept as vectors are.
"""

import numpy as np

from laidline.cache import derived
from laidline.domain.arrays import Floats
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.domain.surface import ReliefRange, Surface, SurfaceComparison
from laidline.domain.text import find
from laidline.imaging import window
from laidline.imaging.window import Window
from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import vectors
from laidline.workflows.measuring.photographs import Whole

FIELDS = ("image roughness", "feature size (mm)", "main direction (°)", "ruling (lines a cm)")
"""The fields that a collection of known scale gains, in the order of a stored row."""
USUAL_IMAGES = 48
"""How many of a collection's images show its usual relief."""

_DECIMALS = (4, 3, 0, 1)
_FEWEST_FOR_USUAL = 5
_NONE = -1.0
"""Stands for a measure that a surface lacks, since a stored vector may hold no NaN."""


@derived
def of_window(pixels: Window, um_per_px: float | None) -> Surface:
    """Return the measures of a window at a collection's scale."""
    return _measure(pixels, um_per_px)


def _measure(pixels: Window, um_per_px: float | None) -> Surface:
    from laidline.surface.measures import measure  # SciPy is slow to import

    return measure(np.divide(pixels, 65535, dtype=np.float32), um_per_px)


def of_whole(image: Whole) -> Surface:
    """Return the measures of a whole image, in the pixels of its file."""
    from laidline.surface.measures import in_original_pixels, measure

    window_px, _ = window.window_choices(min(image.grey.shape) * image.shrink)[0]
    shrunk = measure(image.grey, image.grey_um_per_px, window_px // image.shrink)
    return in_original_pixels(shrunk, image.shrink)


class _SurfaceMeasures:
    """The values of `FIELDS` and then the relief, in the shape of a method so as to be cached."""

    version = 2

    def __init__(self, um_per_px: float | None) -> None:
        self._um_per_px = um_per_px
        self.weights = Weights("surface", settings={"um_per_px": um_per_px})

    @property
    def cache_key(self) -> object:
        return self.weights

    def describe(self, windows: Windows) -> Vectors:
        rows = [self._row(_measure(pixels, self._um_per_px)) for pixels in windows.pixels]
        return np.array(rows, np.float32)

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.euclidean(a, b)

    @staticmethod
    def _row(surface: Surface) -> list[float]:
        feature_size = surface.length(surface.feature_px) if surface.feature_px else None
        per_cm = surface.per_cm(surface.rulings[0]) if surface.rulings else None
        values = (surface.roughness, feature_size, surface.direction_degrees, per_cm)
        return [_NONE if value is None else value for value in values] + surface.relief


def _measures_for(listing: Listing) -> _SurfaceMeasures:
    return _SurfaceMeasures(vectors.frame_of(listing).um_per_px)


def count_unmeasured(ctx: Context, listing: Listing) -> int:
    """Return how many images must be measured before the collection has `FIELDS`.

    A collection of unknown scale has no such fields, and gives 0.
    """
    if not listing.samples or listing.window_mm is None:
        return 0
    return vectors.count_missing(ctx, listing, _measures_for(listing))


def measure_all(ctx: Context, listing: Listing, progress: Progress = silent) -> None:
    """Measure whatever a collection lacks of `FIELDS`."""
    if count_unmeasured(ctx, listing):
        vectors.matrix_of(ctx, listing, _measures_for(listing), progress)


def scores(ctx: Context, listing: Listing) -> dict[str, Floats]:
    """Return `FIELDS` with one number a sample, NaN where it has none, once they are measured.

    A few images that were added since are measured now, so that the fields do not come and go.
    """
    if not listing.samples or listing.window_mm is None:
        return {}
    unmeasured = count_unmeasured(ctx, listing)
    if unmeasured > vectors.AT_ONCE or unmeasured == len(set(listing.windows)):
        return {}
    rows = vectors.matrix_of(ctx, listing, _measures_for(listing))[:, : len(FIELDS)]
    values = np.where(rows == _NONE, np.nan, rows.astype(np.float64))
    return {
        name: column.round(decimals)
        for name, column, decimals in zip(FIELDS, values.T, _DECIMALS, strict=True)
        if find(name, listing.collection.fields) is None
    }


def _usual_relief(ctx: Context, listing: Listing) -> ReliefRange | None:
    drawn = vectors.fair_draw(listing, USUAL_IMAGES)
    if len(drawn) < _FEWEST_FOR_USUAL:
        return None
    rows = vectors.matrix_of(ctx, listing, _measures_for(listing), samples=drawn)
    low, high = np.percentile(rows[:, len(FIELDS) :], [10, 90], axis=0)
    return ReliefRange(low=low.tolist(), high=high.tolist(), images=len(drawn))


def compare(
    ctx: Context, references: Listing, name: str, query: Window, reference: Sample, turn: int = 0
) -> SurfaceComparison:
    """Return the measures of a query beside a reference's, over what is usual for the references.

    `query` is a window cut to the references' frame, not turned. `turn` is the ranking's.
    """
    frame = vectors.frame_of(references)
    return SurfaceComparison(
        first_name=name,
        second_name=reference.record,
        first=of_window(query, frame.um_per_px),
        second=of_window(ctx.workspace.files.load_window(reference.window), frame.um_per_px),
        window_px=frame.window_px,
        usual=_usual_relief(ctx, references),
        turn=turn,
    )
