"""Do ahead of time what would make a search slow: at the server's start, and after a change."""

from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from laidline.domain.question import Question
from laidline.errors import LaidlineError
from laidline.identify import papers
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, evidence, search
from laidline.workflows.identify.offered_fields import offered_fields
from laidline.workflows.measuring import captures, derived_fields, spaces

COLLECTIONS = 3
"""So many are warmed at the start, real ones before simulated ones."""


def warm_up(ctx: Context, collection: str) -> bool:
    """Read a collection, and search it with an image of its own.

    Returns False if that must wait until its images have been measured.
    """
    listing = derived_fields.listing(ctx, collection)
    offered_fields(listing)
    if evidence.witnesses_of(listing, papers.together(listing, papers.Bond.PAPER)).dated.any():
        import_module("sklearn.tree")
    if not listing.samples:
        return True
    if not spaces.is_ready(ctx, collection):
        return False
    space = spaces.space(ctx, collection)
    if not calibration.is_ready(ctx, space):
        return False
    sheet = captures.sheet_of(ctx, listing, listing, listing.samples[0].record)
    as_uploads = [replace(capture, sample=None) for capture in sheet]
    search.finding_for(ctx, space, as_uploads, Question())
    return True


class Warmer:
    """Keeps a workspace's collections ready to be searched."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        by_use = sorted(ctx.collections(), key=lambda each: each.simulated)
        self._revisions = {each.key: each.revision for each in by_use[COLLECTIONS:]}
        """The revision of each collection that needs nothing more, by its key."""

    def catch_up(self) -> None:
        """Warm each collection that is new or has changed. A fault is left for a page to tell."""
        for collection in self.ctx.collections():
            if self._revisions.get(collection.key) != collection.revision:
                self._revisions[collection.key] = collection.revision
                with suppress(LaidlineError):
                    if not warm_up(self.ctx, collection.name):
                        del self._revisions[collection.key]
