"""Why two surfaces match, or do not: their measures side by side, and their relief as a chart."""

from collections.abc import Callable

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.surface import SurfaceComparison
from laidline.figures.plates import Picture, annotated
from laidline.figures.relief import relief_chart, relief_rows
from laidline.jobs import control
from laidline.workflows.context import Context
from laidline.workflows.measuring import surfaces
from laidline.workflows.measuring.vectors import AT_ONCE
from laidline_dashboard.widgets.common import charts, grid, jobs
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.table import table

CHART_HEIGHT_PX = 250
UNASKED_AT_MOST = 2000
"""A collection with more unmeasured images than this is measured only when someone asks."""

_AGREEMENT = {"alike": "✓\N{NO-BREAK SPACE}alike", "differs": "✗\N{NO-BREAK SPACE}differs", "": ""}


def measures(
    comparison: SurfaceComparison, key: str, pictures: Callable[[], list[Picture]]
) -> None:
    """Show the comparison in a sentence, a table and a chart, with downloads of `pictures` too."""
    st.markdown(f"**{comparison.sentence}**")
    header = ["", comparison.first_name, comparison.second_name, ""]
    rows = [[r.label, r.first, r.second, _AGREEMENT[r.agreement]] for r in comparison.rows]
    table(header, rows)
    if not comparison.second.relief:
        return
    figure = relief_chart(comparison, CHART_HEIGHT_PX)
    charts.chart(figure, "relief", None, f"{key}.relief", config=charts.ONLY_DOWNLOAD)
    st.caption(comparison.caption)
    with st.container(horizontal=True, vertical_alignment="center"):
        charts.download_menu(figure, "relief", lambda: relief_rows(comparison), f"{key}.relief")
        download_csv("Measures", "measures", lambda: [header, *rows], f"{key}.measures")
        charts.plate_menu(pictures, "side-by-side", f"{key}.plate", across=2, label="Pictures")


def marked_pictures(comparison: SurfaceComparison, first: bytes, second: bytes) -> list[Picture]:
    """Return the two windows' JPEGs with their rulings marked, and one scale bar for both."""
    window_px = comparison.window_px
    width_mm = comparison.first.length(window_px) if comparison.first.um_per_px else None
    return [
        Picture(
            jpeg=first,
            caption=comparison.first_name,
            width_mm=width_mm,
            lines=comparison.first.ruling_marks(window_px),
        ),
        Picture(
            jpeg=second,
            caption=comparison.second_name,
            lines=comparison.second.ruling_marks(window_px),
        ),
    ]


def why(comparison: SurfaceComparison, first: bytes, second: bytes, key: str) -> None:
    """Show the two windows' JPEGs at equal magnification, beside their measures."""
    pictures = marked_pictures(comparison, first, second)
    left, right = st.columns([11, 9])
    with left:
        cards = [grid.Card(grid.inline(annotated(each)), each.caption) for each in pictures]
        grid.grid(cards, f"{key}.pictures", 2, selectable=False)
        if any(picture.lines for picture in pictures):
            st.caption("The green strokes lie on the dark lines of the strongest ruling.")
    with right:
        measures(comparison, key, lambda: pictures)


def prepare_fields(ctx: Context, listing: Listing) -> None:
    """See that a collection gains its surface fields, in the background if that takes long."""
    unmeasured = surfaces.count_unmeasured(ctx, listing)
    work = {"collection": listing.collection.name}
    title = "Measuring roughness and rulings"
    with st.container():  # always there, so that what follows keeps its place and its state
        if unmeasured == 0:
            return
        if unmeasured <= AT_ONCE:
            surfaces.measure_all(ctx, listing)
            st.rerun()  # the page has already taken the collection without them
        elif unmeasured <= UNASKED_AT_MOST:
            jobs.await_job(ctx, "surfaces", title, work)
        else:
            if st.button("Measure roughness and rulings, as fields", type="tertiary"):
                control.start(ctx, "surfaces", title, work)
            jobs.show_jobs(ctx, "surfaces", done=False, collection=listing.collection.name)
