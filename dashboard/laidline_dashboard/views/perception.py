"""Learn from what people have said, and see how well it carries over."""

from collections.abc import Sequence
from dataclasses import asdict

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.judgements import TEAM, Assessment, Judgement
from laidline.domain.listing import Listing
from laidline.jobs import control
from laidline.methods import registry
from laidline.perception import forest, similarity
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods
from laidline.workflows.teach import judgements, perception, teachable
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import jobs, pickers, url
from laidline_dashboard.widgets.common.layout import controls_and_main
from laidline_dashboard.widgets.common.messages import explained, plain
from laidline_dashboard.widgets.teach import assessments
from laidline_dashboard.widgets.teach.answers import show_answers
from laidline_dashboard.widgets.teach.attribute_search import attribute_search
from laidline_dashboard.widgets.teach.perception_scores import show_scores

SCORES = "Scores"
ATTRIBUTES = "Attributes"
_TABS = {"Judgements": "Who agrees", SCORES: "What was learned", ATTRIBUTES: "Least to most"}
"""The name of each in the address, and its label."""
PAPERS_FEATURES = ("gabor", "lbp", "pcanet", "cnn")
_FORMS = {forest.SYMMETRIC: "By differences", forest.CONCATENATED: "Side by side"}
_LISTED_VALUES = 200
_LISTED_LACKS = 4


def _settings(listing: Listing) -> perception.Settings:
    form = st.selectbox(
        "Compare two papers",
        list(_FORMS),
        format_func=_FORMS.__getitem__,
        help="Lou and others (2016) put the two papers' measurements side by side.",
    )
    dimensions = st.number_input(
        "Measurements kept",
        min_value=1,
        max_value=200,
        value=similarity.DIMENSIONS,
        help="Each image's measurements are boiled down to this many (by PCA) before learning.",
    )
    field = st.selectbox(
        "Test on the images whose field",
        listing.collection.fields,
        index=None,
        placeholder="Chosen at random",
        help="Some images are kept out of the learning, to test it fairly.",
    )
    test = None
    if field:
        values = listing.column(field).labels[1:_LISTED_VALUES]  # the first is the blank
        value = st.selectbox("has the value", values)
        test = (field, value) if value else None
    return perception.Settings(form=form, dimensions=dimensions, test=test)


def _learn(ctx: Context, listing: Listing, source: Assessment, said: Sequence[Judgement]) -> None:
    usable = [name for name, each in methods.choices(ctx).items() if each.kind != "perceived"]
    default = methods.choice(ctx, None, listing.collection).name
    names = st.multiselect(
        "Methods to build on",
        usable,
        [default] if default in usable else [],
        format_func=registry.label,
        wrap=True,
        select_all=False,
        help="A method measures each image. Laidline learns what the judges make of that.",
    )
    with st.expander("Settings"):
        if st.checkbox("Add the four methods of Lou and others"):
            names = list(dict.fromkeys([*names, *PAPERS_FEATURES]))
        settings = _settings(listing)
    wanted = teachable.targets(listing, said)
    if st.button("Learn", type="primary", disabled=not names or wanted.is_empty):
        arguments = {
            "collection": listing.collection.name,
            "assessment": source.name,
            "names": names,
            "settings": asdict(settings),
        }
        control.start(ctx, "perception", f"Learning from {source.name}", arguments)
    for lack in wanted.lacking[:_LISTED_LACKS]:
        st.caption(plain(lack))


def _choose_source(ctx: Context, listing: Listing) -> Assessment | None:
    """Draw the choice of a set of judgements, and keep it in the address, so that it stays put."""
    every = judgements.assessments(ctx, listing.collection.name)
    if not every or not listing.samples:
        return None
    name = url.select("Judgements", "assessment", list(every), TEAM)
    if url.get("assessment") != name:
        url.put("assessment", name)
    return every[name]


def _results(ctx: Context, listing: Listing, source: Assessment, said: Sequence[Judgement]) -> None:
    collection = listing.collection.name
    with st.container(horizontal=True, vertical_alignment="center"):
        tab = url.segments(
            "Show", "tab", list(_TABS), SCORES, format_func=_TABS.get, label_visibility="collapsed"
        )
        if source.simulated:
            st.markdown(":gray-badge[:material/science: Simulated judgements: no person made them]")
    jobs.show_jobs(ctx, "perception", done=False, collection=collection)
    if tab == SCORES:
        show_scores(ctx, listing, source)
    elif tab == ATTRIBUTES:
        attribute_search(ctx, listing, source)
    else:
        show_answers(ctx, collection, source, said)


def show(ctx: Context) -> None:
    """Draw the page."""
    side, main = controls_and_main(4.4)
    with side:
        listing = pickers.collection(ctx)
        collection = listing.collection.name
        source = _choose_source(ctx, listing)
        said = judgements.load(ctx, collection, source.name) if source else []
        if ctx.may(Role.EDITOR):
            if source:
                with explained():
                    _learn(ctx, listing, source, said)
            if st.button("Import judgements", type="tertiary", icon=":material/upload:"):
                assessments.import_dialog(collection)
    with main:
        if source:
            _results(ctx, listing, source, said)
            return
        st.info(
            "Laidline can learn to see texture as your specialists do. It first needs "
            "images, and some judgements of them."
        )
        if ctx.may(Role.EDITOR):
            pages.link("judge", "Judge some", c=collection)
