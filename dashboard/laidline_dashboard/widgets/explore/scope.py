"""What a page compares: which collections, under which method, taken how, and filtered to what."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods, panels
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import filters, grid, pickers, selection, url

NONE = "Nothing"


@dataclass(frozen=True)
class Scope:
    ctx: Context
    listings: Sequence[Listing]
    by_record: bool
    filters: Filters

    @property
    def first(self) -> Listing:
        return self.listings[0]

    @property
    def names(self) -> list[str]:
        return [listing.collection.name for listing in self.listings]

    def panel(self, method: str) -> Panel | None:
        """None while a job, which this shows, measures what is missing."""
        for listing in self.listings:
            if not pickers.space(
                self.ctx, listing, method, None if listing is self.first else self.names[0]
            ):
                return None
        return panels.panel(self.ctx, self.names, method, self.by_record)

    def units(self, panel: Panel) -> Positions:
        return np.flatnonzero(panel.passing(self.filters))


def scope(ctx: Context) -> Scope:
    """Draws its controls, and stops the page if there is nothing to compare."""
    listing = pickers.collection(ctx)
    if not listing.samples:
        pickers.invite_to_add(ctx, "This collection has no images yet.")
        st.stop()
    listings, frames = (
        [listing],
        [c for c in ctx.collections() if c.key != listing.collection.key and c.frame],
    )
    if alike := [c.name for c in frames if panels.fit_together(listing.collection, c)]:
        other = url.select(
            "Together with", "with", [NONE, *alike], help="Collections of equal scale and window."
        )
        listings += [ctx.listing(other)] if other in alike else []
    by_record = any(one.has_views for one in listings) and not url.switch(
        "Each view on its own",
        "views",
        help=(
            "Views of one sheet differ about as much as papers do, so they are taken together "
            "by default."
        ),
    )
    return Scope(
        ctx, listings, by_record, selection.narrowed(ctx, listing, filters.popover(listing))
    )


def several_methods(scope: Scope, default: Sequence[str] = ("triplet",)) -> list[str]:
    own = methods.choice(scope.ctx, None, scope.first.collection).name
    return url.several(
        "Methods",
        "ms",
        list(methods.choices(scope.ctx)),
        list(dict.fromkeys([own, *default])),
        wrap=True,
    )


def unit_card(panel: Panel, at: int, fields: int = 1, **changes: Any) -> grid.Card:
    unit = panel.units[at]
    made = grid.card(
        unit.listing, unit.item, fields, title=unit.label, keys=[s.key for s in unit.samples]
    )
    return replace(made, **changes)


def pair_parameters(panel: Panel, a: int, b: int) -> dict[str, str]:
    keys = [str(panel.units[at].samples[0].key) for at in (a, b)]
    return {"a": keys[0], "b": keys[1], **({} if panel.by_record else {"views": "1"})}


def pair_address(panel: Panel, a: int, b: int) -> str:
    return pages.address("pair", **pair_parameters(panel, a, b))
