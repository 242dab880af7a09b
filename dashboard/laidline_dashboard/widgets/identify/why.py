"""On request, show why the query and one of its neighbours are alike."""

from collections.abc import Sequence

import streamlit as st

from laidline.domain.capture import Capture
from laidline.domain.finding import Finding
from laidline.domain.listing import Listing
from laidline.imaging.display import thumbnail
from laidline.workflows.context import Context
from laidline.workflows.identify.same_place import with_proof
from laidline.workflows.measuring import pictures, surfaces
from laidline_dashboard.widgets.common import surfaces as surface_widgets
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.surface import proof

_PICTURE_PX = 512


def why(
    ctx: Context, listing: Listing, sheet: Sequence[Capture], finding: Finding, key: str
) -> None:
    """Draw any proof of the same sheet, and a chosen neighbour's surface beside the query's."""
    found = with_proof(ctx, listing, sheet, finding.same_place)
    if found and found.overlay.proof:
        proof.show(found.overlay, found.name, found.reference, f"proof.{key}")
    neighbours = {each.id: each for each in finding.rows if listing.has(each.sample_key)}
    if not neighbours:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if not url.switch("Why are they alike?", f"why.{key}"):
            return
        closest = finding.closest.id if finding.closest else None
        id = url.select(
            "Beside",
            f"beside.{key}",
            list(neighbours),
            closest,
            format_func=lambda id: f"Beside {id}",
            label_visibility="collapsed",
            width=260,
        )
    sample = listing.samples[listing.position(neighbours[id].sample_key)]
    query = next((capture for capture in sheet if capture.view == sample.view), sheet[0])
    comparison = surfaces.compare(ctx, listing, query.name, query.window, sample, finding.turn)
    theirs = pictures.window(ctx, listing.collection.key, sample.key)
    surface_widgets.why(comparison, thumbnail(query.window, _PICTURE_PX), theirs, f"why.{key}")
