"""Show which references are taken for one paper: in a collection, and in a search's list."""

from collections.abc import Callable

import streamlit as st

from laidline.domain.finding import Finding, Neighbour, Twin, distance_text
from laidline.domain.listing import Listing
from laidline.identify import papers
from laidline.identify.papers import Bond
from laidline.workflows.context import Context
from laidline.workflows.identify import shared_papers
from laidline.workflows.measuring.spaces import Space
from laidline_dashboard.widgets.common import grid, url
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.common.table import table

_CARD_PX = 120
_LARGEST_SHOWN = 200


def _choose(ctx: Context, listing: Listing) -> None:
    collection = listing.collection
    fields = [name for name in papers.entered_fields(listing) if name in listing.visible_fields]
    taken = max(papers.ties_of(listing, Bond.PAPER), key=len, default=())
    chosen = st.multiselect(
        "Twins have the same",
        fields,
        [name for name in taken if name in fields],
        format_func=url.distinct(fields, listing.label),
        placeholder="No field",
        key=f"twins.{collection.key}.{collection.twins_by}",
        width=420,
    )
    with st.container(horizontal=True), explained():
        if st.button("Use these", f"twins.use.{collection.key}"):
            shared_papers.choose(ctx, collection.name, chosen)
            done("The twins follow your choice.")
        if collection.twins_by is not None and st.button("Go by the fields' names again"):
            shared_papers.choose(ctx, collection.name, None)
            done("The twins follow the fields' names.")


def of_collection(ctx: Context, space: Space) -> None:
    """Draw what was taken for twins, the papers that have some, and the way to change it."""
    listing = space.listing
    st.subheader("Twins")
    st.markdown(
        "References of the same paper are twins. They count once, and share a row in a search. "
        + plain(shared_papers.summary(listing, space.papers).sentence)
    )
    if shared := shared_papers.every(listing, space.papers, _LARGEST_SHOWN):
        with st.expander("The papers with the most references"):
            table(shared_papers.HEADER, shared_papers.rows(shared), "twins")
    with st.expander("Say which fields name a paper"):
        _choose(ctx, listing)


def _card(twin: Twin, live: Listing | None, href: str) -> grid.Card:
    image = ""
    if live and live.has(twin.sample_key):
        image = grid.thumbnail_url(live, live.samples[live.position(twin.sample_key)])
    return grid.Card(
        image=image,
        title=twin.id,
        lines=[twin.date],
        figure="" if twin.distance is None else distance_text(twin.distance),
        href=href,
        keys=[twin.sample_key] if image else [],
    )


def of_finding(
    finding: Finding, key: str, live: Listing | None, address: Callable[[Twin], str]
) -> None:
    """Draw a row that opens for each listed paper that has twins."""

    def row(rank: int, head: Neighbour) -> None:
        if head.paper is None or not head.paper.twins:
            return
        twins = head.paper.twins
        label = plain(f"{rank}. {head.id} is one of {head.paper.words}")
        opened = st.expander(label, key=f"twins.{key}.{rank}.{head.id}", on_change="rerun")
        if not opened.open:
            return
        with opened:
            if live:
                cards = [_card(twin, live, address(twin)) for twin in twins]
                grid.grid(cards, f"twins.{key}.{rank}", len(cards), card_px=_CARD_PX)
            else:  # a saved finding keeps no pictures of twins
                st.text("; ".join(f"{twin.id} {twin.date}".strip() for twin in twins))
            if len(twins) + 1 < head.paper.count:
                st.caption(f"These are {len(twins)} of the other {head.paper.count - 1:,}.")

    with st.container(gap="xxsmall"):
        for rank, head in enumerate(finding.rows, 1):
            row(rank, head)
