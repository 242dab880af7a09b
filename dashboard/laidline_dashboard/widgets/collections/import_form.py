"""Add images and a catalogue, with a preview before anything is written."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import streamlit as st
from streamlit.typing import UploadedFile

from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.domain.listing import Listing
from laidline.errors import LaidlineError
from laidline.jobs import control
from laidline.workflows.admin.packs.pack_reader import is_pack
from laidline.workflows.collections import manage
from laidline.workflows.collections.adding import plan, request
from laidline.workflows.context import Context
from laidline_dashboard.widgets.admin import packs
from laidline_dashboard.widgets.collections import import_options, import_preview
from laidline_dashboard.widgets.common import jobs, kinds, url
from laidline_dashboard.widgets.common.messages import explained, plain

FILES = "Files"
FOLDER = "A folder"
PATH = "A path on this computer"
TABLES_OFFERED = 8
_TURN = "import.turn"
"""Counts the imports of this tab. It is part of every widget's key, so that each starts afresh."""
_PICKED = "import.picked"


@dataclass(frozen=True, kw_only=True)
class _Choice:
    """What the user has chosen to add."""

    uploads: list[UploadedFile]
    path: str
    catalogue: request.Incoming | None

    @property
    def pack(self) -> UploadedFile | Path | None:
        """The .laidline file, if that is all that was chosen."""
        if is_pack(self.path):
            return Path(self.path)
        if len(self.uploads) == 1 and is_pack(self.uploads[0].name):
            return self.uploads[0]
        return None

    def batch(self, ctx: Context) -> request.Batch:
        """Return the files that the choice turns out to be."""
        if self.path:
            return request.from_paths(ctx, [Path(self.path)], self.catalogue)[0]
        files = [(file.name, file.getvalue()) for file in self.uploads]
        return request.from_uploads(files, self.catalogue)


def note_the_picker() -> None:
    """Remember what the browser showed in the picker, before the address overrules it."""
    st.session_state[_PICKED] = st.session_state.get("url.c")


def _choose(ctx: Context, turn: int) -> _Choice | None:
    ways = [FILES, FOLDER, PATH] if ctx.may(Role.OWNER) else [FILES, FOLDER]
    way = st.segmented_control("Images", ways, default=FILES, required=True, key="import.way")
    uploads = []
    path = ""
    if way == PATH:
        typed = st.text_input("Folder or file", key=f"path.{turn}", help="Best for many images.")
        path = typed.strip().strip('"')
    else:
        uploads = st.file_uploader(
            way,
            accept_multiple_files="directory" if way == FOLDER else True,
            key=f"images.{way}.{turn}",
            label_visibility="collapsed",
        )
    table = st.file_uploader("Catalogue or measurements, now or later", key=f"table.{turn}")
    if not (uploads or path or table):
        return None
    catalogue = request.Incoming(table.name, table.getvalue()) if table else None
    return _Choice(uploads=list(uploads), path=path, catalogue=catalogue)


def _offer_tables(choice: _Choice, batch: request.Batch, turn: int) -> _Choice:
    """Let the user take a spreadsheet that lies among the images as their catalogue."""
    tables = {table.name: table for table in batch.unread_tables}
    if not tables or choice.catalogue:
        return choice
    names = ["", *list(tables)[:TABLES_OFFERED]]
    name = st.radio(
        "A spreadsheet lies among these images. Is it their catalogue?",
        names,
        format_func=url.distinct(names, lambda name: f"Yes: {plain(name)}" if name else "No"),
        key=f"offered.{turn}",
    )
    if not name:
        return choice
    return replace(choice, catalogue=request.Incoming(name, tables[name].read_table()))


def _start(ctx: Context, to: Collection, choice: _Choice, options: request.Options) -> None:
    arguments = {
        "collection": to.name,
        "key": to.key,
        "paths": [str(Path(choice.path).expanduser().resolve())] if choice.path else [],
        "uploads": [file.name for file in choice.uploads],
        "catalogue": choice.catalogue.name if choice.catalogue else None,
        "options": asdict(options),
    }
    inputs = [file.getvalue() for file in choice.uploads]
    if choice.catalogue:
        inputs.append(choice.catalogue.read_table())
    control.start(ctx, "add", f"Adding to {to.name}", arguments, inputs)


def _preview(ctx: Context, name: str, to: Collection | None, choice: _Choice, turn: int) -> None:
    """Show what would change, and start the import once the user agrees."""
    if to is None and name.strip():
        name = manage.new_name(ctx, name)
    elif to is None:
        st.warning("Give the new collection a name, above.")
    batch = choice.batch(ctx)
    options = import_options.about_images(ctx, to, batch, turn, may_link=bool(choice.path))
    if to is None:
        options = replace(options, prints=kinds.choice(f"new.{turn}"))
    options = import_options.about_catalogue(ctx, name, batch, options, turn)
    with st.spinner("Looking at the files"):
        planned = plan.plan(ctx, name, batch, options, quick=True)
    answered = import_options.ask_what_is_open(planned, turn)
    if answered != options:
        planned = plan.plan(ctx, name, batch, answered, quick=True)
    # A click that was meant for one collection's preview finds no button in another's.
    key = f"import.go.{turn}.{to.key if to else 'new'}"
    if not import_preview.preview(planned, key, is_named=bool(name.strip())):
        return
    if to and st.session_state.get(_PICKED) not in (None, to.name):
        st.warning(f"Nothing was added, since the collection changed. This is {plain(to.name)}.")
        return
    to = to or manage.create(ctx, name)
    _start(ctx, to, choice, answered)
    st.session_state[_TURN] = turn + 1
    url.put("c", to.name)
    url.put("new", None)
    st.rerun()


def _importer(ctx: Context, name: str, to: Collection | None) -> None:
    turn = st.session_state.get(_TURN, 0)
    above = st.container()
    left, right = st.columns([1, 2.1], gap="medium")
    with left:
        choice = _choose(ctx, turn)
    with above:
        packs.show_progress(ctx)
        if to:
            jobs.show_jobs(ctx, "add", done=choice is None, collection=to.name)
    if choice is None:
        right.info(
            "Choose images, a catalogue, or both. You will see what would change before anything "
            "is written. A catalogue needs a column of ids or of file names, and every other "
            "column becomes a field. A later spreadsheet only adds to the records or corrects them."
            "\n\nA collection that another lab has passed on is one .laidline file. Choose it as "
            "you would an image."
        )
        return
    with right, explained():
        if choice.pack is not None:
            if choice.catalogue:
                st.warning("A pack is added by itself. Add the spreadsheet afterwards.")
            if packs.offer(ctx, choice.pack, turn):
                st.session_state[_TURN] = turn + 1
                st.rerun()
            return
        if to and to.simulated:
            raise LaidlineError(
                "The demo holds simulated papers only. Choose another collection, or make one."
            )
        batch = choice.batch(ctx)
        with left:
            choice = _offer_tables(choice, batch, turn)
        _preview(ctx, name, to, choice, turn)


def add_to(ctx: Context, listing: Listing) -> None:
    """Draw the importer for a collection that exists."""
    _importer(ctx, listing.collection.name, listing.collection)


def add_to_new(ctx: Context, name: str) -> None:
    """Draw the importer for a collection that the import is to make, under a name not in use."""
    _importer(ctx, name, None)
