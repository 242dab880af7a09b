"""Do at the server's start what would make a first search slow."""

from laidline.device import one_thread
from laidline.domain.question import Question
from laidline.workflows.context import Context
from laidline.workflows.identify import search
from laidline.workflows.identify.dated_records import dated_records
from laidline.workflows.measuring import captures, derived_fields, properties, spaces

COLLECTIONS = 3


def warm_up(ctx: Context) -> None:
    """Read the first few collections, and search each with an image of its own."""
    one_thread()
    for collection in sorted(ctx.collections(), key=lambda each: each.simulated)[:COLLECTIONS]:
        listing = derived_fields.listing(ctx, collection.name)
        properties.kinds(listing)
        dated_records(listing)
        if listing.samples and spaces.is_ready(ctx, collection.name):
            space = spaces.space(ctx, collection.name)
            sheet = captures.sheet_of(ctx, listing, listing, listing.samples[0].record)
            search.finding_for(ctx, space, sheet, Question())
