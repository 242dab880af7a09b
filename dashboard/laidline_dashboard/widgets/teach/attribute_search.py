"""A learned attribute: a strip from least to most, and "like this one, but more so"."""

from dataclasses import replace

import numpy as np
import streamlit as st

from laidline.domain.filters import Filters
from laidline.domain.finding import distance_text
from laidline.domain.listing import Item, Listing
from laidline.workflows.context import Context
from laidline.workflows.measuring import attributes, ranking
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.identify import queries

STRIP, STEP = 9, 10
MORE, LESS = "more", "less"


def _like_but(ctx: Context, listing: Listing, attribute: attributes.Attribute) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Like this one, but**")
        way = url.segments(
            "Way",
            "way",
            [MORE, LESS],
            label_visibility="collapsed",
            format_func=lambda w: f"{w} {plain(attribute.name)}",
        )
    captures = queries.queries(ctx, listing, queries.EXAMPLE, stored_examples=True)
    if not captures or (space := pickers.space(ctx, listing)) is None:
        return
    scores = attributes.of_capture(ctx, listing, query := captures[-1])
    own = scores[attribute.field]
    span = (own + STEP, 100.0) if way == MORE else (0.0, own - STEP)
    found = ranking.rank(
        space, [query], Filters(ranges={attribute.field: span}), turns=False
    ).records(STRIP - 1)
    cards = [replace(queries.query_card(listing, query), badge=f"{own:.0f}")]
    for match in found:
        score = listing.cell(item := Item(match.record, match.sample), attribute.field)
        cards.append(
            replace(
                grid.card(listing, item, badge=f"{float(score):.0f}"),
                lines=[distance_text(match.distance)],
            )
        )
    grid.grid(cards, "like", STRIP)
    others = "" if found else f"No paper is clearly {way} so. "
    st.caption(
        plain(
            others
            + "Its scores, of 100: "
            + ", ".join(f"{name} {score:.0f}" for name, score in scores.items())
        )
    )


def attribute_search(ctx: Context, listing: Listing) -> None:
    if not (learned := attributes.learned(ctx, listing)):
        st.info(
            'No attribute has been learned yet. Answer "Which is more…" on the Judge page, '
            "or import ratings, and then learn."
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        attribute = learned[url.select("Attribute", "attribute", list(learned), width=260)]
        pages.link(
            "browse",
            "Sort by it",
            c=listing.collection.name,
            sort=attribute.field,
            f=attribute.field,
        )
        pages.link("map", "Colour the map by it", c=listing.collection.name, colour=attribute.field)
    if attribute.field not in listing.scores:
        pickers.space(ctx, listing, attribute.method_name)
        return
    scores, rho = listing.scores[attribute.field], attribute.spearman
    order = np.argsort(scores)[np.linspace(0, len(scores) - 1, STRIP).round().astype(int)]
    quality = (
        "too few answers to score it"
        if rho is None
        else f"Spearman {rho:.2f} on unseen images" + ", which is weak" * (rho < 0.4)
    )
    st.markdown(
        f"**From least to most {plain(attribute.name)}** :small[over "
        f"{plain(attribute.method_name)}; {quality}]"
    )
    grid.grid(
        [grid.card(listing, listing.items[at], 0, badge=f"{scores[at]:.0f}") for at in order],
        "strip",
        STRIP,
    )
    _like_but(ctx, listing, attribute)
