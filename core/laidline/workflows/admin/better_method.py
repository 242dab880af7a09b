"""Measure what `combined` gains over a collection's default method, on its own known groups."""

from dataclasses import dataclass

import numpy as np

from laidline.domain.listing import Listing
from laidline.workflows.context import Context
from laidline.workflows.explore import evaluate
from laidline.workflows.measuring import panels, spaces

BETTER = "combined"
MOST_SCORED = 1500
"""Of a larger collection, whole groups are drawn up to this many items."""


@dataclass(frozen=True, kw_only=True)
class Score:
    """How well one method finds known matches. Both shares run from 0 to 1."""

    method: str
    right_first: float
    overall: float
    """The mean average precision: 1 if every known match comes before all other papers."""


@dataclass(frozen=True, kw_only=True)
class Gain:
    """Two methods' scores on the same searches."""

    field: str
    searches: int
    before: Score
    after: Score


def is_measured(ctx: Context, listing: Listing, method: str) -> bool:
    """Say whether both methods have their vectors, so that `gain` would answer in a moment."""
    return all(spaces.is_ready(ctx, listing.collection.name, name) for name in (method, BETTER))


def _score(ctx: Context, listing: Listing, method: str, field: str) -> tuple[Score, int]:
    panel = panels.panel(ctx, [listing.collection.name], method)
    groups = panel.column(field).codes
    lots = np.random.default_rng(0).permutation(groups.max() + 1)[groups]
    has_no_match = (groups == 0) | (np.bincount(groups)[groups] < 2)
    units = np.sort(np.lexsort([lots, has_no_match])[: min(MOST_SCORED, len(panel))])
    evaluation = evaluate.for_a_page(panel, field, units)
    right_first, _, overall = evaluation.found.scores().mean(axis=0).tolist()
    score = Score(method=method, right_first=right_first, overall=overall)
    return score, len(evaluation.found.queries)


def gain(ctx: Context, listing: Listing, method: str, field: str) -> Gain:
    """Score a method and `combined` on the groups of a field, measuring whatever is missing."""
    before, searches = _score(ctx, listing, method, field)
    after, _ = _score(ctx, listing, BETTER, field)
    return Gain(field=field, searches=searches, before=before, after=after)
