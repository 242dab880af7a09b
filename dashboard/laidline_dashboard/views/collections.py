"""Collections: bring papers in, set them up, take them out."""

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.imaging.window import window_choices
from laidline.jobs import control
from laidline.tables.write import xlsx_bytes
from laidline.workflows.collections import deleting, export, manage
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods
from laidline_dashboard import pages
from laidline_dashboard.widgets.collections import view_check
from laidline_dashboard.widgets.collections.importing import importer
from laidline_dashboard.widgets.common import jobs, pickers, url
from laidline_dashboard.widgets.common.downloads import download, download_csv
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.common.scale import scale_input
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.identify import calibrating

ADD, SETTINGS, EXPORT, HISTORY, BIN = "Add", "Settings", "Export", "History", "Bin"
CALIBRATE, VIEWS = "Calibrate", "Check views"


def _frame(ctx: Context, listing: Listing) -> None:
    frame, name = listing.collection.frame, listing.collection.name
    if frame is None or not listing.samples:
        return
    st.subheader("Scale and window")
    scale = (
        f"{frame.um_per_px:.4g} µm a pixel, so it covers {listing.window_mm:.1f} mm"
        if frame.um_per_px
        else "an unstated scale"
    )
    st.markdown(
        f"Images are {frame.width}×{frame.height}. A window of {frame.window_px} pixels is "
        f"analysed, reduced {frame.reduction}×, at {scale}."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        um_per_px = scale_input("frame", frame.width)
        sides = [side for side, _ in window_choices(frame.height)]
        side = st.selectbox("Window, pixels", sides, sides.index(frame.window_px), width=140)
        if st.button("Apply", disabled=not um_per_px and side == frame.window_px):
            arguments = {"collection": name, "um_per_px": um_per_px, "window_px": side}
            control.start(ctx, "frame", f"Setting the scale and window of {name}", arguments)
            st.rerun()
    pages.link(
        "sample", "Or mark a known length on an image", c=name, s=str(listing.samples[0].key)
    )


def _settings(ctx: Context, listing: Listing) -> None:
    name = listing.collection.name
    with st.container(horizontal=True, vertical_alignment="bottom"):
        new_name = st.text_input("Name", name, width=300)
        if st.button("Rename"):
            url.put("c", manage.rename(ctx, name, new_name).name)
            done("Renamed.")
        known, default = (
            list(methods.choices(ctx)),
            methods.choice(ctx, None, listing.collection).name,
        )
        if (
            method := st.selectbox("Default method", known, known.index(default), width=220)
        ) != default:
            methods.set_default(ctx, name, method)
            done(f"{method} is now the default for {name}.")
    _frame(ctx, listing)
    st.divider()
    if st.button("Move this collection to the bin", icon=":material/delete:"):
        deleting.delete_collection(ctx, name)
        url.put("c", None)
        url.put("tab", BIN)
        done("Moved to the bin.")


def _export(ctx: Context, listing: Listing) -> None:
    name = listing.collection.name
    st.markdown(
        "The catalogue, with your edits. It can be changed in a spreadsheet and added again."
    )
    with st.container(horizontal=True):
        download_csv("CSV", name, lambda: export.catalogue_rows(listing))
        download("Excel", f"{name}.xlsx", lambda: xlsx_bytes(export.catalogue_rows(listing)))
    st.markdown("The vectors, one row an image, for your own analysis.")
    if space := pickers.space(ctx, listing, pickers.method(ctx, listing, width=220).name):
        download(
            "Parquet", f"{name}-{space.choice.name}.parquet", lambda: export.vectors_parquet(space)
        )


def _history(ctx: Context, listing: Listing) -> None:
    rows = manage.changes(ctx, listing.collection.name)
    table(
        ["When (UTC)", "Who", "Record", "What"],
        [(r.time[:19].replace("T", " "), *r[1:]) for r in rows],
        "history",
        14,
    )


def _bin(ctx: Context) -> None:
    entries = deleting.binned(ctx)
    if not entries:
        st.info("The bin is empty. Whatever you delete waits here until the owner empties it.")
    for entry in entries[:100]:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(plain(f"{entry.label} · {entry.who}, {entry.time[:10]}"), width="stretch")
            if st.button("Restore", f"restore.{entry.key}"):
                deleting.restore(ctx, entry.key)
                done("Restored.")
    if entries and ctx.may(Role.OWNER):
        with st.popover("Empty the bin"):
            if st.button("Delete all of it for good", type="primary"):
                deleting.empty_bin(ctx)
                done("The bin is empty.")


def show(ctx: Context) -> None:
    real = [collection for collection in ctx.collections() if not collection.simulated]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tab = url.segments(
            "Section",
            "tab",
            [ADD, SETTINGS, CALIBRATE, VIEWS, EXPORT, HISTORY, BIN],
            label_visibility="collapsed",
        )
        listing, name = None, ""
        if tab == ADD and (url.get("new") or not real):
            name = st.text_input(
                "Name of the new collection",
                "" if real else manage.FIRST_NAME,
                width=260,
                live=True,
            )
            if st.button("Make it empty", disabled=not name.strip(), type="tertiary"):
                url.put("c", manage.create(ctx, name).name)
                url.put("new", None)
                st.rerun()
        elif tab != BIN:
            listing = pickers.collection(ctx, width=260)
            name = listing.collection.name
            if tab == ADD:
                st.button(
                    "New collection", icon=":material/add:", on_click=url.put, args=("new", 1)
                )
            pages.link("browse", "Browse it", c=name)
            pages.link("search", "Search it", c=name)
    jobs.show_jobs(ctx, "add", "frame")
    with explained():
        if tab == ADD and listing and listing.collection.simulated:
            st.info(
                "The demo holds simulated papers only. Choose another collection, or make "
                "a new one."
            )
        elif tab == ADD:
            importer(ctx, name)
        elif listing is None:
            _bin(ctx)
        else:
            {
                SETTINGS: _settings,
                CALIBRATE: calibrating.calibrate,
                VIEWS: view_check.check_views,
                EXPORT: _export,
                HISTORY: _history,
            }[tab](ctx, listing)
