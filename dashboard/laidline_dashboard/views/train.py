"""Train: fit a method to your own papers."""

from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.text import unused
from laidline.figures import curves
from laidline.jobs import control
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods, model_cards, self_fitting
from laidline.workflows.teach import models, train
from laidline_dashboard import pages, state
from laidline_dashboard.widgets.common import jobs, pickers, url
from laidline_dashboard.widgets.common.charts import chart
from laidline_dashboard.widgets.common.downloads import download
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.explore import known

ADAPT, NETWORK, COMBINE, IMPORT = "Adapt", "Train a network", "Combine", "Import"
NOTHING = "Nothing"


def _name(ctx: Context, listing: Listing, kind: str) -> str:
    suggestion = unused(f"{kind}-{listing.collection.name}"[:80], methods.choices(ctx))
    return st.text_input("Name of the new model", suggestion)


def _start(ctx: Context, task: str, listing: Listing, name: str, **arguments: Any) -> None:
    name = model_cards.free_name(ctx, name)
    control.start(
        ctx,
        task,
        f"Making {name}",
        {"collection": listing.collection.name, "name": name, **arguments},
    )
    url.put("model", name)
    st.rerun()


def _adapt(ctx: Context, listing: Listing) -> None:
    st.caption(
        "Relief comes fitted on simulated papers. This refits it on yours, in seconds, "
        "with no labels. Try it first."
    )
    name = _name(ctx, listing, "relief")
    if st.button("Adapt to this collection", type="primary"):
        self_fitting.require_images(listing, "adapt relief")
        _start(ctx, "adapt", listing, name)


def _network(ctx: Context, listing: Listing) -> None:
    st.caption(
        "The triplet network learns that parts of one image belong together, so it needs no labels."
    )
    name = _name(ctx, listing, "triplet")
    with st.container(horizontal=True):
        minutes = st.number_input("Minutes at most", 0.1, 10_000.0, 10.0, 1.0, "%g")
        group_by = known.group_field(listing, optional=True)
    with st.expander("Settings"), st.container(horizontal=True):
        recipe = st.selectbox(
            "Recipe", train.RECIPES, help="paper follows the publication, and needs hours."
        )
        networks = [each.name for each in methods.choices(ctx).values() if each.kind == "triplet"]
        start = st.selectbox("Start from", networks, None, placeholder=NOTHING)
        seed = st.number_input("Seed", 0, 2**31)
    if st.button("Train", type="primary"):
        train.labels(listing, group_by)
        _start(
            ctx,
            "train",
            listing,
            name,
            settings=asdict(train.Settings(recipe, minutes, None, group_by, start, seed)),
        )


def _combine(ctx: Context, listing: Listing) -> None:
    st.caption(
        "Methods that err differently do better together. Equal weights with a weak method "
        "do harm; known groups let the weights be learned."
    )
    name = _name(ctx, listing, "combined")
    parts = st.multiselect("Methods", list(methods.choices(ctx)), self_fitting.DEFAULT_PARTS)
    group_by = known.group_field(listing, optional=True)
    if st.button("Combine", type="primary", disabled=len(parts) < 2):
        _start(ctx, "combine", listing, name, parts=parts, group_by=group_by)


def _import(ctx: Context, listing: Listing) -> None:
    file = st.file_uploader(
        "The authors' Keras file, or a model exported from Laidline", max_upload_size=200
    )
    name = st.text_input("Name of the new model", file.name.rpartition(".")[0] if file else "")
    if st.button("Import", type="primary", disabled=not file) and file:
        models.import_model(ctx, name, file.name, file.getvalue())
        url.put("model", name)
        done("Imported.")


def _curve(name: str, key: str) -> None:
    if points := train.curve(state.context(), name):
        chart(
            curves.training(points),
            "training",
            lambda: [["step", "seconds", "loss", "validation_mrr"], *points],
            key,
        )


def _model(ctx: Context, listing: Listing) -> None:
    every = {model.name: model for model in reversed(models.every(ctx))}
    if not every:
        st.info(
            "Models that you make appear here. A model's name then works as a method on every page."
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model, collection = every[url.select("Model", "model", list(every))], listing.collection
        if st.button("Use it by default here", disabled=collection.default_method == model.name):
            methods.set_default(ctx, collection.name, model.name)
            done(f"{model.name} is now the default for {collection.name}.")
        download("Export", f"{model.name}.safetensors", partial(models.export, ctx, model.name))
    st.markdown(plain(model.about))
    pages.link(
        "evaluate",
        "Is it better? Score it against known groups",
        c=collection.name,
        ms=["relief", model.name],
    )
    _curve(model.name, "curve")
    with st.expander("Its data, settings and scores"):
        st.text(
            "\n".join(
                f"{k}: {v}"
                for k, v in model.card.items()
                if k not in ("labelled", "curve", "collection_keys")
            )
        )


def show(ctx: Context) -> None:
    left, right = st.columns([1, 1.6], gap="large")
    with left:
        listing = pickers.collection(ctx)
        way = url.segments("Make a model", "way", [ADAPT, NETWORK, COMBINE, IMPORT])
        with explained():
            {ADAPT: _adapt, NETWORK: _network, COMBINE: _combine, IMPORT: _import}[way](
                ctx, listing
            )
    with right:
        jobs.show_jobs(ctx, "train", "adapt", "combine")
        if active := [job for job in control.every(ctx) if job.task == "train" and job.active]:
            st.fragment(_curve, run_every=2)(active[-1].arguments["name"], "live")
        else:
            _model(ctx, listing)
