"""One sheet against many: which turn of it fits, and whether its views are mislabelled."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from laidline.analysis import sheets
from laidline.analysis.sheets import Floats, Layout

CLEARLY = 0.9
"""Another turn is taken only if it brings the nearest distance under this share."""
CLEARLY_SWAPPED = 0.8


def to_sheets(distances: Floats, views: Sequence[str], references: Layout) -> Floats:
    """(captures, samples) to one distance for each reference sheet."""
    return np.asarray(
        sheets.root_mean_square(sheets.by_view(distances, sheets.one_sheet(views), references))[0]
    )


def least(distances: Floats) -> float:
    return float(np.fmin.reduce(distances, initial=np.inf))


def best_turn(turned: Floats, views: Sequence[str], references: Layout) -> tuple[int, Floats]:
    """From (turns, captures, samples), NaN where left out: the turn, and each sheet's distance."""
    each = [to_sheets(distances, views, references) for distances in turned]
    nearest = [least(distances) for distances in each]
    turn = int(np.argmin(nearest)) if min(nearest) < CLEARLY * nearest[0] else 0
    return turn, each[turn]


def better_views(
    distances: Floats, views: Sequence[str], references: Layout, *, trusted: bool = True
) -> list[str] | None:
    """The same labels in another order, if the captures then fit the references clearly better.

    Where the references' own labels are not `trusted`, the closest may be the one that is wrong.
    So the sheets after it must not object. If they cannot tell, both twins are named.
    """
    if not 2 <= len(views) <= 4 or len(set(views)) < len(views) or "" in views:
        return None
    fits = {
        order: np.sort(to_sheets(distances, order, references))[:6] for order in permutations(views)
    }
    given = fits[tuple(views)]
    for judges in (slice(0, 1), slice(1, None))[: len(given)]:
        best = min(
            (np.nan_to_num(fit[judges].mean(), nan=np.inf), order) for order, fit in fits.items()
        )[1]
        clearly = fits[best][judges].mean() < CLEARLY_SWAPPED * given[judges].mean()
        if clearly and (trusted or fits[best][1:].sum() < given[1:].sum() / CLEARLY):
            return list(best)
    return None
