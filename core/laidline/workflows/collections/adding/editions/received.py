"""The editions that a collection has received."""

from laidline.domain.collection import Collection
from laidline.domain.listing import Listing
from laidline.store import editions
from laidline.workflows.collections.adding.editions.description import Arrival, Description
from laidline.workflows.context import Context


def in_force(ctx: Context, collection: Collection) -> editions.Entry | None:
    """Return the latest edition that has not been undone."""
    entries = editions.received(ctx.workspace, collection.key)
    return next((entry for entry in entries if not entry.is_undone), None)


def last_seen(ctx: Context, collection: Collection) -> editions.Entry | None:
    """Return the latest edition, even if it was undone."""
    return next(iter(editions.received(ctx.workspace, collection.key)), None)


def source_of(ctx: Context, listing: Listing) -> editions.Entry | None:
    """Return the edition that a collection's papers are from, even if they came through the bin."""
    entry = in_force(ctx, listing.collection)
    if entry is None and any(record.received for record in listing.records.values()):
        return last_seen(ctx, listing.collection)
    return entry


def load(ctx: Context, collection: Collection, entry: editions.Entry) -> Arrival:
    """Return an edition, with its model under the name that this has now."""
    from laidline.workflows.measuring import methods  # SciPy, which a spreadsheet does without

    text, originals = editions.load(ctx.workspace, collection.key, entry)
    stored = Description.model_validate_json(text)
    method = methods.present_name(ctx, stored.method) or collection.default_method
    description = stored.model_copy(update={"method": method})
    return Arrival(description=description, originals=frozenset(originals))
