"""Evaluate: how often each method finds a paper's known matches."""

from collections.abc import Sequence

import streamlit as st

from laidline.analysis.summary import RECALLS, Summary, precision_at_recalls
from laidline.figures import curves
from laidline.tables.write import Rows
from laidline.workflows.context import Context
from laidline.workflows.explore import evaluate
from laidline.workflows.explore.evaluate import Evaluation
from laidline_dashboard.widgets.common import grid, url
from laidline_dashboard.widgets.common.charts import chart
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import explained, plain
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.explore import known, scope

WHOLE = "Nothing"
_TITLES = ("P@1", "MRR", "MAP")

Line = tuple[str, str, Summary]


def _lines(results: Sequence[Evaluation], by: str) -> list[Line]:
    def name(each: Evaluation) -> str:
        return each.panel.choice.name + " (trained on these labels)" * each.trained_on_labels

    lines = [(name(each), "all", each.overall()) for each in results]
    parts = [
        (name(each), value, s)
        for each in results
        if by != WHOLE
        for value, s in each.by(by).items()
    ]
    order = {value: place for place, (_, value, _) in reversed(list(enumerate(parts)))}
    return lines + sorted(parts, key=lambda line: order[line[1]])


def _numbers(lines: Sequence[Line], by: str) -> Rows:
    kinds = ("", " low", " high", " by chance")
    yield [
        "method",
        by,
        "queries",
        "groups",
        *(title + kind for kind in kinds for title in _TITLES),
    ]
    for name, value, s in lines:
        yield [
            name,
            value,
            s.queries,
            s.groups,
            *map(float, (*s.means, *s.low, *s.high, *s.chance)),
        ]


def _scores(lines: Sequence[Line], by: str) -> None:
    def cells(s: Summary) -> list[str]:
        limits = (
            f" ({100 * a:.0f}–{100 * b:.0f})" * (s.groups > 1)
            for a, b in zip(s.low, s.high, strict=True)
        )
        return [f"{mean:.1%}{limit}" for mean, limit in zip(s.means, limits, strict=True)]

    whole = lines[0][2]
    rows: list[list[object]] = [[name, value, s.queries, *cells(s)] for name, value, s in lines]
    rows.insert(
        sum(line[1] == "all" for line in lines),
        ["chance", "all", whole.queries, *(f"{c:.1%}" for c in whole.chance)],
    )
    table(["Method", "Queries of" if by == WHOLE else by, "Queries", *_TITLES], rows, max_rows=7)
    st.caption(
        "P@1: how often the closest paper is a known match. MRR: 1 over the rank of the first "
        "match. MAP: how near the top all the matches are. In brackets: 95% limits, from "
        f"resampling the {whole.groups:,} groups."
    )


def _curves(results: Sequence[Evaluation]) -> None:
    series = {each.panel.choice.name: precision_at_recalls(each.found).tolist() for each in results}
    figure = curves.lines(
        RECALLS.tolist(), series, "Share of the matches found (recall)", "Precision"
    )
    chart(
        figure,
        "precision-recall",
        lambda: [
            ["recall", *series],
            *zip(RECALLS.round(2).tolist(), *series.values(), strict=True),
        ],
    )


def _worst(results: Sequence[Evaluation]) -> None:
    by_name = {each.panel.choice.name: each for each in results}
    own = by_name[url.segments("Worst queries", "worst", list(by_name), format_func=plain)]
    cards = [
        scope.unit_card(
            own.panel, at, lines=[f"first match at {rank}", f"precision {precision:.0%}"]
        )
        for at, rank, precision in own.worst(10)
    ]
    grid.grid(cards, "worst", 5)
    if not cards:
        st.caption("None: every query has all its matches at the top.")


def show(ctx: Context) -> None:
    side, main = st.columns([1, 5.2], gap="medium")
    with side:
        chosen = scope.scope(ctx)
        names = scope.several_methods(chosen)
        field = known.group_field(chosen.first)
        by = url.select("Split the scores by", "by", [WHOLE, *chosen.first.fields])
    with main:
        if field is None:
            st.info(
                "Scoring needs known matches. Capture some sheets twice, and give both "
                "records the same value in a field such as sheet."
            )
            return
        results = []
        for panel in filter(None, map(chosen.panel, names)):
            with explained(), st.spinner(f"Scoring {plain(panel.choice.name)}"):
                results.append(evaluate.for_a_page(ctx, panel, field, chosen.units(panel)))
        if not results:
            return
        _scores(lines := _lines(results, by), by)
        left, right = st.columns([1, 1.3], gap="medium")
        with left:
            _curves(results)
        with right:
            _worst(results)
    with side:
        download_csv("Scores", "scores", lambda: _numbers(lines, by))
