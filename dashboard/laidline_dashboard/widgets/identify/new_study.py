"""The form that starts a study of a whole collection of prints."""

from collections.abc import Sequence
from dataclasses import asdict

import streamlit as st

from laidline.domain.collection import Collection
from laidline.domain.examination import Particulars
from laidline.jobs import control
from laidline.workflows.context import Context
from laidline.workflows.identify import particulars
from laidline.workflows.measuring import methods
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.identify import report_boxes
from laidline_dashboard.widgets.identify.reporting import FORM_PX

_STARTED = "study.started"
"""Counts the studies begun in this tab. Each gives the form a new key, which closes it."""


def _likely_prints(collections: Sequence[Collection]) -> Collection:
    """Return the newest collection that is named for prints, or else the newest.

    The demo comes last once there are real prints and real references.
    """
    real = [collection for collection in collections if not collection.simulated]
    candidates = real if len(real) > 1 else collections
    named = [collection for collection in candidates if "print" in collection.name.lower()]
    return (named or candidates)[-1]


def _likely_references(prints: Collection, others: Sequence[Collection]) -> Collection:
    """Return the references to offer. Real prints go with real papers, even uncalibrated ones."""

    def suitability(each: Collection) -> tuple[bool, bool, bool]:
        return each.simulated == prints.simulated, each.frame is not None, bool(each.level)

    return max(others, key=suitability)


def _choose(collections: Sequence[Collection]) -> tuple[str, list[str]]:
    names = [collection.name for collection in collections]
    with st.container(horizontal=True):
        prints = st.selectbox(
            "The prints",
            names,
            names.index(_likely_prints(collections).name),
            help="Their measurements are used. Their own dates and makers never are.",
        )
        others = [collection for collection in collections if collection.name != prints]
        references = st.multiselect(
            "Against these references",
            [collection.name for collection in others],
            _likely_references(collections[names.index(prints)], others).name,
            select_all=False,
        )
    return prints, references


def _form(ctx: Context, collections: Sequence[Collection]) -> None:
    prints, references = _choose(collections)
    subject = f"study.{ctx.collection(prints).key}"
    stated, notes = report_boxes.boxes(ctx, subject, Particulars())
    with st.container(horizontal=True, vertical_alignment="center"):
        starting = st.button("Search every sheet", type="primary", disabled=not references)
        with st.expander("Method and scale"):
            method = st.selectbox(
                "Method", list(methods.choices(ctx)), None, placeholder="Each collection's default"
            )
            same_scale = st.checkbox("The prints' scale is not stated, but is the references'")
    if starting:
        stated = stated.checked()
        arguments = {
            "collections": [prints, *references],
            "method": method,
            "same_scale": same_scale,
            "notes": notes,
            "particulars": asdict(stated),
        }
        control.start(ctx, "study", f"Studying {prints}", arguments)
        particulars.remember(ctx, stated)
        url.put("e", None)
        url.put("sheet", None)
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
