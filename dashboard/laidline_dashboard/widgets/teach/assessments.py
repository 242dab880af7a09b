"""Import judgements, and choose whose to show."""

import streamlit as st

from laidline.domain.judgements import Task
from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.workflows.context import Context
from laidline.workflows.explore.heatmaps import Expert
from laidline.workflows.measuring import known_groups
from laidline.workflows.teach import judgements
from laidline_dashboard import state
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import done, explained, plain

FIELDS, POOLED = "Catalogue fields", "All judges"
_FORMS = {
    "A matrix of similarities (high is alike)": ("similarity", None),
    "A matrix of distances (low is alike)": ("distance", None),
    "Pairs with similarities (high is alike)": ("pairs", Task.SIMILARITY),
    "Pairs with distances (low is alike)": ("pairs", Task.DISTANCE),
    "Pairs compared on an attribute": ("pairs", None),
    "Piles": ("groups", None),
    "Ratings of attributes": ("ratings", None),
}


@st.dialog("Import judgements", width="medium")
def import_dialog(collection: str) -> None:
    with explained():
        ctx = state.context()
        file = st.file_uploader("CSV, xlsx or .mat", max_upload_size=200)
        form = st.selectbox("What does it hold?", list(_FORMS), None)
        name = st.text_input("Whose judgements are they?", live=True)
        if not (file and form and name):
            return
        kind, scores = _FORMS[form]
        reading = judgements.read(
            ctx.listing(collection), file.name, file.getvalue(), kind, name, scores
        )
        st.markdown(
            f"{counted(len(reading.judgements), 'judgement')}; {reading.matched:,} of "
            f"{len(reading.labels):,} labels found."
        )
        if reading.problems:
            st.container(height=120).text("\n".join(reading.problems[:200]))
        order = (
            "It has no labels. Its rows are in the catalogue's order: "
            f"{plain(', '.join(reading.labels[:5]))}, …"
        )
        confirmed = not reading.by_order or st.checkbox(order)
        if st.button("Import", type="primary", disabled=not confirmed):
            judgements.keep(ctx, collection, name, reading, order_confirmed=confirmed)
            url.put("expert", f"by {name.strip()}")
            done("Imported.")


def expert(ctx: Context, listing: Listing) -> tuple[Expert, str]:
    """The chosen side, and a title that says what it is."""
    name = listing.collection.name
    sets = {
        f"by {each.name}": each
        for each in judgements.assessments(ctx, name).values()
        if judgements.about_pairs(judgements.load(ctx, name, each.name))
    }
    real = next((key for key, each in sets.items() if not each.simulated), None)
    chosen = url.select(
        "Beside",
        "expert",
        [FIELDS, *sets],
        real,
        format_func=lambda key: f"Judgements {key}" if key in sets else key,
    )
    if chosen == FIELDS:
        options = known_groups.candidate_fields(listing)
        levels = url.several(
            "Closest relation first",
            "levels",
            options,
            known_groups.graded_fields(listing),
            wrap=True,
        )
        what = "Known groups (simulated)" if listing.collection.simulated else "Catalogue fields"
        return Expert(levels), f"{what}: {', '.join(levels)}"
    own = sets[chosen]
    judges = sorted({j.judge for j in judgements.about_pairs(judgements.load(ctx, name, own.name))})
    judge = url.select("Judge", "judge", [POOLED, *judges]) if len(judges) > 1 else POOLED
    isomap = url.switch(
        "Fill in by Isomap",
        "isomap",
        help="Grades pairs through the samples that lie between them.",
    )
    title = f"{'Simulated judgements' if own.simulated else 'Judgements'}: {own.name}"
    side = Expert((), own.name, None if judge == POOLED else judge, isomap)
    return side, title + f", {judge}" * (judge != POOLED) + ", filled in by Isomap" * isomap
