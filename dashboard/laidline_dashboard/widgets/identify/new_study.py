"""The form that starts a study of a whole collection of prints."""

from collections.abc import Sequence
from dataclasses import asdict

import streamlit as st

from laidline.domain.collection import Collection
from laidline.domain.examination import Particulars
from laidline.jobs import control
from laidline.methods import registry
from laidline.workflows.context import Context
from laidline.workflows.identify import particulars
from laidline.workflows.measuring import methods
from laidline_dashboard.widgets.common import kinds, url
from laidline_dashboard.widgets.identify import report_boxes
from laidline_dashboard.widgets.identify.report_button import FORM_PX

_STARTED = "study.started"
"""Counts the studies begun in this tab. Each gives the form a new key, which closes it."""


def _likely_prints(collections: Sequence[Collection]) -> Collection:
    """Return the newest collection of prints, or else the newest. The demo comes last."""
    real = [collection for collection in collections if not collection.simulated]
    candidates = real if len(real) > 1 else collections
    return max(candidates, key=lambda each: (each.of_prints, each.key))


def _likely_references(prints: Collection, others: Sequence[Collection]) -> list[str]:
    """Return the best references with images, and those without. Real prints get real ones."""
    alike = [each for each in others if each.simulated == prints.simulated] or others
    pictured = sorted((each for each in alike if each.frame), key=lambda each: not each.level)
    return [each.name for each in alike if each.frame is None or each is pictured[0]]


def _choose(ctx: Context, collections: Sequence[Collection]) -> tuple[Collection, list[str]]:
    by_name = {collection.name: collection for collection in collections}
    with st.container(horizontal=True):
        name = st.selectbox(
            "The prints",
            list(by_name),
            collections.index(_likely_prints(collections)),
            help="Their dates and makers are tested, by their images and their measurements.",
        )
        prints = by_name[name]
        others = [each for each in collections if each is not prints and not each.of_prints]
        references = st.multiselect(
            "Against these references",
            [collection.name for collection in others],
            _likely_references(prints, others),
            select_all=False,
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        kinds.offer_prints(ctx, prints, "study")
    return prints, references


def _form(ctx: Context, collections: Sequence[Collection]) -> None:
    chosen, references = _choose(ctx, collections)
    prints = chosen.name
    typed = report_boxes.boxes(
        report_boxes.Draft(ctx, f"study.{chosen.key}", chosen.key), Particulars()
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        starting = st.button("Search every sheet", type="primary", disabled=not references)
        with st.expander("Method and scale"):
            method = st.selectbox(
                "Method",
                list(methods.choices(ctx)),
                None,
                registry.label,
                placeholder="Each collection's default",
            )
            same_scale = st.checkbox("The prints' scale is not stated, but is the references'")
    if starting:
        stated = typed.particulars.checked()
        arguments = {
            "collections": [prints, *references],
            "method": method,
            "same_scale": same_scale,
            "notes": typed.notes,
            "opinion": typed.opinion,
            "particulars": asdict(stated),
        }
        control.start(ctx, "study", f"Studying {prints}", arguments)
        particulars.remember(ctx, stated)
        for parameter in ("e", "sheet", "q", "outcome"):
            url.put(parameter, None)
        st.session_state[_STARTED] += 1
        st.rerun()


def new_study(ctx: Context) -> None:
    """Draw the button that opens the form."""
    collections = ctx.collections()
    key = f"study.form.{st.session_state.setdefault(_STARTED, 0)}"
    with (
        st.popover("Study a collection of prints", icon=":material/add:", type="primary", key=key),
        st.container(width=FORM_PX),
    ):
        if len(collections) < 2:
            st.info("Add the prints as a collection of their own, apart from the references.")
        else:
            _form(ctx, collections)
