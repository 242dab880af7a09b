"""A set of judgements: who gave it, how far they agree, its downloads, and the way to the bin."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.judgements import TEAM, Assessment, Judgement, Task
from laidline.domain.text import counted, folded
from laidline.tables.judgement_rows import rows_of
from laidline.workflows.context import Context
from laidline.workflows.teach import judgements, perception, pooled_answers
from laidline_dashboard import pages
from laidline_dashboard.remedies import TO_RESTORE
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.common.table import table

_DOWNLOADS = {
    Task.PILE: "Piles",
    Task.SIMILARITY: "Rated pairs",
    Task.DISTANCE: "Distances",
    Task.MORE: "Comparisons",
    Task.RATING: "Ratings",
}
_MATRIX_DOWNLOADS = {
    Task.SIMILARITY: "Matrix (high is alike)",
    Task.DISTANCE: "Matrix (low is alike)",
}


def _agreement_row(agreement: pooled_answers.Agreement) -> list[object]:
    if agreement.task == Task.MORE:
        subject = "Which is more…"
        how_well = f"the same answer {agreement.value:.0%} of the time"
    else:
        subject = "Likeness"
        how_well = perception.grade(agreement.value)
        if agreement.value is not None:
            how_well += f" ({agreement.value:.2f}, where 1 is perfect)"
    return [agreement.judge, agreement.other, subject, agreement.pairs, how_well]


def _agreement(said: Sequence[Judgement]) -> None:
    has_several_judges = len(judgements.judges_of(said)) > 1
    found = pooled_answers.agreement(said) if has_several_judges else []
    if not found:
        st.caption("Agreement shows here once two judges have judged the same pairs.")
        return
    header = ["Judge", "Other judge", "On", "Pairs that both judged", "How well they agree"]
    table(header, [_agreement_row(each) for each in found], "agreement")


def _downloads(collection: str, source: Assessment, said: Sequence[Judgement]) -> None:
    tasks = {each.task for each in said}
    with st.container(horizontal=True, vertical_alignment="center"):
        for task, label in _DOWNLOADS.items():
            if task in tasks:
                download_csv(label, f"{source.name}-{task}", partial(rows_of, said, task))
        if judgements.about_pairs(said):
            holds = pooled_answers.matrix_holds(said)
            rows = partial(pooled_answers.matrix_rows, said, simulated=source.simulated)
            download_csv(_MATRIX_DOWNLOADS[holds], f"{source.name}-{holds}-matrix", rows)
            pages.link("heatmaps", "See them in Heatmaps", c=collection, expert=f"by {source.name}")


def _bin(ctx: Context, collection: str, source: Assessment, said: Sequence[Judgement]) -> None:
    """Offer to bin the set or one judge's part of it, and say what would go before it does."""
    judges = judgements.judges_of(said)
    label = "Move to the bin…"
    with st.popover(label, icon=":material/delete:", type="tertiary", key=f"bin.{source.key}"):
        judge = None
        if folded(source.name) == TEAM and len(judges) > 1:
            labels = [*judges, "Every judge's"]
            places = range(len(labels))
            place = st.selectbox(
                "Whose answers?",
                places,
                index=None,
                format_func=url.distinct(places, labels.__getitem__),
                key=f"bin.{source.key}.whose",
            )
            if place is None:
                return
            if place < len(judges):
                judge = judges[place]
        going = [each for each in said if judge is None or each.judge == judge]
        whose = judge or counted(len(judges), "judge")
        st.markdown(plain(f"{counted(len(going), 'judgement')} by {whose} will go to the bin."))
        if st.button("Move them to the bin", type="primary", key=f"bin.{source.key}.confirm"):
            with explained():
                judgements.delete(ctx, collection, source.name, judge)
                done(f"Moved to the bin. {TO_RESTORE}")


def show_answers(
    ctx: Context, collection: str, source: Assessment, said: Sequence[Judgement]
) -> None:
    """Show a set of judgements, whose content is `said`."""
    judges = judgements.judges_of(said)
    st.markdown(f"{counted(len(said), 'judgement')} by {counted(len(judges), 'judge')}.")
    with explained():  # too many samples for a matrix must not hide the downloads or the bin
        _agreement(said)
    _downloads(collection, source, said)
    if ctx.may(Role.EDITOR):
        _bin(ctx, collection, source, said)
