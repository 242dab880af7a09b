"""Heatmaps: every distance at once, beside what people say."""

import math

import numpy as np
import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.finding import distance_text
from laidline.domain.positions import Positions
from laidline.figures.matrices import Pane, heatmaps
from laidline.tables.write import Rows
from laidline.workflows.context import Context
from laidline.workflows.explore import heatmaps as workflow
from laidline.workflows.measuring import known_groups
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.charts import chart
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.explore import scope
from laidline_dashboard.widgets.teach import assessments

CATALOGUE, TREE = "Catalogue", "Clustering"


def _opened(
    ctx: Context, panel: Panel, units: Positions, order: workflow.Order, group: str | None
) -> Positions:
    """The address keeps the trail of blocks that were opened, as row-column."""
    for step in st.query_params.get_all("open"):
        bands = workflow.heatmap(ctx, panel, units, workflow.Expert(), order, group).bands
        chosen = [bands[int(n)] for n in step.split("-") if n.isdecimal() and int(n) < len(bands)]
        units = np.unique(np.concatenate(chosen)) if chosen else units
    return units


def _clicked(panel: Panel, drawn: workflow.Heatmap, row: int, column: int) -> None:
    if max(row, column) >= len(drawn.bands):
        return
    a, b = drawn.bands[row], drawn.bands[column]
    if len(a) > 1 or len(b) > 1:
        url.put("open", [*st.query_params.get_all("open"), f"{row}-{column}"])
        st.rerun()
    if row != column:
        pages.go("pair", **scope.pair_parameters(panel, a[0], b[0]))
    unit = panel.units[a[0]]
    pages.go("sample", c=unit.listing.collection.name, s=str(unit.samples[0].key))


def _rows(drawn: workflow.Heatmap, panes: list[Pane]) -> Rows:
    yield ["row", "column", *(pane.title for pane in panes)]
    for row, column in zip(*np.triu_indices(len(drawn.labels), not drawn.in_blocks), strict=True):
        values = (float(pane.values[row, column]) for pane in panes)
        yield [
            drawn.labels[row],
            drawn.labels[column],
            *(None if math.isnan(v) else v for v in values),
        ]


def _disputed(panel: Panel, drawn: workflow.Heatmap) -> None:
    assert drawn.disagreement is not None
    cards, seen = list[grid.Card](), set[int]()
    for i, j in drawn.disagreement.disputed:
        if len(cards) == 8 or seen & {i, j}:  # one odd sample would otherwise fill the row
            continue
        seen |= {i, j}
        a, b = drawn.units[i], drawn.units[j]
        how = "apart" if drawn.disagreement.difference[i, j] > 0 else "close"
        href = scope.pair_address(panel, a, b)
        cards.append(
            scope.unit_card(panel, a, 0, href=href, badge=distance_text(drawn.distances[i, j]))
        )
        cards.append(scope.unit_card(panel, b, 0, href=href, badge=how))
    heading = "**Most disputed pairs** :small[with how the method has them]"
    st.markdown(heading if cards else "**No pair is disputed.**")
    grid.grid(cards, "disputed", 8)


def _misfits(panel: Panel, drawn: workflow.Heatmap, group: str) -> None:
    found = workflow.misfits(panel, drawn, group)
    st.markdown(f"**{len(found):,} nearer another {plain(group)}** :small[than their own]")
    cards = [scope.unit_card(panel, at, lines=[f"→ {other}"]) for at, other, *_ in found[:4]]
    grid.grid(cards, "misfits", 4)


def _lists(panel: Panel, drawn: workflow.Heatmap, group: str | None) -> Rows:
    yield [
        "list",
        "item",
        "other",
        "distance",
        "the expert's value, or the distance to its own group",
    ]
    if drawn.disagreement and drawn.said is not None:
        for i, j in drawn.disagreement.disputed:
            names = (panel.units[drawn.units[n]].label for n in (i, j))
            yield ["disputed pair", *names, float(drawn.distances[i, j]), float(drawn.said[i, j])]
    for at, other, own, nearer in workflow.misfits(panel, drawn, group) if group else ():
        yield ["does not fit its group", panel.units[at].label, other, nearer, own]


