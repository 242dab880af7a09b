"""A learned attribute: a strip from least to most, and "like this one, but more so"."""

from dataclasses import replace

import numpy as np
import streamlit as st

from laidline.domain.filters import Filters
from laidline.domain.judgements import Assessment
from laidline.domain.listing import Item, Listing
from laidline.workflows.context import Context
from laidline.workflows.measuring import attributes, methods, ranking
from laidline.workflows.measuring.attributes import Attribute
from laidline.workflows.teach import perception
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.identify import queries

STRIP = 9
CLEAR_STEP = 10
"""How many points of 100 a paper must differ by, to count as more so or less so."""
MORE = "more"
LESS = "less"


def _strip(listing: Listing, attribute: Attribute) -> None:
    scores = listing.scores[attribute.field]
    steps = np.linspace(0, len(scores) - 1, STRIP).round().astype(int)
    quality = f"follows the judges {perception.grade(attribute.spearman)}"
    if attribute.spearman is None:
        quality = "has too few answers to be tested"
    st.markdown(
        f"**From least to most {plain(attribute.name)}** :small[A paper's number is the "
        f"percentage of the collection that is less so. This order {quality}.]"
    )
    cards = [
        grid.card(listing, listing.items[at], lines=0, badge=f"{scores[at]:.0f}")
        for at in np.argsort(scores)[steps]
    ]
    grid.grid(cards, "strip", STRIP)


def _like_this_but(ctx: Context, listing: Listing, attribute: Attribute) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Like this one, but**")
        way = url.segments(
            "Way",
            "way",
            [MORE, LESS],
            label_visibility="collapsed",
            format_func=lambda word: f"{word} {plain(attribute.name)}",
        )
    captures = queries.queries(ctx, listing, queries.EXAMPLE, stored_examples=True)
    space = pickers.space(ctx, listing) if captures else None
    if space is None:
        return
    query = captures[-1]
    scores = attributes.of_capture(ctx, listing, query)
    own = scores[attribute.field]
    span = (own + CLEAR_STEP, 100.0) if way == MORE else (0.0, own - CLEAR_STEP)
    ranked = ranking.rank(space, [query], Filters(ranges={attribute.field: span}), turns=False)
    matches = ranked.records(STRIP - 1)
    cards = [replace(queries.query_card(listing, query), badge=f"{own:.0f}")]
    for match in matches:
        score = listing.scores[attribute.field][listing.position(match.sample.key)]
        item = Item(match.record, match.sample)
        cards.append(grid.card(listing, item, lines=0, badge=f"{score:.0f}"))
    grid.grid(cards, "like", STRIP)
    outcome = "The closest come first." if matches else f"No paper is clearly {way} so."
    each_score = ", ".join(f"{field} {score:.0f}" for field, score in scores.items())
    st.caption(plain(f"{outcome} This one's numbers, out of 100: {each_score}."))


def attribute_search(ctx: Context, listing: Listing, source: Assessment) -> None:
    """Show the attributes that have been learned from one set of judgements."""
    learned = {
        field: attribute
        for field, attribute in attributes.learned(ctx, listing).items()
        if attribute.assessment_key == source.key
    }
    if not learned:
        st.info(
            "No attribute has been learned from these judgements yet. An editor can answer "
            '"Which is more…" under "1. Judge", or import ratings, and then press Learn.'
        )
        return
    collection = listing.collection.name
    with st.container(horizontal=True, vertical_alignment="bottom"):
        field = url.select("Attribute", "attribute", list(learned), width=260)
        pages.link("browse", "Sort by it", c=collection, sort=field, f=field)
        pages.link("map", "Colour the map by it", c=collection, colour=field)
    attribute = learned[field]
    if field in listing.scores:
        _strip(listing, attribute)
        _like_this_but(ctx, listing, attribute)
    elif methods.present_name(ctx, attribute.method_name):
        pickers.space(ctx, listing, attribute.method_name)
    else:
        st.info("The model that this was built on is gone. Press Learn to score the new images.")
