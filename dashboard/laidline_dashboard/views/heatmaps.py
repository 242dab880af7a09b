"""The Heatmaps page shows every distance at once, beside what people say."""

import math
from collections.abc import Sequence

import numpy as np
import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.figures.matrices import Pane, heatmaps
from laidline.methods import registry
from laidline.tables.write import Rows
from laidline.workflows.context import Context
from laidline.workflows.explore import experts
from laidline.workflows.explore.bands import Bands, Order
from laidline.workflows.explore.heatmaps import Heatmap, heatmap
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import surfaces, url
from laidline_dashboard.widgets.common.charts import chart, download_menu
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.explore import blocks, cards, disputes, expert, scope
from laidline_dashboard.widgets.teach import assessments

CATALOGUE = "Catalogue"
LIKENESS = "Clustering"
"""This word is in addresses that people have kept. The page shows it as "Likeness"."""


def _order_field(listing: Listing) -> str:
    def label(option: str) -> str:
        return "Likeness" if option == LIKENESS else listing.label(option)

    options = [CATALOGUE, LIKENESS, *listing.visible_fields]
    return url.select("Order by", "order", options, then=blocks.close_all, format_func=label)


def _order(listing: Listing, by: str, side: expert.Side) -> Order:
    """Return the order, with the grouping that the expert's side names or the catalogue implies."""
    groupings = side.expert.fields or experts.implied_fields(listing)
    return Order(
        field=None if by in (CATALOGUE, LIKENESS) else by,
        by_likeness=by == LIKENESS,
        group=groupings[0] if groupings else None,
    )


def _panes(panel: Panel, drawn: Heatmap, side: expert.Side) -> list[Pane]:
    computed = Pane(registry.label(panel.method), drawn.cells(drawn.distances))
    if drawn.said is None or drawn.disagreement is None:
        return [computed]
    difference = Pane(
        "Disputed (orange: too far apart; blue: too close)",
        drawn.cells(drawn.disagreement.difference),
        is_difference=True,
    )
    return [Pane(side.title, drawn.cells(drawn.said)), computed, difference]


def _how_to_read(drawn: Heatmap) -> str:
    sentences = ["Each row and column is a paper. Dark is alike; beige has no value."]
    if not drawn.bands.are_blocks:
        sentences.append("Click a cell to see the pair.")
    else:
        sentences = ["Each cell is the average of a block of pairs. Dark is alike."]
        if drawn.is_estimated:
            sentences.append(f"The figures come from {len(drawn.units):,} papers, evenly spread.")
        sentences.append("Click a block to open it.")
    return " ".join(sentences)


def _follow_click(panel: Panel, rows: Bands, row: int, column: int) -> None:
    if max(row, column) >= len(rows.members):
        return
    down = rows.members[row]
    across = rows.members[column]
    if len(down) > 1 or len(across) > 1:
        blocks.open_block(panel, rows, row, column)
        st.rerun()
    page, parameters = cards.destination(panel, down[0], across[0])
    pages.go(page, **parameters)


def _numbers(rows: Bands, panes: Sequence[Pane]) -> Rows:
    titles = [pane.title for pane in panes]
    if len(panes) > 1:
        titles[0] += ", as unlikeness from 0 (alike) to 1"
    yield ["row", "column", *titles]
    above_diagonal = 0 if rows.are_blocks else 1
    for row, column in zip(*np.triu_indices(len(rows.labels), above_diagonal), strict=True):
        values = [float(pane.values[row, column]) for pane in panes]
        cells = [None if math.isnan(value) else value for value in values]
        yield [rows.labels[row], rows.labels[column], *cells]


def _draw(panel: Panel, drawn: Heatmap, side: expert.Side, group: str | None) -> None:
    rows = drawn.bands
    panes = _panes(panel, drawn, side)
    if drawn.disagreement:
        disputes.headline(drawn.disagreement, side.who)
    height = 370 if len(panes) > 1 else 500
    figure = heatmaps(panes, rows.labels, borders=rows.borders, tree=rows.tree, height=height)
    key = f"heatmap.{hash(tuple(rows.labels))}"  # a click never outlives its cells
    event = chart(figure, "heatmaps", None, key, on_select="rerun", selection_mode="points")
    for point in event["selection"]["points"][:1]:
        _follow_click(panel, rows, round(point["y"]), round(point["x"]))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(_how_to_read(drawn), width="stretch")
        download_menu(figure, "heatmaps", lambda: _numbers(rows, panes))
    left, right = st.columns([2, 1], gap="medium")
    with left:
        if drawn.disagreement:
            disputes.disputed_pairs(panel, drawn, drawn.disagreement)
        else:
            st.info(
                "To set a specialist's view beside this, import judgements, or choose a field "
                "that says which records are the same paper."
            )
    if group:
        with right:
            disputes.stray_papers(panel, drawn, group)
    if drawn.disagreement or group:
        download_csv("Disputed pairs", "disputed", lambda: disputes.rows(panel, drawn, group))


def show(ctx: Context) -> None:
    """Draw the page."""
    controls, main = st.columns([1, 5.2], gap="medium")
    with controls:
        chosen = scope.scope(ctx)
        method = scope.one_method(chosen.methods)
        order_field = _order_field(chosen.first)
        side = expert.side(ctx, chosen.first)
        only_judged = False
        if side.expert.assessment or side.expert.fields:
            label = "Only what was judged" if side.expert.assessment else "Only where filled in"
            only_judged = url.switch(label, "judged")
        if ctx.may(Role.EDITOR) and st.button(
            "Import judgements", type="tertiary", icon=":material/upload:"
        ):
            assessments.import_dialog(chosen.names[0])

    def whole_of(panel: Panel) -> Positions:
        if only_judged:
            judged = experts.judged_units(ctx, panel, side.expert)
            return np.intersect1d(chosen.units(panel), judged)
        return chosen.units(panel)

    with main:
        panel = chosen.panel(method)
        if panel is None:
            return
        whole = whole_of(panel)
        if len(whole) < 2:
            st.info("A heatmap needs two papers or more. Clear a filter, or add some.")
            return
        order = _order(chosen.first, order_field, side)
        block = blocks.opened(chosen, panel, order, whole_of)
        if block is None:
            drawn = heatmap(ctx, panel, whole, side.expert, order)
        else:
            controls.button("Back to the whole", on_click=blocks.close_all, type="primary")
            drawn = heatmap(ctx, panel, block, side.expert, order, within=whole)
        _draw(panel, drawn, side, order.group)
        surfaces.prepare_fields(ctx, chosen.first)
