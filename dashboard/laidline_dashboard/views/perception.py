"""Perception: learn from what people have said, and see how well it carries over."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.judgements import Judgement, Task
from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.jobs import control
from laidline.perception import forest
from laidline.tables.judgements import rows_of
from laidline.workflows.context import Context
from laidline.workflows.measuring import attributes, methods
from laidline.workflows.teach import judgements, judging, perception, teachable
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import jobs, pickers, url
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import done, plain
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.teach import assessments
from laidline_dashboard.widgets.teach.attribute_search import attribute_search
from laidline_dashboard.widgets.teach.perception_scores import show_scores, two_places

SCORES, ATTRIBUTES, ANSWERS = "Scores", "Attributes", "Judgements"
PAPERS_FEATURES = ("gabor", "lbp", "pcanet", "cnn")
_EXPORTS = {
    Task.PILE: "Piles",
    Task.SIMILARITY: "Rated pairs",
    Task.DISTANCE: "Distances",
    Task.MORE: "Comparisons",
    Task.RATING: "Ratings",
}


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
    wanted = teachable.targets(listing, said)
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


def _answers(
    ctx: Context, listing: Listing, name: str, said: Sequence[Judgement], simulated: bool
) -> None:
    judges = {j.judge for j in said}
    st.markdown(f"{counted(len(said), 'judgement')} by {counted(len(judges), 'judge')}.")
    if rows := judging.agreement(said) if len(judges) > 1 else []:
        table(
            ["Judge", "Other judge", "Agreement as", "Pairs that both judged", "Value"],
            [[*row[:4], two_places(row[4])] for row in rows],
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
            show_scores(
                listing,
                [
                    m.card
                    for m in attributes.fits(ctx, listing)
                    if m.card["assessment_key"] == source.key
                ],
                source.revision,
            )
        elif tab == ATTRIBUTES:
            attribute_search(ctx, listing)
        else:
            _answers(ctx, listing, source.name, said, source.simulated)
