"""How far each reference lies from one sheet, at the turn and the magnification that fit best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from laidline.analysis import neighbours
from laidline.domain.arrays import Mask, Positions
from laidline.identify import views
from laidline.identify.references import BLOCK_PAIRS, Points, References, scaled
from laidline.methods.base import Distances, Vectors
from laidline.methods.versions import MAGNIFICATIONS

_LEAST_BLOCK = 8
TURNED_TIMES = 1.1
"""A sheet is seldom captured turned, and each turn is another chance to resemble the wrong paper.
So its distances count for this much more, in trials as in searches."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Query:
    """One sheet, captured once or several times."""

    versions: Vectors
    """(versions, captures, length): `turns` quarter turns, and then any `MAGNIFICATIONS`."""
    turns: int
    views: tuple[str, ...]
    """Each capture's view, blank where the references do not have it."""
    own_record: int = -1
    """The number of its record, if it is itself a reference. That one is never listed."""
    allowed: Mask | None = None
    """The samples that pass the filters, which change neither the turn nor any distance."""
    left_out: Positions = field(default_factory=lambda: np.empty(0, np.intp))
    """Samples that a trial must not see."""
    absent_paper: int = -1
    """A paper that a trial takes never to have been added."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Score:
    """The distances of one version of a query. NaN marks a reference that was left out."""

    views: tuple[str, ...]
    points: Points
    """The captures in this version."""
    to_samples: Distances
    """(captures, samples)."""
    to_records: Distances
    """One for each record that has an image."""
    nearest_hidden: float
    """The distance of the closest record that the filters left out, or infinity."""
    turn: int = 0
    """The quarter turns anticlockwise at which the sheet was compared."""
    magnification: float = 1.0
    """What the query's is taken to be, as a multiple of the references'."""
    better_views: list[str] | None = None
    """The same labels in another order, if the captures then fit clearly better."""
    rescaled: "Score | None" = None
    """The score at the best of the other magnifications, if the method can try any."""

    @cached_property
    def distance(self) -> float:
        """That of the closest record, or infinity if none could be compared."""
        return views.least(self.to_records)

    @property
    def rescaled_distance(self) -> float:
        """That of the closest record at any other magnification, or infinity."""
        return self.rescaled.distance if self.rescaled else np.inf

    def closest(self, count: int) -> list[int]:
        """Return the numbers of the closest records, in order."""
        return neighbours.nearest(self.to_records, count)


def _of_version(references: References, query: Query, points: Points, found: Distances) -> Score:
    to_records = views.to_sheets(found, query.views, references.layout)
    nearest_hidden = np.inf
    if query.allowed is not None and not query.allowed.all():
        found = np.where(query.allowed, found, np.nan)
        narrowed = views.to_sheets(found, query.views, references.layout)
        nearest_hidden = views.least(to_records[np.isnan(narrowed)])
        to_records = narrowed
    return Score(
        views=query.views,
        points=points,
        to_samples=found,
        to_records=to_records,
        nearest_hidden=nearest_hidden,
    )


def _score(references: References, query: Query, unscaled: Distances) -> Score:
    """Score a query from the method's own distances, which have a row for each of its vectors."""
    layout = references.layout
    unscaled[:, query.left_out] = np.nan
    unscaled[:, references.papers == query.absent_paper] = np.nan
    radii = references.radii_from(unscaled)
    distances = scaled(unscaled, radii, references.radii_without(query.absent_paper))
    distances[:, layout.sheets == query.own_record] = np.nan
    by_version = distances.reshape(*query.versions.shape[:2], -1)
    by_version[1 : query.turns] *= TURNED_TIMES

    def version(number: int) -> Score:
        points = Points(query.versions[number], radii.reshape(len(by_version), -1)[number])
        return _of_version(references, query, points, by_version[number])

    turn, better_views = views.turn_and_views(by_version[: query.turns], query.views, layout)
    rescaled = None
    if len(by_version) > query.turns:
        best = int(np.argmin(views.nearest_of_each(by_version[query.turns :], query.views, layout)))
        rescaled = replace(version(query.turns + best), magnification=MAGNIFICATIONS[best])
    return replace(version(turn), turn=turn, better_views=better_views, rescaled=rescaled)


def scores(references: References, queries: Sequence[Query]) -> Iterator[Score]:
    """Yield each query's score. Several are compared at a time, which is much the quicker."""
    rows = [query.versions.reshape(-1, query.versions.shape[-1]) for query in queries]
    pairs_each = len(references.vectors) * max(map(len, rows), default=1)
    step = max(BLOCK_PAIRS // pairs_each, _LEAST_BLOCK)
    for start in range(0, len(queries), step):
        some = rows[start : start + step]
        distances = references.method.distances(np.concatenate(some), references.vectors)
        by_query = np.split(distances, np.cumsum([len(each) for each in some[:-1]], dtype=np.intp))
        for query, unscaled in zip(queries[start : start + step], by_query, strict=True):
            yield _score(references, query, unscaled)


def score(references: References, query: Query) -> Score:
    """Return one query's score."""
    return next(scores(references, [query]))
