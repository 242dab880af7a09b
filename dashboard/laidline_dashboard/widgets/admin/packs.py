"""Pack a collection into one file, and add a collection that came in one."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from html import escape
from pathlib import Path

import streamlit as st
from streamlit.typing import UploadedFile

from laidline.domain.actors import Role
from laidline.domain.edition import MAX_CREDIT
from laidline.domain.listing import Listing
from laidline.domain.names import MAX_NAME
from laidline.domain.text import counted
from laidline.jobs import control
from laidline.jobs.job import Job
from laidline.workflows.admin.packs import container, pack_choices, pack_reader
from laidline.workflows.collections.adding import plan
from laidline.workflows.collections.adding.editions.description import Arrival
from laidline.workflows.collections.adding.request import Batch, Options
from laidline.workflows.context import Context
from laidline_dashboard import pages
from laidline_dashboard.widgets.collections import import_options, import_preview
from laidline_dashboard.widgets.common import jobs, url
from laidline_dashboard.widgets.common.messages import explained, plain

_WHAT_IS_PACKED = (
    "One file with the records, the analysed windows, the scale, the known groups and the default "
    "method. Another lab adds it and gets the same results. It holds no history, no link, no "
    "hidden field and nothing of your other collections."
)
_AS_A_BUTTON = (
    "display: inline-block; padding: 0.45rem 0.9rem; border: 2px solid; border-radius: 0.4rem; "
    "color: inherit; font-weight: 600; text-decoration: none"
)


def _own_packs(ctx: Context, listing: Listing) -> list[Job]:
    return [
        job
        for job in control.every(ctx)
        if job.task == "pack"
        and control.concerns(job, listing.collection)
        and control.may_control(ctx, job)
    ]


def _asked_edition(usual: pack_choices.Usual, key: str) -> tuple[str, str, str]:
    with st.container(horizontal=True):
        title = st.text_input("Title", usual.own.title, MAX_NAME, f"{key}.title", live=True)
        credit = st.text_input(
            "Credit",
            usual.own.credit,
            MAX_CREDIT,
            f"{key}.credit",
            placeholder="Who made and owns it",
            help="Pages and reports show it with the collection.",
            live=True,
        )
        licence = st.text_input(
            "Licence",
            usual.own.licence,
            MAX_CREDIT,
            f"{key}.licence",
            placeholder="What others may do",
            live=True,
        )
    inherited = replace(usual.inherited, title="").credit_line
    if inherited:
        st.caption(plain(f"The credit and licence that it came with stay in front: {inherited}"))
    return title, credit, licence


def _asked_contents(listing: Listing, usual: pack_choices.Usual) -> pack_choices.Contents:
    """Draw the choices, which start as they were for the last pack."""
    key = f"pack.{listing.collection.key}"
    title, credit, licence = _asked_edition(usual, key)
    if usual.fields is None:
        st.warning(
            f"{pack_choices.NOT_RECORDED} Choose them once more, and they will be remembered."
        )
    chosen = st.multiselect(
        "Fields to include",
        usual.packable,
        usual.fields,
        format_func=url.distinct(usual.packable, listing.label),
        key=f"{key}.fields.{usual.packable}.{usual.fields}",
        placeholder="None but the ids",
        wrap=True,
    )
    left_out = pack_choices.notes(usual, chosen)
    if left_out:
        st.caption(plain(" ".join(left_out)))
    originals = st.checkbox(
        "Include the original images",
        key=f"{key}.originals",
        help="The whole files, with whatever picture and camera data they hold.",
    )
    fields = [name for name in usual.packable if name in chosen]
    return pack_choices.Contents(
        title=title, credit=credit, licence=licence, fields=fields, originals=originals
    )


def _start_packing(ctx: Context, listing: Listing, order: Mapping[str, object]) -> None:
    for earlier in _own_packs(ctx, listing):  # each holds a whole copy of the windows
        control.dismiss(ctx, earlier.id)
    name = listing.collection.name
    arguments = {"key": listing.collection.key, "collection": name, **order}
    control.start(ctx, "pack", f"Packing {name}", arguments)


def _download_link(ctx: Context, job: Job) -> None:
    """The file may be too large for memory, so the server sends it from the disk."""
    name = job.arguments["contents"]["title"] + container.SUFFIX
    megabytes = control.result(ctx, job.id).stat().st_size / 10**6
    st.html(
        f'<a style="{_AS_A_BUTTON}" href="results/{job.id}" download="{escape(name)}">'
        f"Download {escape(name)} ({megabytes:,.1f} MB)</a>"
    )


def pack_form(ctx: Context, collection: str) -> None:
    """Let an editor write a collection to one file, and download that."""
    listing = ctx.listing(collection)
    if not listing.records:
        st.info("Add some papers first. A collection can then be passed on as one file.")
        return
    st.caption(_WHAT_IS_PACKED)
    with explained():
        usual = pack_choices.usual(ctx, listing)
        contents = _asked_contents(listing, usual)
        order = {"contents": asdict(contents), "digest": pack_choices.digest(listing)}
        if st.button("Pack the collection", type="primary"):
            pack_choices.choice(listing, usual, contents)  # refuses here what the job would refuse
            _start_packing(ctx, listing, order)
        for job in _own_packs(ctx, listing):
            if job.state != "done":
                jobs.show_job(ctx, job)
            elif all(job.arguments.get(name) == value for name, value in order.items()):
                jobs.show_job(ctx, job)
                _download_link(ctx, job)
            else:
                st.caption(
                    "The choices or the collection have changed since the last pack. Pack it again."
                )


def _describe(arrival: Arrival) -> None:
    description = arrival.description
    title = description.title + (" (simulated)" if description.simulated else "")
    st.markdown(f"**{plain(title)}**, packed on {description.made:%d %B %Y}")
    originals = "with" if arrival.originals else "without"
    st.text(
        f"{counted(len(description.records), 'record')} and "
        f"{counted(len(description.images), 'image')}, {originals} the originals\n"
        f"Credit: {description.credit or 'not given'}\n"
        f"Licence: {description.licence or 'not given'}"
    )


def offer(ctx: Context, source: UploadedFile | Path, turn: int) -> bool:
    """Show what a pack holds and would change. Return whether its adding has just begun."""
    if isinstance(source, Path):
        ctx.require(Role.OWNER, "read a path on the server")
        source = source.expanduser().resolve()
    with st.container(horizontal=True):
        described = st.container()
        typed = st.text_input(
            "Under another name",
            max_chars=MAX_NAME,
            placeholder="Optional",
            key=f"pack.name.{turn}.{source.name}",
            width=240,
        )
    name, arrival = pack_reader.read(ctx, source, source.name, typed.strip() or None)
    with described:
        _describe(arrival)
    batch = Batch(edition=arrival)
    with st.spinner("Looking at the pack"):
        planned = plan.plan(ctx, name, batch, Options())
    options = import_options.ask_what_is_open(planned, turn)
    if options != planned.options:
        planned = plan.plan(ctx, name, batch, options)
    label = "Update the collection" if planned.listing.records else "Add the collection"
    if not import_preview.preview(planned, f"pack.go.{turn}.{name}", is_named=True, label=label):
        return False
    arguments = {
        "collection": name,
        "label": source.name,
        "path": str(source) if isinstance(source, Path) else None,
        "overwrite_edits": options.overwrite_edits,
    }
    uploads = [] if isinstance(source, Path) else [source.getvalue()]
    job = control.start(ctx, "unpack", f"Adding {source.name}", arguments, uploads)
    st.session_state["pack.job"] = job
    return True


def show_progress(ctx: Context) -> None:
    """Show the packs that are being added or have failed, and how this tab's latest went."""
    with st.container():
        for job in control.every(ctx):
            is_this_tabs = job.id == st.session_state.get("pack.job")
            if job.task != "unpack" or (job.state == "done" and not is_this_tabs):
                continue
            jobs.show_job(ctx, job)
            name = job.arguments["collection"]
            if job.state == "done" and ctx.find(name):
                pages.link("browse", plain(f'Browse "{name}"'), c=name)
