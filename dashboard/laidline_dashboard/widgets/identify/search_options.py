"""The controls beside a search: its references, its filters, a claim, and the rarer options."""

from dataclasses import dataclass

import streamlit as st

from laidline.domain.column_names import maker_field
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures, derived_fields, methods
from laidline_dashboard.widgets.common import filters, pickers, selection, url
from laidline_dashboard.widgets.common.messages import plain

BY_SIZE = "Tell from the image's size"
ANOTHER_RIG = "Another rig"
_COUNTS = (5, 10, 20, 50)
_OLD_COUNTS = (6, 12, 24, 48)
"""Addresses that people have kept name these."""


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """What the controls say."""

    references: list[Listing]
    """The collections to search. The filters and the method are the first one's."""
    method: str | None
    rig: str | None
    question: Question


def _more_references(ctx: Context, first: Listing) -> list[Listing]:
    references = [each for each in ctx.collections() if not each.of_prints]
    labels = {each.name: pickers.collection_label(each) for each in references}
    del labels[first.collection.name]
    if not labels:
        return []
    names = url.several(
        "Also search", "also", list(labels), format_func=labels.get, placeholder="No others"
    )
    return [derived_fields.listing(ctx, name) for name in names]


def _claim(listing: Listing) -> tuple[str, str]:
    """Draw the boxes for a claim, and return its date and its maker."""
    date = url.get("claimed_date")
    maker = url.get("claimed_maker")
    label = "Test a claim (on)" if date or maker else "Test a claim"
    with st.popover(label, icon=":material/gavel:", key="claim"):
        st.text_input(
            "Claimed date", placeholder="1935, c. 1935, 1930s", **url.bound("claimed_date", date)
        )
        field = maker_field(listing.visible_fields)
        makers = set(listing.column(field).labels) if field else set()
        st.selectbox(
            "Claimed maker",
            sorted((makers | {maker}) - {""}),
            None,
            accept_new_options=True,
            **url.bound("claimed_maker", maker or None),
        )
    return date, maker


def _count() -> int:
    asked = url.number("k")
    counts = sorted({*_COUNTS, asked} if asked in _OLD_COUNTS else _COUNTS)
    return url.select("Papers to show", "k", counts, 10)


def _rig(listing: Listing) -> str | None:
    rigs = sorted({rig or captures.UNNAMED for rig, *_ in listing.rigs})
    rig = url.select(
        "Captured on",
        "rig",
        [BY_SIZE, *rigs, ANOTHER_RIG],
        help="A verdict holds only for a rig that took some of the references.",
    )
    return None if rig == BY_SIZE else rig


def search_options(ctx: Context) -> SearchOptions:
    """Draw the controls, and return what they say."""
    listing = pickers.collection(ctx, "Reference papers", of_prints=False)
    others = _more_references(ctx, listing)
    narrowing: Filters = selection.narrowed(ctx, listing, filters.popover(listing))
    claimed_date, claimed_maker = _claim(listing)
    with st.popover("Options", icon=":material/tune:"):
        count = _count()
        method = pickers.method(ctx, listing).name
        st.caption(plain(methods.choice(ctx, method, listing.collection).about))
        as_it_is = url.switch(
            "Keep the image as it is", "no_turn", help="Else its quarter turns are tried too."
        )
        rig = _rig(listing)
    question = Question(
        filters=narrowing,
        count=count,
        turns=not as_it_is,
        claimed_date=claimed_date,
        claimed_maker=claimed_maker,
    )
    return SearchOptions(
        references=[listing, *others],
        method=method if url.get("m") else None,
        rig=rig,
        question=question,
    )
