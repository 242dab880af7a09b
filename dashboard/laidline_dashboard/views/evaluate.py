"""Test the methods: how often each finds a paper's known matches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import streamlit as st

from laidline.analysis.summary import RECALLS, Summary, precision_at_recalls
from laidline.domain.text import natural
from laidline.figures import curves
from laidline.methods import registry
from laidline.tables.write import Rows
from laidline.workflows.context import Context
from laidline.workflows.explore import evaluate, experts
from laidline.workflows.explore.evaluate import Evaluation
from laidline_dashboard.streamlit_private import Container
from laidline_dashboard.widgets.common import grid, url
from laidline_dashboard.widgets.common.charts import ONLY_DOWNLOAD, chart
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.layout import controls_and_main
from laidline_dashboard.widgets.common.messages import explained, plain
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.explore import known, scope
from laidline_dashboard.widgets.explore.cards import unit_card
from laidline_dashboard.widgets.explore.choices import one_or_none

ALL = "all"
WORST = 10
_CANCELLED = "evaluate.cancelled"
_TITLES = ("Closest is right", "A match comes early", "All matches come early")
_PUBLISHED_NAMES = ("P@1", "MRR", "MAP")


@dataclass(frozen=True, kw_only=True)
class _Line:
    """One method's scores, on all the queries or on those with one value of a field."""

    result: Evaluation
    value: str
    scores: Summary


def _name(result: Evaluation, label_of: Callable[[str], str] = registry.label) -> str:
    label = label_of(result.panel.method)
    return f"{label} (trained on these labels)" if result.trained_on_labels else label


def _split_lines(results: Sequence[Evaluation], field: str) -> list[_Line]:
    lines = [
        _Line(result=result, value=value, scores=scores)
        for result in results
        for value, scores in result.by(field).items()
    ]
    return sorted(lines, key=lambda line: natural(line.value))


def _cells(line: _Line) -> list[object]:
    scores = line.scores
    cells: list[object] = [_name(line.result), line.value, f"{scores.queries:,}"]
    for mean, low, high in zip(scores.means, scores.low, scores.high, strict=True):
        limits = f" ({100 * low:.0f}–{100 * high:.0f})" if scores.groups > 1 else ""
        cells.append(f"{mean:.1%}{limits}")
    return cells


def _numbers(lines: Sequence[_Line], split_title: str) -> Rows:
    kinds = ("", " low", " high", " by chance")
    titles = [name + kind for kind in kinds for name in _PUBLISHED_NAMES]
    yield ["method", split_title, "queries", "groups", *titles]
    for line in lines:
        scores = line.scores
        figures = map(float, (*scores.means, *scores.low, *scores.high, *scores.chance))
        method = _name(line.result, str)
        yield [method, line.value, scores.queries, scores.groups, *figures]


def _answer(results: Sequence[Evaluation], first: Summary, field_label: str) -> None:
    ways = " ".join(dict.fromkeys(result.way for result in results))
    right = round(first.means[0] * first.queries)
    st.markdown(
        f'**With {plain(_name(results[0]))}, the closest paper has the same "{plain(field_label)}" '
        f"in {right:,} of {first.queries:,} searches.** {ways}"
    )


def _scores(wholes: Sequence[_Line], parts: Sequence[_Line], split_title: str) -> None:
    first = wholes[0].scores
    guessing = ["guessing", ALL, f"{first.queries:,}", *(f"{score:.1%}" for score in first.chance)]
    rows: Sequence[Sequence[object]] = [*map(_cells, wholes), guessing, *map(_cells, parts)]
    table(["Method", split_title, "Searches", *_TITLES], rows, max_rows=6)
    st.caption(
        "100% is perfect, and a match counts for less the farther down its list it comes. The "
        "brackets show how much a score depends on which papers happen to be here.",
        help="Publications call the three scores P@1, MRR and MAP. The ranges are 95% limits, "
        f"from resampling the {first.groups:,} groups.",
    )


