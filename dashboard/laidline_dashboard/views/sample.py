"""One sample: its image, its fields and its nearest neighbours."""

import math

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.finding import distance_text
from laidline.domain.geometry import Scale
from laidline.domain.listing import Item, Listing
from laidline.domain.records import Record, Sample
from laidline.errors import NotFoundError
from laidline.workflows.collections import deleting, reframe
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures, derived_fields, ranking
from laidline_dashboard import pages
from laidline_dashboard.widgets.collections import fields
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.common.scale import scale_input
from laidline_dashboard.widgets.common.viewer import viewer

LOOK, MOVE, MEASURE = "Look", "Move the window", "Set the scale"
NEIGHBOURS = 8


def _item(listing: Listing) -> Item:
    if url.get("r") in listing.records:
        return Item(
            listing.records[url.get("r")],
            next(iter(listing.samples_of.get(url.get("r"), ())), None),
        )
    if not url.get("s"):
        raise NotFoundError("That record is not in this collection. Choose a sample in Browse.")
    return listing.items[listing.position(url.number("s"))]


def _set_scale(
    ctx: Context, listing: Listing, sample: Sample, points: list[tuple[float, float]]
) -> None:
    key, name = f"marked.{sample.key}", listing.collection.name
    if points:
        st.session_state[key] = math.dist(*points)
    with st.container(horizontal=True, vertical_alignment="bottom"), explained():
        if length_px := st.session_state.get(key):
            mm = st.number_input(
                f"The {length_px:.0f} pixels marked are, in mm",
                0.001,
                value=None,
                format="%g",
                width=230,
            )
            um_per_px = mm and 1000 * mm / length_px
        else:
            um_per_px = scale_input("sample.scale", max(sample.width, sample.height))
        whole = st.button(
            "Set for the collection", disabled=not um_per_px or sample.um_per_px is not None
        )
        alone = st.button("For this image only", disabled=not um_per_px or not listing.window_mm)
        if um_per_px and (whole or alone):
            if whole:
                reframe.set_frame(ctx, name, um_per_px, wait_s=3)
            else:
                reframe.set_sample_scale(ctx, name, sample.key, um_per_px)
            st.session_state.pop(key, None)
            done(f"The scale is {um_per_px:.4g} µm a pixel.")


def _image(ctx: Context, listing: Listing, sample: Sample) -> None:
    mode = LOOK
    if ctx.may(Role.EDITOR):
        with st.container(horizontal=True, vertical_alignment="center"):
            options = [LOOK, MOVE, MEASURE]
            mode = st.segmented_control(
                "Tool", options, default=LOOK, required=True, label_visibility="collapsed"
            )
            hints = {
                MOVE: "Click where its centre should be.",
                MEASURE: "Click both ends of a known length, or type the scale below.",
            }
            st.caption(hints.get(mode, ""))
            if mode == MOVE and st.button("Find the cleanest", type="tertiary"):
                reframe.move_window(ctx, listing.collection.name, sample.key, None)
                done("The window is in the cleanest place.")
    points = viewer(ctx, [(listing, sample)], "viewer", 470, {MOVE: 1, MEASURE: 2}.get(mode, 0))
    if mode == MEASURE:
        _set_scale(ctx, listing, sample, points)
    elif points:
        with explained():
            reframe.move_window(ctx, listing.collection.name, sample.key, points[0])
            done("The window is moved.")
    for fault in captures.faults_of_stored(ctx, listing, [sample])[0]:
        st.warning(plain(fault.text))
    scale = listing.um_per_px(sample)
    facts = [
        sample.file,
        f"{sample.width}×{sample.height}",
        f"{scale:.4g} µm a pixel" if scale else "scale not stated",
    ]
    st.caption(
        plain(
            " · ".join(
                [
                    *facts,
                    *[f"rig: {sample.rig}"] * bool(sample.rig),
                    "contrast stretched for display",
                ]
            )
        )
    )


def _neighbours(ctx: Context, listing: Listing, sample: Sample) -> None:
    if (space := pickers.space(ctx, listing)) is None:
        return
    query = captures.capture_of_sample(ctx, listing, listing, sample, Scale())
    matches = ranking.rank(space, [query], turns=False).records(NEIGHBOURS)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Closest papers**, by {plain(space.choice.name)}", width="stretch")
        name = listing.collection.name
        pages.link(
            "search", "Search with this", c=name, home=name, source="Sample", s=str(sample.key)
        )
    cards = [
        grid.card(listing, Item(m.record, m.sample), 1, figure=distance_text(m.distance))
        for m in matches
    ]
    grid.grid(cards, "neighbours", 4)


def _delete(ctx: Context, listing: Listing, record: Record, sample: Sample | None) -> None:
    if st.button("Move to the bin", icon=":material/delete:", type="tertiary"):
        with explained():
            keys, ids = ([sample.key], []) if sample else ([], [record.id])
            deleting.delete(ctx, listing.collection.name, keys, ids)
            st.toast("Moved to the bin. To undo it, see Collections.")
            pages.go("browse", c=listing.collection.name)


def show(ctx: Context) -> None:
    if not url.get("c"):
        pages.go("browse")
    listing = derived_fields.listing(ctx, url.get("c"))
    record, sample = _item(listing)
    left, right = st.columns([1.25, 1], gap="medium")
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            badge = " :orange-badge[Simulated]" * listing.collection.simulated
            st.subheader(plain(record.id) + badge, width="stretch")
            pages.link("browse", plain(listing.collection.name), c=listing.collection.name)
        fields.record_fields(ctx, listing, Item(record, sample))
        if sample:
            _neighbours(ctx, listing, sample)
        if ctx.may(Role.EDITOR):
            _delete(ctx, listing, record, sample)
    with left:
        if sample is None:
            st.info(
                "This record has no image yet. Add one on the Collections page, named after its id."
            )
            return
        _image(ctx, listing, sample)
        if len(views := listing.samples_of[record.id]) > 1:
            cards = [grid.card(listing, Item(record, v), 0, marked=v == sample) for v in views]
            grid.grid(cards, "views", 6)
