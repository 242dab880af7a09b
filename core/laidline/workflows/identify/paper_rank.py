"""Where a search for a stored paper puts one particular paper of another collection."""

from dataclasses import dataclass

import numpy as np

from laidline.cache import derived
from laidline.domain.listing import Listing
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures, ranking
from laidline.workflows.measuring.spaces import Space


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One paper's place in the list that a search for another gives."""

    distance: float
    turn: int
    """The quarter turns anticlockwise at which the query was compared."""
    place: int | None
    """From 1. It is None for another image of the query's own record, which no search lists."""
    candidates: int


@derived
def standing(
    ctx: Context, space: Space, reference_id: str, home: Listing, query_id: str
) -> Standing | None:
    """Return a reference's standing in a search for a record of `home`.

    It is None if the two share no view. Raises as a search does if the scales cannot be matched.
    """
    ranked = ranking.rank(space, captures.sheet_of(ctx, space.listing, home, query_id)).score
    number = space.listing.pictured_ids.index(reference_id)
    if np.isnan(ranked.to_records[number]):
        return None
    order = ranked.closest(len(ranked.to_records))
    return Standing(
        distance=float(ranked.to_records[number]),
        turn=ranked.turn,
        place=order.index(number) + 1,
        candidates=len(order),
    )
