"""How well each fit follows the judgements: the second paper's Tables I to IV and Figure 7."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from laidline.domain.listing import Listing
from laidline.figures import curves
from laidline.perception.splits import IMAGES, PAIRS
from laidline.workflows.teach import perception
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.charts import chart
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.table import table

Card = Mapping[str, Any]


def two_places(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _similarity(listing: Listing, cards: Sequence[Card]) -> None:
    header = [
        "Features",
        "Raw distance",
        "Forest, unseen images",
        "Its deviation",
        "Forest, by pair (optimistic)",
        "Its deviation",
    ]
    rows = [
        [
            c["method"],
            *map(
                two_places,
                (
                    own[IMAGES]["raw_spearman"],
                    *(own[s][k] for s in (IMAGES, PAIRS) for k in ("spearman", "deviation")),
                ),
            ),
        ]
        for c in cards
        for own in [c[perception.SIMILARITY]]
    ]
    st.markdown(
        "**Similarity** :small[Spearman's correlation with the judgements. Trust the score on "
        "unseen images: the paper's split by pair tests on images that it has trained on.]"
    )
    table(header, rows)
    by_method = {card["method"]: card for card in cards}
    card = (
        by_method[
            url.segments(
                "Features",
                "features",
                list(by_method),
                label_visibility="collapsed",
                format_func=plain,
            )
        ]
        if len(cards) > 1
        else cards[0]
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(plain(f'The model "{card["model"]}": {card["summary"]}'), width="stretch")
        pages.link("search", "Search with it", c=listing.collection.name, m=card["model"])
    left, right = st.columns(2)
    with left:
        points = card[perception.SIMILARITY][IMAGES]["plotted"]
        chart(curves.predictions(points), "predictions", lambda: [["judged", "predicted"], *points])
    with right:
        kept, residual = range(1, len(card["residual"]) + 1), card["residual"]
        figure = curves.lines(
            kept, {card["method"]: residual}, "Dimensions kept by PCA", "Residual variance"
        )
        chart(
            figure,
            "residual-variance",
            lambda: [["dimensions", "residual variance"], *zip(kept, residual, strict=True)],
        )


def show_scores(listing: Listing, cards: Sequence[Card], revision: int) -> None:
    if not cards:
        st.info(
            "Nothing has been learned from these judgements yet. Choose features on the "
            "left, and learn."
        )
        return
    if any(card["assessment_revision"] != revision for card in cards):
        st.caption(
            "The judgements have changed since these were learned. Learn again to use the new ones."
        )
    if alike := [card for card in cards if card[perception.SIMILARITY]]:
        _similarity(listing, alike)
    rows = [
        [
            name,
            card["method"],
            *(two_places(own[s][k]) for s in (IMAGES, PAIRS) for k in ("spearman", "misordered")),
        ]
        for card in cards
        for name, own in card["attributes"].items()
    ]
    if rows:
        st.markdown("**Attributes**")
        table(
            [
                "Attribute",
                "Features",
                "Spearman, unseen images",
                "Misordered",
                "Spearman, by pair (optimistic)",
                "Misordered",
            ],
            sorted(rows),
            max_rows=11,
        )
    names = ("target", "split", "spearman", "raw_spearman", "deviation", "misordered")
    every = [
        [card["assessment"], card["method"], *map(row.get, names)]
        for card in cards
        for row in perception.score_rows(card)
    ]
    download_csv("All scores", "perception", lambda: [["judgements", "features", *names], *every])
