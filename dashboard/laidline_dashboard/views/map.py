"""Map: the collection laid out so that like papers lie together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.filters import Filters
from laidline.domain.finding import distance_text
from laidline.domain.positions import Positions
from laidline.domain.text import counted
from laidline.figures.scatter import MapFigure
from laidline.jobs import control
from laidline.tables.write import Rows
from laidline.workflows.context import Context
from laidline.workflows.explore import compare, maps
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard import state
from laidline_dashboard.widgets.common import grid, jobs, pickers, selection, url
from laidline_dashboard.widgets.common.charts import chart
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.explore import scope
from laidline_dashboard.widgets.identify import queries

CLUSTER = "cluster (computed)"
JOINED, LISTED, HEIGHT = 5, 24, 580


def _colour(figure: MapFigure, panel: Panel, made: maps.Map, by: str) -> None:
    if by == CLUSTER:
        figure.by_category(made.clusters, [f"cluster {n}" for n in range(made.clusters.max() + 1)])
        return
    column, numbers = panel.column(by), panel.numbers(by)
    if numbers is not None and (
        by == panel.listings[0].collection.columns.date or len(column.labels) > 11
    ):
        figure.by_number(numbers, by)
    else:
        figure.by_category(column.codes, column.labels)


def _lassoed(panel: Panel, key: str) -> None:
    points: Sequence[dict[str, Any]] = st.session_state[key]["selection"]["points"]
    units = {int(np.ravel(p["customdata"])[0]) for p in points if p.get("customdata") is not None}
    state.select(s.key for at in units if 0 <= at < len(panel) for s in panel.units[at].samples)


def _rows(panel: Panel, made: maps.Map, shown: Positions) -> Rows:
    yield ["collection", "id", "file", "x", "y", "cluster (computed)", "in the fit"]
    for at in shown.tolist():
        unit = panel.units[at]
        names = [unit.listing.collection.name, unit.record.id, unit.samples[0].file]
        yield [*names, *made.places[at].tolist(), int(made.clusters[at]), bool(made.fitted[at])]


def _selected(panel: Panel, chosen: Positions) -> None:
    if not len(chosen):
        st.caption("Draw round some points, or click one, to see those papers here.")
        return
    st.markdown(f"**{len(chosen):,} selected**")
    pages = -(-len(chosen) // LISTED)
    page = st.pagination(pages, max_visible_pages=3) if pages > 1 else 1
    with st.container(height=500, border=False):
        grid.grid(
            [scope.unit_card(panel, at) for at in chosen[(page - 1) * LISTED :][:LISTED]],
            "lassoed",
            3,
        )


def _about(ctx: Context, made: maps.Map, arguments: dict[str, Any]) -> None:
    later = int((~made.fitted).sum())
    st.caption(
        f"The map keeps {made.kept:.0%} of each paper's nearest neighbours (up to ten). "
        "Distance on the map is not evidence: open a paper to see its true neighbours."
        + f" {counted(later, 'item')} came after the fit."
        * bool(later),
        width="stretch",
    )
    if later and ctx.may(Role.EDITOR) and st.button("Fit the map again"):
        control.start(ctx, "map", "Fitting the map", arguments)
        st.rerun()


def show(ctx: Context) -> None:
    side, middle, right = st.columns([1, 3.6, 1.6], gap="medium")
    with side:
        chosen = scope.scope(ctx)
        method = pickers.method(ctx, chosen.first).name
    with middle:
        if (panel := chosen.panel(method)) is None:
            return
        arguments = {"collections": chosen.names, "method": method, "by_record": chosen.by_record}
        if (made := maps.load(ctx, panel)) is None:
            jobs.await_job(ctx, "map", "Fitting the map", arguments)
            return
        jobs.show_jobs(ctx, "map", done=False)
    with side:
        default = (
            "collection" if len(chosen.listings) > 1 else next(iter(chosen.first.headline), None)
        )
        colour = url.select("Colour by", "colour", [CLUSTER, *panel.fields], default)
        pictures = url.switch("Thumbnails", "thumbnails")
        placed = queries.uploaded(chosen.first, "Place an image")

    shown = chosen.units(panel)
    picked = np.intersect1d(
        shown, np.flatnonzero(panel.passing(Filters(samples=state.selection())))
    )
    figure = MapFigure(made.places, shown, lambda at: panel.units[at].label, HEIGHT)
    _colour(figure, panel, made, colour)
    if pictures:
        figure.thumbnails(
            lambda at: grid.thumbnail_url(panel.units[at].listing, panel.units[at].samples[0])
        )
    if len(picked):
        figure.ring(picked)
    with right:
        for number, query in enumerate(placed):
            found = compare.ranking(panel, query)
            figure.query(query.name, made.place(found.distances), nearest := found.top(JOINED))
            cards = [
                scope.unit_card(panel, at, 0, badge=distance_text(found.distances[at]))
                for at in nearest
            ]
            grid.grid([queries.query_card(chosen.first, query), *cards], f"placed.{number}", 3)
        _selected(panel, picked)
    with middle:
        key = f"map.{hash((panel.version, shown.tobytes()))}"  # a lasso never outlives its points
        chart(
            figure.figure,
            "map",
            None,
            key,
            on_select=lambda: _lassoed(panel, key),
            config={"scrollZoom": True},
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            _about(ctx, made, arguments)
    with side, st.container(horizontal=True):
        selection.menu(ctx, chosen.first, np.flatnonzero(chosen.first.passing(chosen.filters)))
        download_csv("Numbers", "map", lambda: _rows(panel, made, shown))
