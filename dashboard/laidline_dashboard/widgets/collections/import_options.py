"""The questions of an import: the scale and the rig, the columns' roles, and what is in doubt."""

from dataclasses import replace

import streamlit as st

from laidline.domain.collection import Collection, Columns
from laidline.domain.geometry import Scale
from laidline.domain.text import counted
from laidline.errors import Remedy
from laidline.tables.catalogue import Catalogue
from laidline.workflows.collections.adding import date_notes, plan
from laidline.workflows.collections.adding.images import commonest_width
from laidline.workflows.collections.adding.request import Batch, Options
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common import encodings, url
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.scale import scale_input, stated_scale_choice

SIZES_ASKED = 6
"""The commonest sizes. Any others are refused by name, and asked about when added again."""
_ROLES = {
    "id": "Id",
    "file": "File",
    "view": "View",
    "date": "Date",
    "first_year": "First year",
    "last_year": "Last year",
    "approximate": "Approximate",
}


def about_images(
    ctx: Context, to: Collection | None, batch: Batch, turn: int, *, may_link: bool
) -> Options:
    """Ask for the images' scale and rig, and for the choices that few imports need."""
    if not batch.images:
        return Options()
    rigs = sorted({rig for rig, *_ in ctx.listing(to.name).rigs if rig}) if to else []
    with st.container(horizontal=True, vertical_alignment="bottom"):
        um_per_px = scale_input(f"import.{turn}", commonest_width(batch.images))
        rig = st.selectbox(
            "Rig",
            rigs,
            index=None,
            accept_new_options=True,
            placeholder="Name it",
            key=f"rig.{turn}",
            width=170,
            help="The microscope, camera and lamp. Captures from two rigs are less alike.",
        )
        with st.popover("More"):
            link = may_link and st.checkbox(
                "Leave the originals where they are, and save the space", key=f"link.{turn}"
            )
            namesakes = st.checkbox(
                "An image with a name already in use is its new version", key=f"namesakes.{turn}"
            )
    return Options(scale=Scale(um_per_px), rig=rig or "", link=link, replace_namesakes=namesakes)


def _role_box(catalogue: Catalogue, role: str, key: str) -> str | None:
    """Draw the box of one role. Return the user's choice, or None if the guess stands."""
    titles = ["", *catalogue.table.header]
    guess = catalogue.columns.words if role == "date" else getattr(catalogue.columns, role) or ""
    is_asked = role == "date" and bool(catalogue.rivals)
    if is_asked:
        titles = list(dict.fromkeys([*catalogue.rivals, *titles]))
    chosen = st.selectbox(
        f"{_ROLES[role]} column",
        titles,
        None if is_asked else titles.index(guess),
        url.distinct(titles, lambda title: title or "None"),
        f"{role}.{key}.{guess}",
        placeholder="Choose",
    )
    return chosen if is_asked or chosen != guess else None


def _read(ctx: Context, name: str, batch: Batch, options: Options) -> Catalogue:
    catalogue = plan.catalogue_of(ctx, name, batch, options)
    assert catalogue is not None
    return catalogue


def about_catalogue(ctx: Context, name: str, batch: Batch, options: Options, turn: int) -> Options:
    """Show which sheet and columns were taken. Only what the user changes counts as stated."""
    if batch.catalogue is None:
        return options
    # Another file of the same name must not inherit the answers.
    key = f"{turn}.{batch.catalogue.name}.{batch.catalogue.size}"
    above = st.container()
    row = st.container(horizontal=True)
    sheets = plan.sheets_of(ctx, name, batch)
    if len(sheets) > 1:
        options = replace(options, sheet=row.selectbox("Sheet", sheets, key=f"sheet.{key}"))
    with above:
        catalogue, encoding = encodings.read_asking(
            lambda named: _read(ctx, name, batch, replace(options, encoding=named)),
            lambda read: read.table.doubt,
            key,
        )
    options = replace(options, encoding=encoding)
    key = f"{key}.{options.sheet}.{encoding}"
    with row:
        stated = {role: _role_box(catalogue, role, key) for role in ("id", "file", "view")}
    with st.container(horizontal=True):
        stated["date"] = _role_box(catalogue, "date", key)
        if stated["date"] is not None:  # other years may go with it
            catalogue = _read(ctx, name, batch, replace(options, columns=Columns(**stated)))
        for role in ("first_year", "last_year", "approximate"):
            stated[role] = _role_box(catalogue, role, key)
    return replace(options, columns=Columns(**stated))


