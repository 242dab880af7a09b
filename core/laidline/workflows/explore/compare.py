"""Set methods side by side: for one query, for one pair, and over a collection."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis import neighbours
from laidline.domain.capture import Capture
from laidline.domain.positions import Mask, Positions
from laidline.methods.base import Distances, Windows
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.measuring.vectors import frame_of

QUERIES = 500


@dataclass(frozen=True, eq=False)
class Ranking:
    """Every unit's distance from a query, NaN for those left out, and its rank."""

    distances: Distances
    ranks: Positions

    def top(self, count: int) -> Positions:
        order = np.argsort(self.ranks)[:count]
        return order[np.isfinite(self.distances[order])]


def own_unit(panel: Panel, query: Capture) -> int | None:
    return panel.unit_of(query.sample.key) if query.sample else None


def ranking(panel: Panel, query: Capture | int, among: Mask | None = None) -> Ranking:
    """The query is an image, or the number of one of the panel's units."""
    own = query if isinstance(query, int) else own_unit(panel, query)
    if own is not None:
        distances = panel.block(np.array([own]))[0]
        distances[own] = np.nan
    else:
        assert isinstance(query, Capture)
        vectors = panel.method.describe(
            Windows(query.window[None], frame_of(panel.listings[0]).reduction)
        )
        distances = panel.from_query(
            vectors, [query.view if query.view in panel.layout.known_views else ""]
        )
    distances = distances if among is None else np.where(among, distances, np.nan)
    return Ranking(distances, neighbours.ranks(distances))


def disagreements(one: Panel, other: Panel, units: Positions, count: int) -> list[tuple[int, int]]:
    """Units with how many of their `count` nearest the two methods share, the fewest first.

    Of a large collection, an even spread of queries is tried.
    """
    most = min(QUERIES, *(max(p.choice.largest**2 // (4 * len(units)), 10) for p in (one, other)))
    queries, count = np.arange(0, len(units), -(-len(units) // most)), min(count, len(units) - 1)
    if count < 1:
        return []

    def nearest(panel: Panel) -> Positions:
        return neighbours.neighbours(
            lambda at: panel.block(units[at], units), queries, len(units), count
        )[0]

    shared = np.rint(neighbours.overlap(nearest(one), nearest(other)) * count)
    return [(int(units[queries[at]]), int(shared[at])) for at in np.argsort(shared, kind="stable")]


def pair(panel: Panel, sample_keys: Sequence[int]) -> tuple[float, int, int]:
    """The distance, the second's rank among the first's neighbours, and the reverse."""
    a, b = (panel.unit_of(key) for key in sample_keys)
    assert a is not None and b is not None
    forward, back = ranking(panel, a), ranking(panel, b)
    return float(forward.distances[b]), int(forward.ranks[b]), int(back.ranks[a])
