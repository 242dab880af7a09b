"""One sheet against many: its distance to each, its turn, and whether its views are mislabelled."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from laidline.analysis import sheets
from laidline.analysis.sheets import Layout
from laidline.domain.arrays import Floats

CLEARLY_SWAPPED = 0.8
_NEARLY_AS_CLOSE = 1.11
_SHEETS_ASKED = 6


def root_mean_square(distances: Floats) -> Floats:
    """Reduce (rows, columns) to one number a column, leaving out NaN."""
    return np.asarray(sheets.root_mean_square(distances[None])[0])


def to_sheets(distances: Floats, views: Sequence[str], references: Layout) -> Floats:
    """Reduce (captures, samples) to one distance for each reference sheet.

    Several places in one view are averaged. Taking their best would give an absent paper one
    more chance of a match with every place.
    """
    own_views = np.array(views)
    by_view = [
        root_mean_square(references.nearest(distances[own_views == view], view))
        for view in dict.fromkeys(views)
    ]
    return root_mean_square(np.array(by_view))


def least(distances: Floats) -> float:
    """Return the least distance, or infinity if there is none."""
    return float(np.fmin.reduce(distances, initial=np.inf))


def nearest_of_each(versions: Floats, views: Sequence[str], references: Layout) -> Floats:
    """Reduce (versions, captures, samples) to each version's distance to its closest sheet."""
    return np.array([least(to_sheets(distances, views, references)) for distances in versions])


def better_views(
    distances: Floats, views: Sequence[str], references: Layout, *, trusted: bool = True
) -> list[str] | None:
    """Return the same labels in another order, if the captures then fit clearly better.

    Where the references' own labels are not `trusted`, the closest may be the one that is wrong.
    So the sheets after it must not object. If they cannot tell, both twins are named.
    """
    if not 2 <= len(views) <= 4 or len(set(views)) < len(views) or "" in views:
        return None
    in_view = {view: references.nearest(distances, view) for view in views}
    fits = {}
    for order in permutations(views):
        by_capture = np.array([in_view[view][number] for number, view in enumerate(order)])
        fits[order] = np.sort(root_mean_square(by_capture))[:_SHEETS_ASKED]
    given = fits[tuple(views)]
    the_closest = slice(0, 1)
    the_rest = slice(1, None)
    for judges in (the_closest, the_rest)[: len(given)]:
        means = {order: fit[judges].mean() for order, fit in sorted(fits.items())}
        best = min(means, key=lambda order: np.nan_to_num(means[order], nan=np.inf))
        is_clearly_better = means[best] < CLEARLY_SWAPPED * given[judges].mean()
        rest_agree = fits[best][the_rest].sum() < _NEARLY_AS_CLOSE * given[the_rest].sum()
        if is_clearly_better and (trusted or rest_agree):
            return list(best)
    return None


def turn_and_views(
    turned: Floats, views: Sequence[str], references: Layout
) -> tuple[int, list[str] | None]:
    """From (turns, captures, samples), return the turn that fits, and any better order of views."""
    nearest = nearest_of_each(turned, views, references)
    upright_views = better_views(turned[0], views, references)
    upright = nearest[0]
    if upright_views:  # swapped labels fit nothing, so by chance a turn would seem to help
        upright = least(to_sheets(turned[0], upright_views, references))
    if nearest.min() >= upright:
        return 0, upright_views
    turn = int(nearest.argmin())
    return turn, better_views(turned[turn], views, references)
