"""A collection together with the fields that are computed from its images."""

from laidline.domain.listing import Listing
from laidline.workflows.context import Context
from laidline.workflows.measuring import attributes, surfaces

_SOURCES = (attributes.scores, surfaces.scores)
"""Each gives fields by name, with one number a sample, and leaves out any that is not ready."""


def listing(ctx: Context, collection: str) -> Listing:
    """Return the collection as it is now, with every computed field that is ready."""
    return added_to(ctx, ctx.listing(collection))


def added_to(ctx: Context, stored: Listing) -> Listing:
    """Return a snapshot like `stored` that has every computed field that is ready."""
    scores = {name: values for source in _SOURCES for name, values in source(ctx, stored).items()}
    return stored.with_scores(scores) if scores else stored