def _curves(results: Sequence[Evaluation]) -> None:
    recalls = RECALLS.round(2).tolist()
    series = {_name(each): precision_at_recalls(each.found).tolist() for each in results}
    figure = curves.lines(
        recalls, series, "Reading down until this share is found", "Share of the list that is right"
    )
    figure.update_layout(height=290, xaxis_tickformat=".0%", yaxis_tickformat=".0%")

    def numbers() -> Rows:
        yield ["recall", *(each.panel.method for each in results)]
        yield from zip(recalls, *series.values(), strict=True)

    chart(figure, "precision-recall", numbers, config=ONLY_DOWNLOAD)


def _places(ranks: Sequence[int]) -> str:
    """Say where in a paper's list its known matches came."""
    if len(ranks) > 3:
        return f"matches at {ranks[0]:,} … {ranks[-1]:,}"
    listed = ", ".join(map(str, ranks))
    return f"match at {listed}" if len(ranks) == 1 else f"matches at {listed}"


def _worst(results: Sequence[Evaluation]) -> None:
    by_method = {result.panel.method: result for result in results}
    label = "Hardest papers, and where in the list their known matches came"
    result = results[0]
    if len(results) > 1:
        result = by_method[url.select(label, "worst", list(by_method), format_func=registry.label)]
    else:
        st.caption(label)
    cards = [
        unit_card(result.panel, miss.unit, lines=[_places(miss.ranks)])
        for miss in result.worst(WORST)
    ]
    if cards:
        grid.grid(cards, "worst", WORST // 2)
    else:
        st.caption("None: every paper has all its matches at the top of its list.")


def _scored(chosen: scope.Scope, names: Sequence[str], field: str) -> list[Evaluation]:
    """Score each method that is ready. Streamlit ends this at the next step after any click."""
    view = url.parameters()
    if st.session_state.get(_CANCELLED) == view:
        st.info("Cancelled. Filters make it quicker.")
        st.button("Score them after all", on_click=st.session_state.pop, args=(_CANCELLED, None))
        return []
    waiting = st.empty()

    @cache
    def bar() -> Container:
        row = waiting.container(horizontal=True, vertical_alignment="center")
        drawn = row.progress(0.0)
        row.button("Cancel", on_click=st.session_state.update, kwargs={_CANCELLED: view})
        return drawn

    def progress(stage: str, done: int, total: int) -> None:
        if done:  # a small collection is scored in one step, and needs no bar
            bar().progress(done / total, f"{stage}: {done:,} of {total:,}")

    results = []
    for name in names:
        with explained():
            if (panel := chosen.panel(name)) is not None:
                results.append(evaluate.for_a_page(panel, field, chosen.units(panel), progress))
    waiting.empty()
    return results


def show(ctx: Context) -> None:
    """Draw the page."""
    controls, main = controls_and_main()
    with controls:
        chosen = scope.scope(ctx)
        listing = chosen.first
        names = scope.several_methods(chosen.methods)
        field = known.group_field(listing, next(iter(experts.implied_fields(listing)), None))
        split_by = one_or_none(
            "Split the scores by", "by", listing.visible_fields, label_of=listing.label
        )
    with main:
        if field is None:
            st.info(
                "Scoring needs known matches. Under Known groups, choose a field whose equal "
                "values mean the same paper. If there is none, capture some sheets twice, and give "
                "both records the same value in a field such as sheet."
            )
            return
        results = _scored(chosen, names, field)
        if not results:
            return
        wholes = [_Line(result=each, value=ALL, scores=each.overall()) for each in results]
        parts = _split_lines(results, split_by) if split_by else []
        split_title = listing.label(split_by) if split_by else "Papers"
        _answer(results, wholes[0].scores, listing.label(field))
        _scores(wholes, parts, split_title)
        left, right = st.columns([1, 1.3], gap="medium")
        with left:
            _curves(results)
        with right:
            _worst(results)
    with controls:
        download_csv("Scores", "scores", lambda: _numbers([*wholes, *parts], split_title))
