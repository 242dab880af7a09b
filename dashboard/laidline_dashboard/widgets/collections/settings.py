"""A collection's settings: its name, its columns' roles, its scale and its method."""

import streamlit as st

from laidline.domain.column_names import maker_field
from laidline.domain.geometry import Frame
from laidline.domain.listing import Listing
from laidline.imaging.window import window_choices
from laidline.jobs import control
from laidline.workflows.collections import date_change, deletion, manage
from laidline.workflows.context import Context
from laidline_dashboard import pages
from laidline_dashboard.widgets.collections import date_fields, default_method
from laidline_dashboard.widgets.common import jobs, kinds, url
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.common.scale import scale_input


def _name(ctx: Context, listing: Listing) -> None:
    collection = listing.collection
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", collection.name, key=f"name.{collection.key}", width=240)
        is_pressed = st.button("Rename", f"rename.{collection.key}")
    if is_pressed and name != collection.name:
        url.put("c", manage.rename(ctx, collection.name, name).name)
        done("Renamed.")


def _kind(ctx: Context, listing: Listing) -> None:
    collection = listing.collection
    of_prints = kinds.choice(str(collection.key), of_prints=collection.of_prints)
    if of_prints != collection.of_prints:
        manage.set_kind(ctx, collection.name, of_prints=of_prints)
        done(f"{collection.name} now holds {'prints' if of_prints else 'references'}.")


def _roles(ctx: Context, listing: Listing) -> None:
    collection = listing.collection
    columns = collection.columns
    st.subheader("Roles of the columns")
    roles = {
        "Id": columns.id or "none, so ids are made from file names",
        "File": columns.file or "none, so images are found by their ids",
        "View": columns.view or "none, so views are read from file names",
        "Maker": maker_field(collection.fields) or "none",
    }
    st.markdown("  \n".join(f"**{role}:** {plain(title)}" for role, title in roles.items()))
    if not collection.fields:
        st.caption("Add a catalogue to give the papers dates.")
        return
    date_fields.show(ctx, listing)


def _scale_in_words(listing: Listing, frame: Frame) -> str:
    size = f"The images are {frame.width}×{frame.height} pixels"
    square = f"A square of {frame.window_px} pixels is compared"
    if frame.um_per_px is None:
        return f"{size}, at a scale that is not known. {square}."
    scale = f"{frame.um_per_px:.4g} µm a pixel"
    if listing.collection.scale_source:
        scale += f" (from their {listing.collection.scale_source})"
    return f"{size}, at {scale}. {square}, which is {listing.window_mm:.1f} mm of paper."


def _frame(ctx: Context, listing: Listing) -> None:
    collection = listing.collection
    frame = collection.frame
    if frame is None or not listing.samples:
        return
    st.subheader("Scale and window")
    st.markdown(plain(_scale_in_words(listing, frame)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        um_per_px = scale_input(f"frame.{collection.key}", frame.width, "As it is")
        sides = [side for side, _ in window_choices(frame.height)]
        at = sides.index(frame.window_px)
        side = st.selectbox("Window, pixels", sides, at, key=f"side.{collection.key}", width=120)
        is_changed = bool(um_per_px) or side != frame.window_px
        if st.button("Apply", f"frame.{collection.key}", disabled=not is_changed):
            arguments = {"collection": collection.name, "um_per_px": um_per_px, "window_px": side}
            control.start(
                ctx, "frame", f"Setting the scale and window of {collection.name}", arguments
            )
            st.rerun()
    first = str(listing.samples[0].key)
    pages.link("sample", "Or mark a known length on an image", c=collection.name, s=first)


def _delete(ctx: Context, listing: Listing) -> None:
    collection = listing.collection
    key = f"delete.{collection.key}"
    st.subheader("No longer needed")
    if st.button("Move this collection to the bin", key, icon=":material/delete:"):
        deletion.delete_collection(ctx, collection.name)
        url.put("c", None)
        url.put("tab", "Bin")
        done("Moved to the bin.")


def show(ctx: Context, listing: Listing) -> None:
    """Draw the settings. Each widget's key holds the collection's, so none acts on another."""
    jobs.show_jobs(ctx, "frame", collection=listing.collection.name)
    left, right = st.columns(2, gap="large")
    layout = (
        (left, _name),
        (left, _kind),
        (right if date_change.proposal(listing) else left, _roles),  # a proposal comes first
        (right, _frame),
        (right, default_method.show),
        (right, _delete),
    )
    for column, draw in layout:
        with column, explained():
            draw(ctx, listing)
