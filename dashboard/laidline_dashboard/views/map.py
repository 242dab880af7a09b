"""The Map page is a wall of the papers' own pictures, on which like papers lie together.

Python chooses what is mapped, and ranks. The browser lays out, filters and colours by itself.
"""

from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import numpy as np
import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.text import counted
from laidline.jobs import control
from laidline.workflows.context import Context
from laidline.workflows.explore import maps
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.measuring.rulers import MEASUREMENTS
from laidline_dashboard import pages, state, wall_files
from laidline_dashboard.widgets.common import filters, jobs, selection, surfaces
from laidline_dashboard.widgets.common.component import component
from laidline_dashboard.widgets.explore import scope
from laidline_dashboard.widgets.wall import arrivals, papers, wall_downloads

JOB_TITLE = "Refining the map"
KEY = "wall"
PAGE_STYLE = Path(__file__).parents[1] / "assets" / "wall_page.css"


def _job_arguments(panel: Panel) -> dict[str, Any]:
    names = [listing.collection.name for listing in panel.listings]
    return {"collections": names, "method": panel.method, "by_record": panel.by_record}


def _selection_menu(chosen: scope.Scope, panel: Panel) -> None:
    rows = np.flatnonzero(chosen.first.passing(chosen.filters))
    shown = (panel.units[at] for at in chosen.units(panel)) if len(panel.listings) > 1 else ()
    keys = [s.key for unit in shown if unit.listing is not panel.listings[0] for s in unit.samples]
    selection.menu(chosen.ctx, chosen.first, rows, also=keys)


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


def _left_out(panel: Panel) -> str:
    """Return a sentence on the records that this method cannot place, if there are any."""
    listing = panel.listings[0]
    lacks, placed = "an image", len(listing.samples_of)
    if panel.method == MEASUREMENTS:
        lacks, placed = "measurements", len(panel)
    count = len(listing.records) - placed
    return f"Not shown: {counted(count, 'record')} without {lacks}." if count else ""


def _keep_the_selection() -> None:
    keys = st.session_state[KEY].get("selected")
    if keys is not None:
        state.select(keys)


def _wall(chosen: scope.Scope, panel: Panel, made: maps.Map, landed: list[dict[str, Any]]) -> None:
    only = chosen.filters.samples
    data = {
        "code": wall_files.code_address(),
        "table": wall_files.table_address(panel, made),
        "caption": _caption(made),
        "is_sketch": made.kept is None,
        "left_out": _left_out(panel),
        "selected": sorted(state.selection()),
        "only": None if only is None else sorted(only),
        "opened": papers.opened(chosen, panel),
        "arrivals": landed,
    }
    result = component("wall")(
        data=data,
        key=KEY,
        on_selected_change=_keep_the_selection,
        on_followed_change=lambda: None,
        on_saved_change=lambda: None,
    )
    name, _, query = str(result.get("followed") or "").partition("?")
    if name in pages.PAGES:
        pages.go(name, **parse_qs(query))
    if result.get("saved"):
        wall_downloads.save(result["saved"], panel, made, chosen.units(panel))


def show(ctx: Context) -> None:
    """Draw the page: a row of menus, any notices, and the wall in the rest of the window."""
    st.html(PAGE_STYLE)
    menus = st.container(horizontal=True, vertical_alignment="center", key="wall-menus")
    notices = st.container(key="wall-notices")
    with menus:
        listing = scope.comparable_collection(ctx, label_visibility="collapsed", width=230)
        options = st.popover("Options", icon=":material/tune:", key="wall.options")
        with options:
            chosen = scope.around(ctx, listing, filters.current)
            method = scope.one_method(chosen.methods)
        asked = arrivals.ask(chosen, takes_images=method != MEASUREMENTS)
    with notices:
        panel = chosen.panel(method)
        if panel is None:
            return
        fitted = maps.load(ctx, panel)
        made = fitted or maps.sketch(panel)
        landed = arrivals.land(chosen, panel, made, asked)
    _wall(chosen, panel, made, landed)
    with menus:
        if listing.samples:
            _selection_menu(chosen, panel)
        if not made.fitted.all() and ctx.may(Role.EDITOR) and st.button("Draw the map again"):
            control.start(ctx, "map", JOB_TITLE, _job_arguments(panel))
    with notices:
        if fitted:
            jobs.show_jobs(ctx, "map", done=False, collection=chosen.names[0])
        else:
            jobs.await_job(ctx, "map", JOB_TITLE, _job_arguments(panel))
    with options:
        surfaces.prepare_fields(ctx, listing)
