"""Search: a query beside its closest papers."""

from collections.abc import Sequence

import streamlit as st

from laidline.records import Role
from laidline.tables.listing import Item
from laidline.workflows import search
from laidline.workflows.context import Context
from laidline.workflows.spaces import Space
from laidline_dashboard.widgets import filters, grid, pickers, queries, url
from laidline_dashboard.widgets.downloads import download
from laidline_dashboard.widgets.keeping import keep_uploads
from laidline_dashboard.widgets.messages import plain

COLUMNS = 6


def _result(space: Space, result: search.Result, number: int) -> None:
    left, right = st.columns([1, 3], gap="medium")
    with left:
        grid.grid([queries.query_card(space.listing, result.query)], f"query.{number}", 1)
    with right:
        cards = [
            grid.card(
                space.listing,
                Item(m.record, m.sample),
                badge=str(rank),
                figure=grid.distance_text(m.distance),
            )
            for rank, m in enumerate(result.matches, 1)
        ]
        grid.grid(cards, f"matches.{number}", COLUMNS)
        if not cards:
            st.info("No other reference passes the filters. Clear one to see more.")


def show(ctx: Context) -> None:
    side, main = st.columns([1, 5], gap="medium")
    with side:
        listing = pickers.collection(ctx, "Reference papers")
        chosen = pickers.method(ctx, listing)
        st.caption(plain(chosen.about))
        count = url.select("Papers to show", "k", [6, 12, 24, 48], 12)
        narrowing = filters.popover(listing)
    with main:
        captures: Sequence[search.Capture] = (
            queries.queries(ctx, listing) if listing.samples else []
        )
        if (space := pickers.space(ctx, listing, chosen.name)) is None:
            return
        results = [search.search(space, capture, count, narrowing) for capture in captures]
        for number, result in enumerate(results):
            _result(space, result, number)
        if not results:
            st.info(
                "Choose an image of a sheet in raking light. An upload is not kept unless "
                "you save it."
            )
            return
    with side:
        download("Results", "closest-papers.csv", lambda: search.results_csv(space, results))
        if ctx.may(Role.EDITOR):
            keep_uploads(ctx, listing)
