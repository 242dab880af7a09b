"""Compare methods: rank one query under several methods, or several queries under one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import streamlit as st

from laidline.domain.filters import Filters
from laidline.methods import registry
from laidline.workflows.context import Context
from laidline.workflows.explore import compare
from laidline.workflows.measuring import captures, known_groups
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.measuring.rulers import MEASUREMENTS
from laidline_dashboard import pages, state
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.layout import controls_and_main
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.explore import known, scope
from laidline_dashboard.widgets.explore.cards import unit_card
from laidline_dashboard.widgets.explore.rankings import HEADER, RankingRow
from laidline_dashboard.widgets.identify import queries

ONE_QUERY = "One query"
SEVERAL_QUERIES = "Several queries"
DISPUTES = "Where methods disagree"
MAX_QUERIES = 12
CLOSEST_COMPARED = 10
DISPUTES_ACROSS = 9

Table = list[Sequence[object]]


def _move(rank: int, before: int | None) -> str:
    """Return how far a paper has risen or fallen, against the first method."""
    if before is None or rank == before:
        return "="
    return f"↑{before - rank}" if rank < before else f"↓{rank - before}"


def _notes(row: RankingRow, rows: Sequence[RankingRow]) -> dict[int, list[str]]:
    """Return, for each of a row's papers, its move in rank and whether all methods list it."""
    votes = Counter(at for each in rows for at in each.top)
    notes: dict[int, list[str]] = {}
    for rank, at in enumerate(row.top, 1):
        notes[at] = []
        if row is not rows[0]:
            notes[at].append(_move(rank, rows[0].standings.rank_of(at)))
        if len(rows) > 1 and votes[at] == len(rows):
            notes[at].append("all agree")
    return notes


def _row_heading(row: RankingRow, first: RankingRow) -> None:
    panel = row.standings.panel
    about = panel.texture.space.choice.about
    if row is not first:
        shared = len(set(row.top) & set(first.top))
        leading = registry.label(first.standings.panel.method)
        about = (
            f"shares {shared} of {len(row.top)} with {leading}. Arrows show "
            "how many places higher or lower it puts each."
        )
    st.markdown(f"**{plain(registry.label(panel.method))}** :small[{plain(about)}]")


def _one_query(chosen: scope.Scope, panels: Sequence[Panel], known_by: str | None) -> Table:
    asked = queries.queries(chosen.ctx, chosen.first, queries.EXAMPLE, stored_examples=True)
    if not asked:
        st.info("Choose a sample or an image, to see how each method ranks the collection for it.")
        return []
    *earlier, sheet = captures.by_sheet(asked)
    if earlier:
        st.caption(f'This is {plain(sheet[0].name)}. "{SEVERAL_QUERIES}" shows the others too.')
    rows = [RankingRow(sheet, compare.standings(panel, sheet, chosen.filters)) for panel in panels]
    table: Table = [HEADER]
    for number, row in enumerate(rows):
        _row_heading(row, rows[0])
        row.draw(f"ranking.{number}", known_by, _notes(row, rows))
        table += row.numbers()
    return table


def _chosen_units(panel: Panel) -> list[int]:
    """Draw the choice of stored queries, which starts on the selection, and return their units."""
    keys = [int(text) for text in st.query_params.get_all("queries") if url.is_number(text)]
    units = [at for at in map(panel.unit_of, keys) if at is not None]
    selected = np.flatnonzero(panel.passing(Filters(samples=state.selection())))[:MAX_QUERIES]
    if not units and url.get("queries") != url.NOTHING:
        units = selected.tolist()
    offered = [*panel.units[: pickers.LISTED_SAMPLES], *(panel.units[at] for at in units)]
    labels = {unit.samples[0].key: unit.label for unit in offered}
    if units:
        url.put("queries", [panel.units[at].samples[0].key for at in units])
    start = [panel.units[at].samples[0].key for at in selected]
    url.several(
        "Samples",
        "queries",
        list(labels),
        start,
        format_func=labels.get,
        placeholder="Type an id",
        wrap=True,
    )
    if len(selected) and set(units) != set(selected):
        st.button("Use the selection", on_click=url.put, args=("queries", None))
    return units


