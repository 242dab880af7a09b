"""Perception: learn from what people have said, and see how well it carries over."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from laidline.figures import curves
from laidline.jobs import control
from laidline.perception import forest
from laidline.perception.splits import IMAGES, PAIRS
from laidline.records import Judgement, Role, Task
from laidline.tables.judgements import rows_of
from laidline.tables.listing import Listing
from laidline.tables.text import counted
from laidline.workflows import judgements, judging, methods, perception
from laidline.workflows.context import Context
from laidline_dashboard import pages
from laidline_dashboard.widgets import assessments, jobs, pickers, url
from laidline_dashboard.widgets.attribute_search import attribute_search
from laidline_dashboard.widgets.charts import chart
from laidline_dashboard.widgets.downloads import download_csv
from laidline_dashboard.widgets.messages import done, plain
from laidline_dashboard.widgets.table import table

SCORES, ATTRIBUTES, ANSWERS = "Scores", "Attributes", "Judgements"
PAPERS_FEATURES = ("gabor", "lbp", "pcanet", "cnn")
_EXPORTS = {
    Task.PILE: "Piles",
    Task.SIMILARITY: "Rated pairs",
    Task.DISTANCE: "Distances",
    Task.MORE: "Comparisons",
    Task.RATING: "Ratings",
}

Card = Mapping[str, Any]


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _learn(ctx: Context, listing: Listing, name: str, said: Sequence[Judgement]) -> None:
    own = methods.choice(ctx, None, listing.collection).name
    names = st.multiselect(
        "Features",
        [n for n, c in methods.choices(ctx).items() if c.kind != "perceived"],
        [own] * (methods.choice(ctx, own).kind != "perceived"),
        wrap=True,
        select_all=False,
    )
    with st.expander("Settings"):
        names += PAPERS_FEATURES * st.checkbox("Add the paper's four features")
        form = st.selectbox(
            "A pair is given",
            [forest.SYMMETRIC, forest.CONCATENATED],
            help="The paper concatenates.",
        )
        dimensions = st.number_input("Dimensions kept by PCA", 1, 200, 25)
        field = st.selectbox(
            "Test images, by field", listing.collection.fields, None, placeholder="At random"
        )
        value = field and st.selectbox("With the value", listing.column(field).labels[1:200])
    wanted = perception.targets(listing, said)
    if st.button(
        "Learn",
        type="primary",
        disabled=not names or (wanted.similarity is None and not wanted.attributes),
    ):
        settings = asdict(
            perception.Settings(form, dimensions, (field, value) if field and value else None)
        )
        arguments = {
            "collection": listing.collection.name,
            "assessment": name,
            "names": list(dict.fromkeys(names)),
            "settings": settings,
        }
        control.start(ctx, "perception", f"Learning from {name}", arguments)
    for lack in wanted.lacking[:4]:
        st.caption(plain(lack))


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
                _number,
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
        "**Similarity** :small[Spearman's correlation with the judgements. Trust the score "
        "on unseen images: "
        "the paper's split by pair tests on images that it has trained on.]"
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


def _scores(listing: Listing, cards: Sequence[Card], revision: int) -> None:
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
            *(_number(own[s][k]) for s in (IMAGES, PAIRS) for k in ("spearman", "misordered")),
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


def _answers(
    ctx: Context, listing: Listing, name: str, said: Sequence[Judgement], simulated: bool
) -> None:
    judges = {j.judge for j in said}
    st.markdown(f"{counted(len(said), 'judgement')} by {counted(len(judges), 'judge')}.")
    if rows := judging.agreement(said) if len(judges) > 1 else []:
        table(
            ["Judge", "Other judge", "Agreement as", "Pairs that both judged", "Value"],
            [[*row[:4], _number(row[4])] for row in rows],
            "agreement",
        )
    else:
        st.caption("Agreement shows here once two judges have judged the same pairs.")
    with st.container(horizontal=True):
        for task in (task for task in _EXPORTS if any(j.task == task for j in said)):
            download_csv(_EXPORTS[task], f"{name}-{task.value}", partial(rows_of, said, task))
        if judgements.about_pairs(said):
            download_csv(
                "Pooled matrix",
                f"{name}-matrix",
                partial(judgements.matrix_rows, said, simulated=simulated),
            )
            pages.link(
                "heatmaps",
                "Set beside the distances",
                c=listing.collection.name,
                expert=f"by {name}",
            )
    if ctx.may(Role.EDITOR) and st.button(
        "Move these judgements to the bin", icon=":material/delete:", type="tertiary"
    ):
        judgements.delete(ctx, listing.collection.name, name)
        done("Moved to the bin. To undo it, see Collections.")


def show(ctx: Context) -> None:
    side, main = st.columns([1, 4.6], gap="medium")
    with side:
        listing = pickers.collection(ctx)
        every = judgements.assessments(ctx, listing.collection.name) if listing.samples else {}
        if every:
            source = every[url.select("Judgements", "assessment", list(every), judging.TEAM)]
            said = judgements.load(ctx, listing.collection.name, source.name)
            if ctx.may(Role.EDITOR):
                _learn(ctx, listing, source.name, said)
        if ctx.may(Role.EDITOR) and st.button(
            "Import judgements", type="tertiary", icon=":material/upload:"
        ):
            assessments.import_dialog(listing.collection.name)
    with main:
        if not every:
            st.info(
                "Laidline can learn to see texture as your specialists do. It first needs "
                "images, and some judgements of them."
            )
            if ctx.may(Role.EDITOR):
                pages.link("judge", "Judge some", c=listing.collection.name)
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            tab = url.segments(
                "Show", "tab", [SCORES, ATTRIBUTES, ANSWERS], label_visibility="collapsed"
            )
            st.markdown(
                ":orange-badge[Simulated judgements: no person made them]" * source.simulated
            )
        jobs.show_jobs(ctx, "perception", done=False)
        if tab == SCORES:
            _scores(
                listing,
                [
                    m.card
                    for m in perception.fits(ctx, listing)
                    if m.card["assessment_key"] == source.key
                ],
                source.revision,
            )
        elif tab == ATTRIBUTES:
            attribute_search(ctx, listing)
        else:
            _answers(ctx, listing, source.name, said, source.simulated)
