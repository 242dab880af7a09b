"""Choose a collection, a method or a sample."""

from typing import Any

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.workflows.context import Context
from laidline.workflows.measuring import derived_fields, methods, spaces
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.jobs import await_job
from laidline_dashboard.widgets.common.messages import plain

LISTED_SAMPLES = 2000
_OF_ONE_COLLECTION = (
    "f",
    "page",
    "sort",
    "q",
    "only",
    "m",
    "group",
    "colour",
    "order",
    "open",
    "levels",
    "expert",
    "with",
    "queries",
    "rig",
    "attribute",
)


def invite_to_add(ctx: Context, text: str) -> None:
    st.info(text)
    if ctx.may(Role.EDITOR):
        pages.link("collections", "Add your papers")


def collection(ctx: Context, label: str = "Collection", name: str = "c", **more: Any) -> Listing:
    """The one in the address, else the one last used in this tab, else the first real one."""
    every = ctx.collections()
    if not every:
        invite_to_add(ctx, "There are no collections yet.")
        st.stop()
    names = [each.name for each in every]
    if url.get(name) and url.get(name) not in names:
        st.warning(
            f"There is no collection called {plain(url.get(name))}. It may have been renamed."
        )
    first = max(
        every,
        key=lambda each: (
            each.frame is not None,
            not each.simulated,
            bool(each.level) and not each.simulated,
            -each.key,
        ),
    )
    last = st.session_state.get(f"last.{name}")
    shown = {each.name: each.name + " (simulated)" * each.simulated for each in every}

    def forget_the_view() -> None:
        for key in list(st.query_params):
            if name == "c" and key.partition(".")[0] in _OF_ONE_COLLECTION:
                del st.query_params[key]

    default = last if last in names else first.name
    chosen = url.select(label, name, names, default, forget_the_view, format_func=shown.get, **more)
    st.session_state[f"last.{name}"] = chosen
    if url.get(name) != chosen:
        url.put(name, chosen)
    return derived_fields.listing(ctx, chosen)


def method(ctx: Context, listing: Listing, **more: Any) -> methods.Choice:
    known = methods.choices(ctx)
    default = methods.choice(ctx, None, listing.collection).name
    return known[url.select("Method", "m", list(known), default, **more)]


def space(
    ctx: Context, listing: Listing, name: str | None = None, fitted_to: str | None = None
) -> spaces.Space | None:
    """The collection's vectors, or None while a job, which this shows, computes them."""
    collection = listing.collection.name
    if not listing.samples:
        invite_to_add(ctx, f"{plain(collection)} has no images yet.")
        return None
    name = methods.choice(ctx, name, listing.collection).name
    if spaces.is_ready(ctx, collection, name, fitted_to):
        return spaces.space(ctx, collection, name, fitted_to=fitted_to)
    title = f"Measuring {collection} with {name}, once"
    await_job(
        ctx, "vectors", title, {"collection": collection, "method": name, "fitted_to": fitted_to}
    )
    return None


def sample_label(sample: Sample) -> str:
    return (
        sample.record
        if sample.record in sample.file and not sample.view
        else f"{sample.record} ({sample.file})"
    )


def sample(listing: Listing, name: str = "s", label: str = "Sample") -> Sample | None:
    offered = listing.samples
    if len(offered) > LISTED_SAMPLES:
        passing = listing.passing(Filters(st.text_input("Find", key=f"find.{name}", width=160)))
        offered = [offered[at] for at in passing[: len(offered)].nonzero()[0][:LISTED_SAMPLES]]
    key = url.number(name)
    current = listing.samples[listing.position(key)] if listing.has(key) else None
    labels = {each.key: sample_label(each) for each in [*offered, *filter(None, [current])]}
    bound = url.bound(name, current and current.key)
    st.selectbox(label, list(labels), None, labels.__getitem__, placeholder="Type an id", **bound)
    return current