def _several_queries(chosen: scope.Scope, panel: Panel, known_by: str | None) -> Table:
    left, right = st.columns(2, vertical_alignment="center")
    with left:
        units = _chosen_units(panel)
    with right:
        sheets = captures.by_sheet(queries.uploaded(chosen.first))
    if not units and not sheets:
        st.info("Choose some samples or images, or tick some on another page.")
        return []
    if len(sheets) + len(units) > MAX_QUERIES:
        st.caption(f"The first {MAX_QUERIES} are shown.")
    sheets += [compare.sheet_of(chosen.ctx, panel, at) for at in units[:MAX_QUERIES]]
    table: Table = [HEADER]
    for number, sheet in enumerate(sheets[:MAX_QUERIES]):
        row = RankingRow(sheet, compare.standings(panel, sheet, chosen.filters))
        row.draw(f"ranking.{number}", known_by, {})
        table += row.numbers()
    return table


def _address_of_query(panel: Panel, at: int) -> str:
    """Return the address of this page, as it is now set, with a unit as its one query."""
    unit = panel.units[at]
    parameters: dict[str, object] = dict(url.parameters())
    parameters.pop("mode", None)
    parameters["source"] = queries.SAMPLE
    parameters["home"] = unit.listing.collection.name
    parameters["s"] = unit.samples[0].key
    return pages.address("compare", **parameters)


def _disputes(chosen: scope.Scope, panels: Sequence[Panel]) -> Table:
    if len(panels) < 2:
        st.info("Choose two methods.")
        return []
    one, other = panels[:2]
    found = compare.overlaps(one, other, chosen.units(one), CLOSEST_COMPARED)
    if not found:
        st.info("This needs two papers or more. Clear a filter, or add some.")
        return []
    named = " and ".join(f"**{plain(registry.label(each.method))}**" for each in (one, other))
    st.markdown(
        f"The papers for which {named} share the "
        f"fewest of their closest, out of {len(found):,} tried. Click one to see both lists."
    )
    cards = [
        unit_card(
            one,
            overlap.unit,
            badge=f"{overlap.shared} of {overlap.out_of}",
            href=_address_of_query(one, overlap.unit),
        )
        for overlap in found[: 3 * DISPUTES_ACROSS]
    ]
    grid.grid(cards, "disputes", DISPUTES_ACROSS)
    table: Table = [["query", "method", "other method", "shared"]]
    for overlap in found:
        table.append([one.units[overlap.unit].label, one.method, other.method, overlap.shared])
    return table


def show(ctx: Context) -> None:
    """Draw the page."""
    controls, main = controls_and_main()
    with main:
        modes = [ONE_QUERY, SEVERAL_QUERIES, DISPUTES]
        mode = url.segments("Compare", "mode", modes, label_visibility="collapsed", wrap=True)
    with controls:
        chosen = scope.scope(ctx)
        if not chosen.first.samples:
            with main:
                pickers.invite_to_add(ctx, "Methods compare images, and this collection has none.")
            return
        offered = [name for name in chosen.methods if name != MEASUREMENTS]
        if mode == SEVERAL_QUERIES:
            names = [scope.one_method(offered)]
        else:
            names = scope.several_methods(offered)
        of_one_paper = known_groups.group_field(chosen.first)
        known_by = known.group_field(chosen.first, of_one_paper, "Mark known matches by")
    with main:
        wanted = [chosen.panel(name, whole_records=True) for name in names]
        panels = [panel for panel in wanted if panel is not None]
        if len(panels) < len(wanted):
            return
        if not len(chosen.units(panels[0])):
            st.info(scope.EMPTY)
            return
        if mode == DISPUTES:
            table = _disputes(chosen, panels)
        elif mode == SEVERAL_QUERIES:
            table = _several_queries(chosen, panels[0], known_by)
        else:
            table = _one_query(chosen, panels, known_by)
    if table:
        with controls:
            download_csv("Numbers", "comparison", lambda: table)
