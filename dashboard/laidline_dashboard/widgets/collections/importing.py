"""Add images and a catalogue, with a preview before anything is written."""

from dataclasses import asdict, replace
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from laidline.domain.actors import Role
from laidline.domain.collection import Columns
from laidline.domain.geometry import Scale
from laidline.domain.names import checked_name
from laidline.jobs import control
from laidline.workflows.collections import manage
from laidline.workflows.collections.adding import plan, request
from laidline.workflows.collections.adding.images import commonest_width
from laidline.workflows.context import Context
from laidline_dashboard.widgets.collections.import_preview import preview
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import explained
from laidline_dashboard.widgets.common.scale import scale_input

FILES, FOLDER, PATH = "Files", "A folder", "A path on this computer"
_PARTS = {"id": "Id", "file": "File", "view": "View", "date": "Date", "approximate": "Approximate"}


def _images(ctx: Context, turn: int) -> tuple[list[UploadedFile], str]:
    ways = [FILES, FOLDER, PATH] if ctx.may(Role.OWNER) else [FILES, FOLDER]
    way = st.segmented_control("Images", ways, default=FILES, required=True)
    if way == PATH:
        path = st.text_input(
            "Folder or file", key=f"path.{turn}", help="Best for a large collection."
        )
        return [], path.strip().strip('"')
    many = st.file_uploader(
        way,
        accept_multiple_files="directory" if way == FOLDER else True,
        key=f"images.{way}.{turn}",
        label_visibility="collapsed",
    )
    return list(many), ""


def _columns(
    ctx: Context, name: str, batch: request.Batch, options: request.Options
) -> request.Options:
    """Show the guesses, and take the corrections."""
    sheets = plan.sheets_of(batch)
    if len(sheets) > 1:
        options = replace(options, sheet=st.selectbox("Sheet", sheets, width=220))
    if (catalogue := plan.catalogue_of(ctx, name, batch, options)) is None:
        return options
    header, chosen = ["", *catalogue.table.header], {}
    with st.container(horizontal=True):
        for part, label in _PARTS.items():
            guess = header.index(getattr(catalogue.columns, part) or "")
            chosen[part] = st.selectbox(f"{label} column", header, guess, lambda n: n or "None")
    return replace(options, columns=Columns(**chosen))


def _options(
    ctx: Context, name: str, batch: request.Batch, path: str, turn: int
) -> request.Options:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        um_per_px = scale_input(f"import.{turn}", commonest_width(batch.images))
        rigs = sorted({s.rig for s in ctx.listing(name).samples if s.rig}) if ctx.find(name) else []
        rig = st.selectbox(
            "Rig",
            rigs,
            None,
            accept_new_options=True,
            placeholder="Name it",
            width=170,
            help="The microscope, camera and lamp. Captures from two rigs are less alike.",
        )
        with st.popover("More"):
            same = st.checkbox("Images of other sizes have the same scale", key=f"same.{turn}")
            link = bool(path) and st.checkbox(
                "Leave the originals where they are, and save the space"
            )
            namesakes = st.checkbox("An image with a name already in use is its new version")
            overwrite = st.checkbox("Let the catalogue overwrite edits made here")
    scale = Scale(um_per_px, same and not um_per_px)
    return request.Options(
        scale=scale,
        rig=rig or "",
        link=link,
        overwrite_edits=overwrite,
        replace_namesakes=namesakes,
    )


def importer(ctx: Context, name: str) -> None:
    turn = st.session_state.get("import.turn", 0)
    left, right = st.columns([1, 1.9], gap="medium")
    with left:
        uploads, path = _images(ctx, turn)
        table = st.file_uploader(
            "Catalogue (CSV, TSV or xlsx), now or later",
            ["csv", "tsv", "txt", "xlsx"],
            key=f"table.{turn}",
        )
    with right, explained():
        if not (uploads or path or table):
            st.info(
                "Choose images, a catalogue, or both. You will see what would change before "
                "anything is written. A catalogue needs a column of ids or of file names; every "
                "other column becomes a field."
            )
            return
        catalogue = request.Incoming(table.name, table.getvalue()) if table else None
        if path:
            batch = request.from_paths(ctx, [Path(path)], catalogue)[0]
        else:
            batch = request.from_uploads(
                [(file.name, file.getvalue()) for file in uploads], catalogue
            )
        options = _options(ctx, name, batch, path, turn)
        options = _columns(ctx, name, batch, options)
        with st.spinner("Looking at the files"):
            planned = plan.plan(ctx, name, batch, options, quick=True)
        if not name.strip():
            st.warning("Give the new collection a name, above.")
        if preview(planned, f"same.{turn}", ready=bool(name.strip())):
            _start(ctx, checked_name(name, "collection"), uploads, path, table, options)
            st.session_state["import.turn"] = turn + 1
            url.put("c", checked_name(name, "collection"))
            url.put("new", None)
            st.rerun()


def _start(
    ctx: Context,
    name: str,
    uploads: list[UploadedFile],
    path: str,
    table: UploadedFile | None,
    options: request.Options,
) -> None:
    arguments = {
        "collection": name,
        "paths": [str(Path(path).expanduser().resolve())] if path else [],
        "uploads": [file.name for file in uploads],
        "catalogue": table.name if table else None,
        "options": asdict(options),
    }
    if not ctx.find(name):
        manage.create(ctx, name)
    inputs = [file.getvalue() for file in [*uploads, *filter(None, [table])]]
    control.start(ctx, "add", f"Adding to {name}", arguments, inputs)
