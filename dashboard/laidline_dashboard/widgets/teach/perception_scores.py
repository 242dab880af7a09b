"""How well each fit follows the judgements: in words, and as the second paper's tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.judgements import Assessment
from laidline.domain.labels import readable
from laidline.domain.listing import Listing
from laidline.figures import curves
from laidline.methods import registry
from laidline.perception.splits import IMAGES, PAIRS
from laidline.workflows.context import Context
from laidline.workflows.measuring import attributes
from laidline.workflows.teach import perception
from laidline.workflows.teach.perception import SIMILARITY
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.charts import chart
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.table import table

Card = Mapping[str, Any]

_SCORES = {
    "spearman": "Spearman",
    "raw_spearman": "Spearman, method alone",
    "deviation": "Mean deviation",
    "misordered": "Share misordered",
}
_SPLITS = {IMAGES: "Unseen images", PAIRS: "By pair (optimistic)"}


def _two_places(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _built_on(card: Card) -> str:
    return registry.label(card["method"])


def _in_words(cards: Sequence[Card]) -> None:
    rows = []
    for card in cards:
        learned = list(card["attributes"].items())
        if card[SIMILARITY]:
            learned.insert(0, ("Likeness", card[SIMILARITY]))
        for name, by_split in learned:
            spearman = by_split[IMAGES]["spearman"]
            grade = perception.grade(spearman)
            rows.append([readable(name), _built_on(card), grade, _two_places(spearman)])
    st.markdown(
        "**How well it follows the judges** "
        ":small[on papers that were kept out of the learning. 1 is perfect, and 0 is guessing.]"
    )
    table(["What was learned", "Built on", "It follows them", "Score"], rows, max_rows=7)


def _learned_likeness(ctx: Context, listing: Listing, cards: Sequence[Card]) -> Card:
    """Offer the model of one fit that has learned a similarity, and return that fit's card."""
    by_method = {card["method"]: card for card in cards}
    card = cards[0]
    if len(cards) > 1:
        chosen = url.select(
            "Built on", "features", list(by_method), format_func=registry.label, width=260
        )
        card = by_method[chosen]
    scores = card[SIMILARITY][IMAGES]
    sentence = perception.summary(scores["spearman"], scores["raw_spearman"])
    model = perception.model_of(ctx, card)
    with st.container(horizontal=True, vertical_alignment="center"):
        if model is None:
            st.markdown(plain(f"The model of likeness has been deleted. {sentence}"))
        else:
            st.markdown(plain(f'The model "{model}": {sentence}'), width="stretch")
            pages.link("search", "Search with it", c=listing.collection.name, m=model)
    st.caption("Each dot is a pair of papers. The nearer the dots lie to the line, the better.")
    points = scores["plotted"]
    chart(curves.predictions(points), "predictions", lambda: [["judged", "predicted"], *points])
    return card


def _residual_variance(card: Card) -> None:
    residual = card["residual"]
    kept = range(1, len(residual) + 1)
    figure = curves.lines(
        kept, {_built_on(card): residual}, "Dimensions kept by PCA", "Residual variance"
    )
    rows = list(zip(kept, residual, strict=True))
    chart(figure, "residual-variance", lambda: [["dimensions", "residual variance"], *rows])


def _in_full(source: Assessment, cards: Sequence[Card]) -> None:
    """Show every score, as in Tables I to IV of Lou and others."""
    st.caption(
        "Trust the scores on unseen images. The publication splits by pair, which tests on images "
        "that were learned from, and so flatters."
    )
    shown = []
    exact = []
    for card in cards:
        for row in perception.score_rows(card):
            scores = [row.get(name) for name in _SCORES]
            split = row["split"]
            shown.append(
                [row["target"], _built_on(card), _SPLITS[split], *map(_two_places, scores)]
            )
            exact.append([source.name, card["method"], row["target"], split, *scores])
    table(["Learned", "Features", "Tested on", *_SCORES.values()], shown, max_rows=12)
    header = ["judgements", "features", "target", "split", *_SCORES]
    download_csv("All scores", "perception", lambda: [header, *exact])


def show_scores(ctx: Context, listing: Listing, source: Assessment) -> None:
    """Show how well all that has been learned from one set of judgements follows it."""
    cards = [fit.card for fit in attributes.fits(ctx, source)]
    if not cards:
        remedy = "Press Learn." if ctx.may(Role.EDITOR) else "An editor can start that."
        st.info(f"Nothing has been learned from these judgements yet. {remedy}")
        return
    if any(card["assessment_revision"] != source.revision for card in cards):
        st.warning("The judgements have changed since this was learned. Learn again to use them.")
    _in_words(cards)
    with_likeness = [card for card in cards if card[SIMILARITY]]
    chosen = _learned_likeness(ctx, listing, with_likeness) if with_likeness else None
    with st.expander("All the figures, as in the publication"):
        _in_full(source, cards)
        if chosen:
            _residual_variance(chosen)
