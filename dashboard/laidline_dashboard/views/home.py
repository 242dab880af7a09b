"""Home: what this is, what it holds, and the way to a first search."""

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.workflows.admin import demo
from laidline.workflows.context import Context
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import grid, jobs
from laidline_dashboard.widgets.common.messages import plain

THUMBNAILS = 8


def _collection(listing: Listing) -> None:
    collection, samples = listing.collection, listing.samples
    about, pictures = st.container(border=True).columns([1, 4], vertical_alignment="center")
    with about:
        st.markdown(
            f"**{plain(collection.name)}** " + ":orange-badge[Simulated]" * collection.simulated
        )
        st.caption(f"{counted(len(samples), 'image')} · {counted(len(listing.records), 'record')}")
        with st.container(horizontal=True):
            pages.link("search", "Search", c=collection.name)
            pages.link("browse", "Browse", c=collection.name)
    with pictures:
        spread = listing.items[: len(samples) : max(len(samples) // THUMBNAILS, 1)][:THUMBNAILS]
        cards = [grid.card(listing, item, lines=0) for item in spread]
        grid.grid(cards, f"home.{collection.key}", THUMBNAILS, selectable=False)


def show(ctx: Context) -> None:
    st.title("Which paper is this?")
    st.markdown(
        "Photograph about a square centimetre of a sheet through a microscope, lit from one side. "
        "Laidline compares its relief with your reference papers and shows the closest."
    )
    simulated = max(
        (c for c in ctx.collections() if c.simulated), key=lambda c: bool(c.level), default=None
    )
    with st.container(horizontal=True):
        if st.button("Search with an image", type="primary", icon=":material/image_search:"):
            pages.go("search")
        if (
            st.button(
                "Try an example",
                icon=":material/science:",
                disabled=not simulated or demo.is_wanted(ctx),
            )
            and simulated
        ):
            pages.go("search", c=simulated.name, source="Example")
        if ctx.may(Role.EDITOR) and st.button("Add your papers", icon=":material/add:"):
            pages.go("collections")
    if demo.is_wanted(ctx):
        jobs.await_job(ctx, "demo", "Making a demo of simulated papers", {})
        return
    st.subheader("Collections")
    for collection in sorted(ctx.collections(), key=lambda c: (c.simulated, c.key)):
        _collection(ctx.listing(collection.name))
    if not ctx.collections():
        st.info("There are no collections yet. Add a folder of reference images to begin.")