def _ask_about_the_date(planned: plan.Plan, options: Options, turn: int) -> Options:
    """Offer the better columns that a catalogue has for a stored collection's dates."""
    found = date_notes.proposal(planned)
    if found is None or planned.catalogue is None:
        return options
    titles = {field: title for title, field in planned.catalogue.fields.items()}
    if found.better.date not in titles:
        return options
    key = f"redate.{turn}.{planned.listing.collection.key}.{planned.source_name}"
    with st.container(border=True):
        st.markdown(plain(found.sentence))
        if not st.checkbox(plain(f"Read the date from {found.better.date_in_words}"), key=key):
            return options
    return replace(options, columns=replace(options.columns, date=titles[found.better.date]))


def _ask_for_other_scales(planned: plan.Plan, options: Options, turn: int) -> Options:
    frame = planned.images.frame
    odd = sorted(planned.images.of_other_size.items(), key=lambda each: -len(each[1]))
    if not odd or frame is None:
        return options
    scales = {}
    with st.container(border=True):
        count = counted(sum(len(files) for _, files in odd), "image")
        st.markdown(
            f"**{count} of another size** than {frame.width}×{frame.height}. "
            "A scale that you give here holds for that size alone."
        )
        for size, files in odd[:SIZES_ASKED]:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.markdown(f"**{size}**  \n{counted(len(files), 'image')}", width=110)
                um_per_px = scale_input(f"other.{turn}.{size}", commonest_width(files))
            if um_per_px is not None:
                scales[size] = um_per_px
        label = "Same scale" if len(odd) == 1 else "Same scale as the rest, where none is given"
        is_open = len(scales) < len(odd)
        same = st.checkbox(label, key=f"same.{turn}", disabled=not is_open) and is_open
    return replace(options, um_per_px_by_size=scales, scale=replace(options.scale, same=same))


def _ask_which_scale_holds(planned: plan.Plan, options: Options, turn: int) -> Options:
    doubtful = [each for each in planned.images.refused if each.remedy is Remedy.SETTLE_SCALE]
    if not doubtful:
        return options
    with st.container(border=True):
        example = plain(doubtful[0].error.cause)
        st.markdown(f"**The scale of {counted(len(doubtful), 'image')} is in doubt.** {example}")
        choice = stated_scale_choice(f"stated.{turn}")
    return replace(options, scale=replace(options.scale, stated=choice))


def _ask_about_records(planned: plan.Plan, options: Options, turn: int) -> Options:
    catalogue = planned.catalogue
    if catalogue is None:
        return options
    records = planned.records
    key = f"{turn}.{planned.listing.collection.key}.{catalogue.name}"
    if records.has_own_numbering:
        label = f'Name "{catalogue.columns.id}" as the id column, in place of the present ids'
        if st.checkbox(plain(label), key=f"ids.{key}"):
            options = replace(options, columns=replace(options.columns, id=catalogue.columns.id))
    would_move = any(problem.remedy is Remedy.MOVE_IMAGES for problem in records.problems)
    takes_new_ids = options.columns != planned.options.columns
    if would_move or takes_new_ids or records.no_longer_named:
        label = "Move images to the records that the catalogue names"
        options = replace(options, move_images=st.checkbox(label, key=f"move.{key}"))
    return options


def _ask_about_edits(planned: plan.Plan, options: Options, turn: int) -> Options:
    if not any(change.is_held_back for change in planned.records.changes):
        return options
    label = "Let the catalogue overwrite edits and later corrections"
    if planned.edition:
        label = "Let the edition overwrite the values that were changed here"
    key = f"overwrite.{turn}.{planned.listing.collection.key}.{planned.source_name}"
    return replace(options, overwrite_edits=st.checkbox(label, key=key))


def ask_what_is_open(planned: plan.Plan, turn: int) -> Options:
    """Ask what a plan could not decide, and return its options with the answers."""
    options = _ask_for_other_scales(planned, planned.options, turn)
    options = _ask_which_scale_holds(planned, options, turn)
    options = _ask_about_records(planned, options, turn)
    options = _ask_about_the_date(planned, options, turn)
    return _ask_about_edits(planned, options, turn)
