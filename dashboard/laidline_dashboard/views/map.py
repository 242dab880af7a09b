"""The Map page lays a collection out so that like papers lie together."""

import math
from typing import Any

import numpy as np
import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.capture import Capture
from laidline.domain.filters import Filters
from laidline.domain.finding import distance_text
from laidline.domain.positions import Positions
from laidline.domain.text import counted
from laidline.figures.scatter import MapFigure
from laidline.figures.style import COLOURS
from laidline.jobs import control
from laidline.tables.write import Rows
from laidline.workflows.context import Context
from laidline.workflows.explore import compare, maps
from laidline.workflows.measuring import captures, pictures
from laidline.workflows.measuring.panels import COLLECTION, Panel
from laidline.workflows.measuring.rulers import TextureRuler
from laidline_dashboard import state
from laidline_dashboard.widgets.common import grid, jobs, selection, surfaces, url
from laidline_dashboard.widgets.common.charts import chart, download_menu
from laidline_dashboard.widgets.explore import scope
from laidline_dashboard.widgets.explore.cards import unit_card
from laidline_dashboard.widgets.explore.choices import one_or_none
from laidline_dashboard.widgets.identify import queries

JOINED = 5
LISTED = 24
HEIGHT = 540
PROGRESS_HEIGHT = 90
JOB_TITLE = "Refining the map"


def _job_arguments(panel: Panel) -> dict[str, Any]:
    names = [listing.collection.name for listing in panel.listings]
    return {"collections": names, "method": panel.method, "by_record": panel.by_record}


def _colour_field(panel: Panel) -> str | None:
    defaults = [COLLECTION] if len(panel.listings) > 1 else panel.listings[0].headline
    default = defaults[0] if defaults else None
    return one_or_none("Colour by", "colour", panel.fields, default, label_of=panel.label)


def _colour(figure: MapFigure, panel: Panel, field: str | None) -> None:
    if field is None:
        figure.plain()
        return
    column = panel.column(field)
    numbers = panel.numbers(field)
    is_date = field == panel.listings[0].collection.columns.date
    has_many_values = len(column.labels) - 1 > len(COLOURS)
    if numbers is not None and (is_date or has_many_values):
        figure.by_number(numbers, panel.label(field))
    else:
        figure.by_category(column.codes, column.labels)


def _lassoed(panel: Panel, key: str) -> list[int]:
    """Return the units that the user has drawn round in the chart with that key."""
    points = st.session_state.get(key, {}).get("selection", {}).get("points", [])
    numbers = [point["customdata"] for point in points if point.get("customdata") is not None]
    units = {int(np.ravel(number)[0]) for number in numbers}
    return [at for at in units if 0 <= at < len(panel)]


def _select_lassoed(panel: Panel, key: str) -> None:
    lassoed = _lassoed(panel, key)
    state.select(sample.key for at in lassoed for sample in panel.units[at].samples)
    # The selection that follows the user holds images only, so records without one are kept here.
    st.session_state["map.imageless"] = {key: [at for at in lassoed if not panel.units[at].samples]}


def _selected_units(panel: Panel, shown: Positions, key: str) -> Positions:
    is_selected = panel.passing(Filters(samples=state.selection()))
    is_selected[st.session_state.get("map.imageless", {}).get(key, [])] = True
    return shown[is_selected[shown]]


def _list_selected(panel: Panel, selected: Positions) -> None:
    if not len(selected):
        st.caption("Draw round some points, or click one, to see those papers here.")
        return
    st.markdown(f"**{len(selected):,} selected**")
    page_count = math.ceil(len(selected) / LISTED)
    page = st.pagination(page_count, max_visible_pages=3) if page_count > 1 else 1
    listed = selected[(page - 1) * LISTED : page * LISTED]
    with st.container(height=HEIGHT - 60, border=False):
        grid.grid([unit_card(panel, at) for at in listed], "lassoed", 3)


def _selection_menu(chosen: scope.Scope, panel: Panel, shown: Positions) -> None:
    rows = np.flatnonzero(chosen.first.passing(chosen.filters))
    visitors = [panel.units[at] for at in shown if panel.units[at].listing is not panel.listings[0]]
    keys = [sample.key for unit in visitors for sample in unit.samples]
    selection.menu(chosen.ctx, chosen.first, rows, also=keys)


