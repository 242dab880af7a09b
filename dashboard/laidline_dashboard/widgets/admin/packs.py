"""Pack a collection into one file, and add a collection that came in one."""

from dataclasses import asdict
from html import escape
from pathlib import Path

import streamlit as st
from streamlit.typing import UploadedFile

from laidline.domain.actors import Role
from laidline.domain.edition import MAX_CREDIT, Edition
from laidline.domain.listing import Listing
from laidline.domain.names import MAX_NAME
from laidline.domain.text import counted
from laidline.jobs import control
from laidline.jobs.job import Job
from laidline.workflows.admin.packs import container, packing, unpacking
from laidline.workflows.context import Context
from laidline_dashboard import pages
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


def _asked_contents(listing: Listing) -> packing.Contents | None:
    """Draw the form, and return what it holds once its button is pressed."""
    usual = packing.usual_edition(listing)
    packable = packing.packable_fields(listing)
    with st.form(f"pack.{listing.collection.key}", border=False, enter_to_submit=False):
        with st.container(horizontal=True):
            title = st.text_input("Title", usual.title, max_chars=MAX_NAME)
            credit = st.text_input(
                "Credit",
                usual.credit,
                max_chars=MAX_CREDIT,
                placeholder="Who made and owns it",
                help="Pages and reports show it with the collection.",
            )
            licence = st.text_input(
                "Licence", usual.licence, max_chars=MAX_CREDIT, placeholder="What others may do"
            )
        fields = st.multiselect(
            "Fields to include",
            packable,
            packable,
            format_func=url.distinct(packable, listing.label),
            placeholder="None but the ids",
        )
        originals = st.checkbox(
            "Include the original images",
            help="The whole files, with whatever picture and camera data they hold.",
        )
        if not st.form_submit_button("Pack the collection", type="primary"):
            return None
    Edition.checked(title=title, credit=credit, licence=licence)
    return packing.Contents(
        title=title, credit=credit, licence=licence, fields=fields, originals=originals
    )


def _start_packing(ctx: Context, listing: Listing, contents: packing.Contents) -> None:
    for earlier in _own_packs(ctx, listing):  # each holds a whole copy of the windows
        control.dismiss(ctx, earlier.id)
    name = listing.collection.name
    arguments = {"key": listing.collection.key, "collection": name, "contents": asdict(contents)}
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
        contents = _asked_contents(listing)
        if contents:
            _start_packing(ctx, listing, contents)
        for job in _own_packs(ctx, listing):
            jobs.show_job(ctx, job)
            if job.state == "done":
                _download_link(ctx, job)


def _describe(preview: unpacking.Preview) -> None:
    description = preview.description
    title = description.title + (" (simulated)" if description.simulated else "")
    st.markdown(f"**{plain(title)}**, packed on {description.made:%d %B %Y}")
    originals = "with" if preview.has_originals else "without"
    st.text(
        f"{counted(len(description.records), 'record')} and "
        f"{counted(len(description.images), 'image')}, {originals} the originals\n"
        f"Credit: {description.credit or 'not given'}\n"
        f"Licence: {description.licence or 'not given'}"
    )
    if preview.updates:
        st.info(plain(f'It updates "{preview.name}". What was changed here stays.'))
    else:
        st.info(plain(f'It becomes a collection of its own, "{preview.name}".'))


def offer(ctx: Context, source: UploadedFile | Path) -> bool:
    """Show what a pack holds and where it would go. Return whether its adding has just begun."""
    if isinstance(source, Path):
        ctx.require(Role.OWNER, "read a path on the server")
        source = source.expanduser().resolve()
    described = st.container()
    typed = st.text_input(
        "Under another name",
        max_chars=MAX_NAME,
        placeholder="Optional",
        key=f"pack.name.{source.name}",
        width=320,
    )
    preview = unpacking.preview(ctx, source, source.name, typed.strip() or None)
    with described:
        _describe(preview)
    label = "Update the collection" if preview.updates else "Add the collection"
    if not st.button(label, type="primary"):
        return False
    path = str(source) if isinstance(source, Path) else None
    uploads = [] if isinstance(source, Path) else [source.getvalue()]
    arguments = {"collection": preview.name, "label": source.name, "path": path}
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
