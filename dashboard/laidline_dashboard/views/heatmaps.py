"""The Heatmaps page shows every distance at once, beside what people say."""

import math
from collections.abc import Sequence

import numpy as np
import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.arrays import Positions
from laidline.domain.listing import Listing
from laidline.figures import matrices
from laidline.figures.matrices import Pane
from laidline.methods import registry
from laidline.tables.write import Rows
from laidline.workflows.context import Context
from laidline.workflows.explore import experts
from laidline.workflows.explore.bands import Bands, Order, has_own_order
from laidline.workflows.explore.heatmaps import Heatmap, heatmap
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard import pages
from laidline_dashboard.streamlit_private import Container
from laidline_dashboard.widgets.common import surfaces, url
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.layout import controls_and_main
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.explore import blocks, cards, disputes, expert, heatmap_panes, scope
from laidline_dashboard.widgets.teach import assessments

CATALOGUE = "Catalogue"
LIKENESS = "Clustering"
"""This word is in addresses that people have kept. The page shows it as "Likeness"."""


def _order(listing: Listing, side: expert.Side, place: Container) -> tuple[str, Order]:
    """Draw the choice of an order, which starts on likeness unless the catalogue has its own."""

    def label(option: str) -> str:
        return "Likeness" if option == LIKENESS else listing.label(option)

    groupings = side.expert.fields or experts.implied_fields(listing)
    group = groupings[0] if groupings else None
    # An address that opens a block and names no order counts its rows in the catalogue's.
    default = CATALOGUE if url.get("open") or has_own_order(listing, group) else LIKENESS
    options = [CATALOGUE, LIKENESS, *listing.visible_fields]
    with place:
        by = url.select("Order by", "order", options, default, blocks.close_all, format_func=label)
    field = None if by in (CATALOGUE, LIKENESS) else by
    return by, Order(field=field, by_likeness=by == LIKENESS, group=group)


def _panes(ctx: Context, panel: Panel, drawn: Heatmap, side: expert.Side) -> list[Pane]:
    distances = drawn.cells(drawn.distances)
    computed = matrices.computed_pane(registry.label(panel.method), distances, drawn.bands.tree)
    if drawn.said is None or drawn.disagreement is None:
        return [computed]
    span = None
    if side.expert.assessment:
        scale = experts.own_scale(ctx, panel, side.expert.assessment)
        said = matrices.judged_pane(side.title, drawn.cells(drawn.said), *scale)
        span = abs(scale.alike - scale.unlike)
    else:
        labels = [panel.label(field) for field in side.expert.fields]
        said = matrices.catalogue_pane(side.title, drawn.cells(drawn.said), labels)
    difference = drawn.cells(drawn.disagreement.difference)
    return [said, computed, matrices.difference_pane(difference, span)]


def _how_to_read(panel: Panel, drawn: Heatmap) -> str:
    sentences = ["Each row and column is a paper. Click a cell to see the pair"]
    if drawn.bands.are_blocks:
        sentences = ["Each cell is the average of a block of pairs. Click a block to open it"]
    sentences[0] += ", or drag over some to enlarge them."
    if field := drawn.bands.edge.field:
        sentences.append(f'The names are from "{plain(panel.label(field))}".')
    elif drawn.bands.tree is not None and len(drawn.units) > matrices.MOST_NAMES:
        sentences.append("A name says what sets its branch apart.")
    if drawn.is_estimated:
        sentences.append(f"The figures come from {len(drawn.units):,} papers, evenly spread.")
    return " ".join(sentences)


def _open(panel: Panel, rows: Bands, by: str, down: range, across: range) -> None:
    """Go to the pair of papers in one cell, or else enlarge some cells."""
    first = rows.members[down[0]]
    second = rows.members[across[0]]
    if max(map(len, (down, across, first, second))) > 1:
        url.put("order", by)
        blocks.open_block(panel, rows, down, across)
        st.rerun()
    page, parameters = cards.destination(panel, first[0], second[0])
    pages.go(page, **parameters)


def _numbers(drawn: Heatmap, panes: Sequence[Pane]) -> Rows:
    rows = drawn.bands
    titles = [pane.title for pane in panes]
    shown = [drawn.distances]
    if drawn.said is not None and drawn.disagreement:
        titles[0] += ", as unlikeness from 0 (alike) to 1"
        titles[2] += " (above 0: too far apart; below 0: too close)"
        shown = [drawn.said, drawn.distances, drawn.disagreement.difference]
    by_pane = [drawn.cells(matrix) for matrix in shown]
    yield ["row", "column", *titles]
    above_diagonal = 0 if rows.are_blocks else 1
    for row, column in zip(*np.triu_indices(len(rows.labels), above_diagonal), strict=True):
        values = [float(matrix[row, column]) for matrix in by_pane]
        cells = [None if math.isnan(value) else value for value in values]
        yield [rows.labels[row], rows.labels[column], *cells]


def _draw(panel: Panel, drawn: Heatmap, panes: Sequence[Pane], by: str) -> None:
    if opened := heatmap_panes.show(panes, drawn.bands):
        _open(panel, drawn.bands, by, *opened)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(_how_to_read(panel, drawn), width="stretch")
        heatmap_panes.download_menu(panes, drawn.bands, lambda: _numbers(drawn, panes))


def _disputes(panel: Panel, drawn: Heatmap, group: str | None) -> None:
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
    controls, main = controls_and_main()
    with controls:
        chosen = scope.scope(ctx)
        method = scope.one_method(chosen.methods)
        place_of_order = st.container()
        side = expert.side(ctx, chosen.first)
        by, order = _order(chosen.first, side, place_of_order)
        only_judged = False
        if side.expert.assessment or side.expert.fields:
            label = "Only what was judged" if side.expert.assessment else "Only where filled in"
            only_judged = url.switch(label, "judged")
        under_the_switch = st.empty()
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
        if side.expert.assessment and not only_judged:
            judged = np.isin(whole, experts.judged_units(ctx, panel, side.expert)).sum()
            if judged < len(whole):
                under_the_switch.caption(f"{judged:,} of these {len(whole):,} papers were judged.")
        block = blocks.opened(chosen, panel, order, whole_of)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if block is None:
                drawn = heatmap(ctx, panel, whole, side.expert, order)
            else:
                st.button("Back to the whole", on_click=blocks.close_all, type="primary")
                drawn = heatmap(ctx, panel, block, side.expert, order, within=whole)
            if drawn.disagreement:
                disputes.headline(drawn.disagreement, side.who)
        _draw(panel, drawn, _panes(ctx, panel, drawn, side), by)
        _disputes(panel, drawn, order.group)
        surfaces.prepare_fields(ctx, chosen.first)
