"""A collection's sheets, ranked by how like one sheet's their laid and chain lines are."""

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.lines import Lines, as_rows, chain_text
from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.jobs import control
from laidline.workflows.context import Context
from laidline.workflows.measuring import kept_lines
from laidline.workflows.measuring.kept_lines import Sheet
from laidline_dashboard.widgets.common import jobs, pickers, url
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.surface.sources import Chosen

_HEADER = ["Sheet", "Distance", "Laid lines", "Chain intervals", "Chain lines differ by"]


def _row(sheet: Sheet) -> list[str]:
    lines, near = sheet.kept.lines, sheet.likeness
    assert near is not None
    name = pickers.sample_label(sheet.sample)
    return [
        name,
        f"{near.distance:.1f}",
        lines.laid_text,
        chain_text(lines.chain_mm),
        near.chain_text,
    ]


def _offer_to_measure(ctx: Context, listing: Listing) -> None:
    name = listing.collection.name
    if listing.window_mm is None:
        st.caption("This collection has no scale. Set it under Collections → Describe.")
    if lacking := len(kept_lines.unmeasured(ctx, listing)):
        images = counted(lacking, "image")
        if not ctx.may(Role.EDITOR):
            st.caption(f"An editor has yet to measure {images}.")
        elif st.button(f"Measure {images}"):
            control.start(ctx, "lines", "Measuring laid and chain lines", {"collection": name})


def show(ctx: Context, chosen: Chosen, found: Lines) -> None:
    """Draw the choice of a collection, and its measured sheets in the order of their likeness."""
    labels = {each.name: pickers.collection_label(each) for each in ctx.collections() if each.frame}
    if not labels:
        return
    home, own = chosen.stored or (None, None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = url.select(
            "Sheets with lines like these, in",
            "c",
            list(labels),
            home.collection.name if home else None,
            format_func=labels.__getitem__,
            width=260,
        )
        listing = ctx.listing(name)
        _offer_to_measure(ctx, listing)
        if every := kept_lines.sheets(ctx, listing):
            download_csv(
                "All its lines", f"{name}-lines", lambda: as_rows([each.values for each in every])
            )
    jobs.show_jobs(ctx, "lines", collection=name)
    if ranked := kept_lines.ranked(ctx, listing, found, but=own):
        table(_HEADER, [_row(sheet) for sheet in ranked], name="like-lines", max_rows=10)
        st.caption(
            "A lower distance is more alike. Many moulds were made to one pattern, so check the "
            "watermark too. Lines rule out no date."
        )
