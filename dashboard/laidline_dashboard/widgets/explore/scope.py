"""What a page compares: which collections, under which method, taken how, and filtered to what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from laidline.domain.arrays import Positions
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.methods import registry
from laidline.workflows.context import Context
from laidline.workflows.measuring import panels
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.measuring.rulers import MEASUREMENTS
from laidline_dashboard.widgets.common import filters, pickers, selection, url
from laidline_dashboard.widgets.explore.choices import one_or_none

SECOND_OPINION = "triplet"
EMPTY = "Nothing passes these filters. Clear one to see more."


@dataclass(frozen=True, kw_only=True)
class Scope:
    """The choices that the pages which compare a whole collection share."""

    ctx: Context
    listings: Sequence[Listing]
    views_apart: bool
    """Whether the user has asked for each view of a record on its own."""
    filters: Filters

    @property
    def first(self) -> Listing:
        """The collection that the filters apply to."""
        return self.listings[0]

    @property
    def names(self) -> list[str]:
        """The names of the collections."""
        return [listing.collection.name for listing in self.listings]

    @property
    def methods(self) -> list[str]:
        """All that can give distances here, the default first."""
        names = panels.method_names(self.ctx, self.first)
        return [name for name in names if name != MEASUREMENTS or len(self.listings) == 1]

    def panel(self, method: str, *, whole_records: bool = False) -> Panel | None:
        """Return the panel, or None while a job, which this shows, measures what is missing.

        With `whole_records`, repeated captures are also taken together, as a search lists them.
        """
        if method == MEASUREMENTS:
            return panels.panel(self.ctx, self.names, method)
        for listing in self.listings:
            fitted_to = None if listing is self.first else self.names[0]
            if not pickers.space(self.ctx, listing, method, fitted_to):
                return None
        by_record = True if whole_records else None
        return panels.panel(self.ctx, self.names, method, False if self.views_apart else by_record)

    def units(self, panel: Panel) -> Positions:
        """Return the units that pass the filters."""
        return np.flatnonzero(panel.passing(self.filters))


def _companions(ctx: Context, listing: Listing) -> list[Listing]:
    """Offer the collections that can be shown with this one, and return the chosen one, if any."""
    own = listing.collection
    alike = [
        other.name
        for other in ctx.collections()
        if other.key != own.key and panels.fit_together(own, other)
    ]
    if not alike or not listing.samples:
        return []
    chosen = one_or_none(
        "Together with", "with", alike, help="Collections that were captured at one magnification."
    )
    companions = [ctx.listing(chosen)] if chosen else []
    for each in companions:
        pickers.credit(each.collection)
    return [each for each in companions if each.samples]


def scope(ctx: Context) -> Scope:
    """Draw the shared controls. The page stops here if there is nothing to compare."""
    return around(ctx, comparable_collection(ctx), filters.popover)


def comparable_collection(ctx: Context, **more: Any) -> Listing:
    """Draw the choice of a collection. The page stops here if it has nothing to compare."""
    listing = pickers.collection(ctx, **more)
    if not panels.method_names(ctx, listing):
        pickers.invite_to_add(ctx, "This collection has no images or measurements yet.")
        st.stop()
    return listing


def around(ctx: Context, listing: Listing, filters_of: Callable[[Listing], Filters]) -> Scope:
    """Draw the controls that follow the choice of a collection."""
    listings = [listing, *_companions(ctx, listing)]
    views_apart = False
    if any(each.has_views for each in listings):
        views_apart = url.switch(
            "Each view on its own",
            "views",
            help="Views of one sheet differ about as much as papers do, so they are usually "
            "taken together.",
        )
    narrowed = selection.narrowed(ctx, listing, filters_of(listing))
    return Scope(ctx=ctx, listings=listings, views_apart=views_apart, filters=narrowed)


def one_method(offered: Sequence[str]) -> str:
    """Draw the choice of a method, which starts on the first."""
    return url.select("Method", "m", offered, format_func=registry.label)


def several_methods(offered: Sequence[str]) -> list[str]:
    """Draw the choice of methods, which starts on the first and a second opinion.

    The page stops here while none is chosen.
    """
    defaults = [name for name in offered if name in (offered[0], SECOND_OPINION)]
    chosen = url.several("Methods", "ms", offered, defaults, format_func=registry.label, wrap=True)
    if not chosen:
        st.info("Choose a method.")
        st.stop()
    return chosen
