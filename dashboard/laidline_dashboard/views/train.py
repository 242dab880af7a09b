"""Make a better method: fit one to your own papers."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from laidline.domain.listing import Listing
from laidline.jobs import control
from laidline.methods import registry
from laidline.workflows.context import Context
from laidline.workflows.measuring import first_fit, methods, model_cards
from laidline.workflows.teach import models, train
from laidline_dashboard.widgets.common import jobs, pickers, url
from laidline_dashboard.widgets.common.messages import done, explained
from laidline_dashboard.widgets.explore import known
from laidline_dashboard.widgets.teach.model_panel import model_panel, training_curve

_RECIPES = {"fast": "Fast (minutes)", "paper": "As published (hours)"}


def _name(ctx: Context, listing: Listing, kind: str) -> str:
    suggestion = model_cards.suggested_name(ctx, f"{kind}-{listing.collection.name}")
    return st.text_input("Name of the new model", suggestion)


def _start(ctx: Context, task: str, listing: Listing, name: str, **more: Any) -> None:
    name = model_cards.free_name(ctx, name)
    arguments = {"collection": listing.collection.name, "name": name, **more}
    control.start(ctx, task, f"Making {name}", arguments)
    url.put("model", name)
    st.rerun()


def _adapt(ctx: Context, listing: Listing) -> None:
    st.caption(
        f"{registry.label('relief')} comes tuned on simulated papers. This tunes it on yours, in "
        "seconds, from the images alone. Try it first."
    )
    name = _name(ctx, listing, "relief")
    if st.button("Adapt to this collection", type="primary"):
        first_fit.require_images(listing, "adapt relief")
        _start(ctx, "adapt", listing, name)


def _network(ctx: Context, listing: Listing) -> None:
    st.caption(
        "A neural network teaches itself to tell your papers apart, by practising on small parts "
        "of their images. It needs only the images, and learns more if you name known groups."
    )
    name = _name(ctx, listing, "triplet")
    with st.container(horizontal=True):
        minutes = st.number_input(
            "Minutes at most", min_value=0.1, max_value=10_000.0, value=10.0, step=1.0, format="%g"
        )
        group_by = known.group_field(listing)
    with st.expander("Settings"), st.container(horizontal=True):
        recipe = st.selectbox("Recipe", train.RECIPES, format_func=_RECIPES.__getitem__)
        networks = [each.name for each in methods.choices(ctx).values() if each.kind == "triplet"]
        start_from = st.selectbox(
            "Start from", networks, None, registry.label, placeholder="Nothing"
        )
        seed = st.number_input(
            "Seed", min_value=0, max_value=2**31, help="Another number gives another random start."
        )
    if st.button("Train", type="primary"):
        train.labels(ctx, listing, group_by)  # refuses too few images now, and not in the job
        settings = train.Settings(
            recipe=recipe, minutes=minutes, group_by=group_by, start_from=start_from, seed=seed
        )
        _start(ctx, "train", listing, name, settings=asdict(settings))


def _combine(ctx: Context, listing: Listing) -> None:
    st.caption(
        "Methods that make different mistakes do better together. Each gets an equal say, so a "
        "weak one does harm. If you name known groups, the better methods get more say."
    )
    name = _name(ctx, listing, "combined")
    offered = list(methods.choices(ctx))
    parts = st.multiselect("Methods", offered, first_fit.DEFAULT_PARTS, registry.label)
    group_by = known.group_field(listing)
    if st.button("Combine", type="primary", disabled=len(parts) < 2):
        _start(ctx, "combine", listing, name, parts=parts, group_by=group_by)


def _import(ctx: Context, _listing: Listing) -> None:
    file = st.file_uploader(
        "A model exported from Laidline, or the Keras file of Lackey, Grootveld and Klein",
        max_upload_size=models.MAX_BYTES // 10**6,
    )
    name = st.text_input("Name of the new model", file.name.rpartition(".")[0] if file else "")
    if st.button("Import", type="primary", disabled=not file) and file:
        models.import_model(ctx, name, file.name, file.getvalue())
        url.put("model", methods.present_name(ctx, name))
        done("Imported.")


_WAYS = {"Adapt": _adapt, "Train a network": _network, "Combine": _combine, "Import": _import}


def show(ctx: Context) -> None:
    """Draw the page."""
    left, right = st.columns([1, 1.6], gap="large")
    with left:
        listing = pickers.collection(ctx)
        way = url.segments("Make a model", "way", list(_WAYS))
        with explained():
            _WAYS[way](ctx, listing)
    with right:
        jobs.show_jobs(ctx, "train", "adapt", "combine", collection=listing.collection.name)
        training = [job for job in control.every(ctx) if job.task == "train" and job.active]
        if training:
            st.fragment(training_curve, run_every=2)(training[-1].arguments["name"], "live")
        else:
            model_panel(ctx, listing.collection)
