"""Do at the server's start what would make a first search slow."""

import numpy as np

from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.methods import registry
from laidline.methods.base import Windows
from laidline.workflows.context import Context
from laidline.workflows.identify import search
from laidline.workflows.measuring import captures, spaces

COLLECTIONS = 3


def warm_up(ctx: Context) -> None:
    """Load PyTorch, then search the first few collections with an image of their own."""
    from laidline.device import one_thread

    one_thread()
    method = registry.build(registry.built_in(registry.DEFAULT))
    method.distances(*[method.describe(Windows(np.ones((1, 256, 256), np.uint16)))] * 2)
    for collection in sorted(ctx.collections(), key=lambda c: c.simulated)[:COLLECTIONS]:
        listing = ctx.listing(collection.name)
        if listing.samples and spaces.is_ready(ctx, collection.name):
            query = captures.capture_of_sample(ctx, listing, listing, listing.samples[0], Scale())
            search.finding_for(ctx, spaces.space(ctx, collection.name), [query], Question())
