"""Compare: the same query under several methods, or several queries under one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from laidline.domain.capture import Capture
from laidline.domain.filters import Filters
from laidline.domain.finding import distance_text
from laidline.domain.positions import Mask
from laidline.workflows.context import Context
from laidline.workflows.explore import compare
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard import pages, state
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.explore import known, scope
from laidline_dashboard.widgets.identify import queries

METHODS, QUERIES, DISPUTES = "One query", "Several queries", "Where methods disagree"
TOP, MAX_QUERIES = 8, 12
_HEADER = ["query", "method", "rank", "id", "file", "distance"]


def _known_matches(panel: Panel, own: int | None, field: str | None) -> Mask:
    if own is None or field is None or not (codes := panel.column(field).codes)[own]:
        return np.zeros(len(panel), bool)
    return np.asarray(codes == codes[own])


def _row(
    chosen: scope.Scope,
    panel: Panel,
    query: Capture | int,
    field: str | None,
    key: str,
    notes: dict[int, list[str]] | None = None,
) -> list[list[object]]:
    """Draws the query and its nearest, and gives their numbers."""
    own = query if isinstance(query, int) else compare.own_unit(panel, query)
    found, matches = (
        compare.ranking(panel, query, panel.passing(chosen.filters)),
        _known_matches(panel, own, field),
    )
    first = (
        queries.query_card(chosen.first, query)
        if isinstance(query, Capture) and own is None
        else scope.unit_card(panel, own or 0, 0)
    )
    cards, rows = [replace(first, badge="query", keys=[])], []
    for at in found.top(TOP).tolist():
        lines = [distance_text(found.distances[at]), *(notes or {}).get(at, ())]
        badge = f"{found.ranks[at]}" + " ✓ known" * bool(matches[at])
        card = scope.unit_card(
            panel, at, badge=badge, marked=bool(matches[at]), lines=[" · ".join(lines)]
        )
        cards.append(
            card if own is None else replace(card, href=scope.pair_address(panel, own, at))
        )
        unit = panel.units[at]
        rows.append(
            [
                first.title,
                panel.choice.name,
                int(found.ranks[at]),
                unit.record.id,
                unit.samples[0].file,
                float(found.distances[at]),
            ]
        )
    grid.grid(cards, key, TOP + 1)
    return rows


def _moved(rank: int, before: int) -> str:
    return "=" if rank == before else f"↑{before - rank}" if rank < before else f"↓{rank - before}"


def _one_query(
    chosen: scope.Scope, panels: Sequence[Panel], field: str | None
) -> list[list[object]]:
    captures = queries.queries(chosen.ctx, chosen.first, queries.EXAMPLE, stored_examples=True)
    if not captures:
        st.info("Choose a sample or an image, to see how each method ranks the collection for it.")
        return []
    query, rows = captures[-1], []
    rankings = [compare.ranking(panel, query, panel.passing(chosen.filters)) for panel in panels]
    votes = Counter(at for ranking in rankings for at in ranking.top(TOP).tolist())
    for number, (panel, ranking) in enumerate(zip(panels, rankings, strict=True)):
        top = ranking.top(TOP).tolist()
        notes = {
            at: [_moved(ranking.ranks[at], rankings[0].ranks[at])] * bool(number)
            + ["all agree"] * (votes[at] == len(panels) > 1)
            for at in top
        }
        shared = len(set(top) & set(rankings[0].top(TOP).tolist()))
        beside = (
            f" shares {shared} of {len(top)} with {panels[0].choice.name}. Arrows give the "
            "move in rank from there." * bool(number)
        )
        st.markdown(f"**{plain(panel.choice.name)}** :small[{plain(beside or panel.choice.about)}]")
        rows += _row(chosen, panel, query, field, f"ranking.{number}", notes)
    return rows


def _several_queries(chosen: scope.Scope, panel: Panel, field: str | None) -> list[list[object]]:
    labels = {unit.samples[0].key: unit.label for unit in panel.units[: pickers.LISTED_SAMPLES]}
    selected = np.flatnonzero(panel.passing(Filters(samples=state.selection())))[
        :MAX_QUERIES
    ].tolist()
    asked = [
        panel.unit_of(int(key)) for key in st.query_params.get_all("queries") if key.isdecimal()
    ]
    units = [at for at in asked if at is not None] or selected
    labels |= {panel.units[at].samples[0].key: panel.units[at].label for at in units}
    keys = [panel.units[at].samples[0].key for at in units]
    url.put("queries", keys)
    left, right = st.columns(2, vertical_alignment="bottom")
    with left:
        url.several(
            "Samples", "queries", list(labels), format_func=labels.get, placeholder="Type an id"
        )
    with right:
        every: list[Capture | int] = [*queries.uploaded(chosen.first), *units]
    if not every:
        st.info(
            "Choose some samples or images. A selection made on another page appears here "
            "by itself."
        )
    return [
        row
        for n, query in enumerate(every[:MAX_QUERIES])
        for row in _row(chosen, panel, query, field, f"ranking.{n}")
    ]


def _disputes(chosen: scope.Scope, panels: Sequence[Panel]) -> list[list[object]]:
    if len(panels) < 2:
        st.info("Choose two methods.")
        return []
    one, other = panels[:2]
    found = compare.disagreements(one, other, units := chosen.units(one), 10)
    names = [one.choice.name, other.choice.name]
    st.markdown(
        f"Queries for which **{plain(names[0])}** and **{plain(names[1])}** share the fewest of "
        f"their ten closest papers, out of {len(found):,} tried. Click one to see both rankings."
    )
    cards = []
    for at, shared in found[:27]:
        unit = one.units[at]
        asked = {
            "source": queries.SAMPLE,
            "home": unit.listing.collection.name,
            "s": unit.samples[0].key,
        }
        kept = {key: st.query_params.get_all(key) for key in st.query_params if key != "mode"}
        href = pages.address("compare", **kept | asked)
        cards.append(
            scope.unit_card(one, at, badge=f"{shared} of {min(10, len(units) - 1)}", href=href)
        )
    grid.grid(cards, "disputes", 9)
    return [[one.units[at].label, *names, shared] for at, shared in found]


def show(ctx: Context) -> None:
    side, main = st.columns([1, 5.2], gap="medium")
    with main:
        mode = url.segments(
            "Compare", "mode", [METHODS, QUERIES, DISPUTES], label_visibility="collapsed"
        )
    with side:
        chosen = scope.scope(ctx)
        names = (
            [pickers.method(ctx, chosen.first).name]
            if mode == QUERIES
            else scope.several_methods(chosen)
        )
        field = known.group_field(chosen.first, "Mark known matches by")
    with main:
        if len(panels := [panel for name in names if (panel := chosen.panel(name))]) < len(names):
            return
        if mode == DISPUTES:
            header, rows = ["query", "method", "other method", "shared"], _disputes(chosen, panels)
        elif mode == QUERIES:
            header, rows = _HEADER, _several_queries(chosen, panels[0], field)
        else:
            header, rows = _HEADER, _one_query(chosen, panels, field)
    if rows:
        with side:
            download_csv("Numbers", "comparison", lambda: [header, *rows])