def _save_clusters(ctx: Context, panel: Panel, drawn: workflow.Heatmap) -> None:
    with st.popover("Save the groups"), explained():
        name = st.text_input(
            "To a field called",
            "cluster",
            help="It is marked as computed, and never counts as known groups.",
        )
        if st.button("Save", type="primary"):
            workflow.save_clusters(ctx, panel, drawn, name)
            done(f'Saved to the field "{name}".')


def _draw(panel: Panel, drawn: workflow.Heatmap, title: str) -> list[Pane]:
    panes = [Pane(f"Computed: {panel.choice.name}", drawn.computed)]
    if drawn.expert is not None and drawn.difference is not None:
        panes = [
            Pane(title, drawn.expert),
            *panes,
            Pane("Difference (orange: the method has them farther)", drawn.difference, True),
        ]
    found = drawn.disagreement
    agreement = (
        f"Rank correlation **{found.spearman:.2f}** over {found.pairs:,} pairs (ties allow "
        f"{found.ceiling:.2f}). "
        if found and found.spearman is not None
        else ""
    )
    means = (
        f"Each cell is {'an estimate of ' * drawn.estimated}a block's mean; click one to open it."
    )
    st.markdown(
        f"{agreement}:small[Black is close; beige was not judged. "
        f"{means if drawn.in_blocks else 'Click a cell to see the pair.'}]"
    )
    figure = heatmaps(
        panes,
        drawn.labels,
        drawn.borders,
        drawn.tree,
        (410 if len(panes) > 1 else 560) + 60 * (drawn.tree is not None),
    )
    key = f"heatmap.{hash(tuple(drawn.labels))}"
    for point in chart(figure, "heatmaps", None, key, on_select="rerun", selection_mode="points")[
        "selection"
    ]["points"][:1]:
        _clicked(panel, drawn, round(point["y"]), round(point["x"]))
    return panes


def show(ctx: Context) -> None:
    side, main = st.columns([1, 5.2], gap="medium")
    with side:
        chosen = scope.scope(ctx)
        method = pickers.method(ctx, chosen.first).name
        by = url.select(
            "Order by",
            "order",
            [CATALOGUE, TREE, *chosen.first.fields],
            then=lambda: url.put("open", None),
        )
        order = workflow.Order(None if by in (CATALOGUE, TREE) else by)
        if by == TREE:
            order = workflow.Order(clusters=min(max(url.number("groups", 8), 2), 60))
            st.slider("Groups", 2, 60, **url.bound("groups", order.clusters))
        expert, title = assessments.expert(ctx, chosen.first)
        if ctx.may(Role.EDITOR) and st.button(
            "Import judgements", type="tertiary", icon=":material/upload:"
        ):
            assessments.import_dialog(chosen.names[0])
    with main:
        if (panel := chosen.panel(method)) is None:
            return
        candidates = known_groups.candidate_fields(chosen.first)
        group = order.field if order.field in candidates else next(iter(candidates), None)
        if url.get("open"):
            st.button(
                "Back to the whole",
                on_click=url.put,
                args=("open", None),
                icon=":material/zoom_out:",
            )
        drawn = workflow.heatmap(
            ctx, panel, _opened(ctx, panel, chosen.units(panel), order, group), expert, order, group
        )
        panes = _draw(panel, drawn, title)
        left, right = st.columns([2, 1], gap="medium")
        with left:
            if drawn.disagreement:
                _disputed(panel, drawn)
            else:
                st.info(
                    "To set a specialist's view beside this, import judgements or add a "
                    "field such as sheet."
                )
        if group:
            with right:
                _misfits(panel, drawn, group)
        with st.container(horizontal=True):
            download_csv("Numbers", "heatmaps", lambda: _rows(drawn, panes))
            download_csv(
                "Disputed pairs and misfits", "disputed", lambda: _lists(panel, drawn, group)
            )
            if drawn.clusters is not None and not drawn.estimated and ctx.may(Role.EDITOR):
                _save_clusters(ctx, panel, drawn)
