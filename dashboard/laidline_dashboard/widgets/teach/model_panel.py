"""One of the workspace's models: what it is, and what can be done with it."""

from functools import partial

import streamlit as st

from laidline.domain.collection import Collection
from laidline.figures import curves
from laidline.methods import registry
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods
from laidline.workflows.teach import models, train
from laidline_dashboard import pages, state
from laidline_dashboard.remedies import TO_RESTORE
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.charts import chart
from laidline_dashboard.widgets.common.downloads import download
from laidline_dashboard.widgets.common.messages import done, explained, plain

_NOT_SHOWN = ("labelled", "curve", "collection_keys")


def training_curve(name: str, key: str) -> None:
    """Draw the course of a model's training, finished or under way, if it has one."""
    points = train.curve(state.context(), name)
    if points:
        header = ["step", "seconds", "loss", "validation_mrr"]
        chart(curves.training(points), "training", lambda: [header, *points], key)


def _rename(ctx: Context, name: str) -> None:
    popover = st.popover("Rename", icon=":material/edit:", key=f"rename.{name}")
    with popover, st.form(f"rename.{name}.form", border=False), explained():
        new_name = st.text_input("New name", name)
        if st.form_submit_button("Rename", type="primary"):
            new_name = models.rename(ctx, name, new_name)
            url.put("model", new_name)
            done(f"{name} is now called {new_name}.")


def _bin(ctx: Context, name: str) -> None:
    with st.popover("Bin", icon=":material/delete:", key=f"bin.{name}"), explained():
        sentences = [f'"{name}" will go to the bin.']
        users = [each.name for each in ctx.collections() if each.default_method == name]
        if users:
            fallback = registry.label(registry.DEFAULT)
            sentences.append(f"Until then, {', '.join(users)} will be searched with {fallback}.")
        st.markdown(plain(" ".join(sentences)))
        if st.button("Move it to the bin", type="primary", key=f"bin.{name}.confirm"):
            models.delete(ctx, name)
            url.put("model", None)
            done(f"Moved {name} to the bin. {TO_RESTORE}")


def model_panel(ctx: Context, collection: Collection) -> None:
    """Show the chosen model, the newest at first, with its actions on this collection."""
    every = {model.name: model for model in reversed(models.every(ctx))}
    if not every:
        st.info(
            "Models that you make appear here. Each can then be chosen as a method on any page."
        )
        return
    name = url.select("Model", "model", list(every))
    model = every[name]
    st.markdown(plain(model.about))
    with st.container(horizontal=True):
        is_default = collection.default_method == name
        if st.button("Use it by default here", disabled=is_default, key=f"default.{name}"):
            methods.set_default(ctx, collection.name, name)
            done(f"{name} is now the default for {collection.name}.")
        download("Export", f"{name}.safetensors", partial(models.export, ctx, name))
        _rename(ctx, name)
        _bin(ctx, name)
    pages.link(
        "evaluate",
        "Is it better? Test it on known matches",
        c=collection.name,
        ms=["relief", name],
    )
    training_curve(name, "curve")
    with st.expander("How it was made, in full"):
        lines = [f"{key}: {value}" for key, value in model.card.items() if key not in _NOT_SHOWN]
        st.text("\n".join(lines))