def _place(
    chosen: scope.Scope, panel: Panel, made: maps.Map, figure: MapFigure, uploads: list[Capture]
) -> None:
    """Put each uploaded sheet on the map, and list its closest papers as a search does."""
    records = chosen.panel(panel.method, whole_records=True) if uploads else None
    if records is None:
        return
    for number, sheet in enumerate(captures.by_sheet(uploads)):
        found = compare.standings(records, sheet, chosen.filters)
        cards = [queries.query_card(chosen.first, sheet[0])]
        joined = []
        for at in found.top(JOINED):
            sample = found.sample_of(at)
            badge = distance_text(found.distances[at])
            cards.append(unit_card(records, at, 0, sample=sample, badge=badge))
            joined.append(panel.unit_of(sample.key))
        place = made.place(compare.standings(panel, sheet).distances)
        figure.query(sheet[0].name, place, [at for at in joined if at is not None])
        grid.grid(cards, f"placed.{number}", 3)


def _caption(made: maps.Map) -> str:
    if made.kept is None:
        return "This is a quick sketch. A clearer map takes its place when it is ready."
    caption = (
        "Nearness on a map is not evidence. This one keeps "
        f"{made.kept:.0%} of a paper's closest beside it."
    )
    later = int((~made.fitted).sum())
    if later:
        caption += f" {counted(later, 'paper')} came after it was drawn."
    return caption


def _numbers(panel: Panel, made: maps.Map, shown: Positions) -> Rows:
    yield ["collection", "id", "file", "x", "y", "placed later"]
    for at in shown.tolist():
        unit = panel.units[at]
        names = [unit.listing.collection.name, unit.record.id, unit.file]
        yield [*names, *made.places[at].tolist(), not made.fitted[at]]


def _add_thumbnails(figure: MapFigure, panel: Panel) -> dict[str, int]:
    """Draw the thumbnails, and return the unit that each of their addresses shows."""
    units = {}

    def url_of(at: int) -> str:
        address = grid.thumbnail_url(panel.units[at].listing, panel.units[at].samples[0])
        units[address] = at
        return address

    figure.thumbnails(url_of)
    return units


def _footer(
    ctx: Context,
    panel: Panel,
    made: maps.Map,
    figure: MapFigure,
    shown: Positions,
    pictured: dict[str, int],
) -> None:
    def picture_of(address: str) -> bytes:
        unit = panel.units[pictured[address]]
        return pictures.thumbnail(ctx, unit.listing.collection.key, unit.samples[0].key)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(_caption(made), width="stretch")
        if not made.fitted.all() and ctx.may(Role.EDITOR) and st.button("Draw the map again"):
            control.start(ctx, "map", JOB_TITLE, _job_arguments(panel))
            st.rerun()
        download_menu(
            figure.figure, "map", lambda: _numbers(panel, made, shown), picture_of=picture_of
        )


def show(ctx: Context) -> None:
    """Draw the page."""
    controls, middle, right = st.columns([1, 3.6, 1.6], gap="medium")
    with controls:
        chosen = scope.scope(ctx)
        method = scope.one_method(chosen.methods)
    with middle:
        panel = chosen.panel(method)
        if panel is None:
            return
        shown = chosen.units(panel)
        if not len(shown):
            st.info(scope.EMPTY)
            return
    with controls:
        field = _colour_field(panel)
        has_images = isinstance(panel.ruler, TextureRuler)
        with_thumbnails = has_images and url.switch("Thumbnails", "thumbnails")
        uploads = queries.uploaded(chosen.first, "Place an image") if has_images else []
        if chosen.first.samples:
            _selection_menu(chosen, panel, shown)

    fitted = maps.load(ctx, panel)
    made = fitted or maps.sketch(panel)
    # A lasso never outlives its points.
    key = f"map.{hash((tuple(panel.identities), made.places.tobytes(), shown.tobytes()))}"
    height = HEIGHT if fitted else HEIGHT - PROGRESS_HEIGHT
    figure = MapFigure(made.places, shown, lambda at: panel.units[at].label, height)
    _colour(figure, panel, field)
    pictured = _add_thumbnails(figure, panel) if with_thumbnails else {}
    selected = _selected_units(panel, shown, key)
    if len(selected):
        figure.ring(selected)
    with right:
        _place(chosen, panel, made, figure, uploads)
        _list_selected(panel, selected)
    with middle:
        chart(
            figure.figure,
            "map",
            None,
            key,
            on_select=lambda: _select_lassoed(panel, key),
            config={"scrollZoom": True},
        )
        _footer(ctx, panel, made, figure, shown, pictured)
        surfaces.prepare_fields(ctx, chosen.first)
        if fitted:
            jobs.show_jobs(ctx, "map", done=False, collection=chosen.names[0])
        else:
            jobs.await_job(ctx, "map", JOB_TITLE, _job_arguments(panel))
