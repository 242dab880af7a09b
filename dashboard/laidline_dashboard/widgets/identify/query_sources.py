"""Where a query comes from: an upload, a stored sample or an example."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from laidline.domain.capture import Capture
from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.workflows.admin import demo
from laidline.workflows.context import Context
from laidline.workflows.identify.search import StoredRecord
from laidline.workflows.measuring import captures, properties
from laidline_dashboard.widgets.common import pickers, url

UPLOAD = "Upload"
SAMPLE = "Sample"
EXAMPLE = "Example"
TYPED = "Measurements"
MAX_UPLOADS = 40
_LARGE_PRIME = 7919
"""Successive examples are so many samples apart, which visits every one before any repeats."""


@dataclass(frozen=True)
class Source:
    """An image that has not yet been cut for any collection of references."""

    id: str
    name: str
    cut: Callable[[Listing, Scale], Capture]


@dataclass(frozen=True)
class Choice:
    """The query that the user has chosen."""

    sources: Sequence[Source] = ()
    record: StoredRecord | None = None
    """Set if the query is a stored record, which need not have an image."""
    one_sheet: bool = False
    """Whether uploads of unrelated names are all of one sheet."""
    measured: Mapping[str, str] = field(default_factory=dict)
    """The measurements that come with an example, by field."""


def _file_source(id: str, name: str, content: bytes) -> Source:
    return Source(id, name, lambda listing, scale: captures.capture(listing, name, content, scale))


def uploads() -> list[UploadedFile]:
    """Return this tab's uploads. They follow the user from page to page, in memory only."""
    return list(st.session_state.get("uploads", ()))


def from_uploads(label: str | None = None) -> list[Source]:
    """Draw the box for uploads, and return what has been uploaded in this tab."""

    def remember() -> None:
        st.session_state["uploads"] = st.session_state["query"]

    in_the_box = st.file_uploader(
        label or "Raking-light images",
        accept_multiple_files=True,
        key="query",
        on_change=remember,
        label_visibility="visible" if label else "collapsed",
    )
    if uploads() and not in_the_box:
        st.button(
            "Forget my upload",
            on_click=st.session_state.pop,
            args=("uploads",),
            type="tertiary",
            icon=":material/close:",
        )
    if len(uploads()) > MAX_UPLOADS:
        st.error(
            f"Search up to {MAX_UPLOADS} images at a time. For more, add them as a "
            "collection, and study it under Reports."
        )
        return []
    return [_file_source(file.file_id, file.name, file.getvalue()) for file in uploads()]


def _uploaded() -> Choice:
    sources = from_uploads()
    one_sheet = len(sources) > 1 and url.switch(
        "These images are one sheet", "one_sheet", help="Several places on it make one query."
    )
    return Choice(sources, one_sheet=one_sheet)


def _stored(ctx: Context, home: Listing, id: str) -> Choice:
    """Return a record with every capture of it, since a record is one sheet."""

    def cut(sample: Sample, listing: Listing, scale: Scale) -> Capture:
        return captures.capture_of_sample(ctx, listing, home, sample, scale)

    sources = [
        Source(f"{s.key}.{s.window}.{s.view}.{s.record}.{s.rig}", s.file, partial(cut, s))
        for s in home.samples_of.get(id, ())
    ]
    return Choice(sources, (home, home.records[id]))


def _picked(ctx: Context, references: Listing) -> Choice:
    kind = references.collection.simulated
    prints = [each for each in ctx.collections() if each.of_prints and each.simulated == kind]
    st.session_state.setdefault("last.home", (prints or [references.collection])[-1].name)
    home = pickers.collection(ctx, "From", "home", width=220)
    if home.has(url.number("s")) and home.collection.of_prints:
        url.put("r", home.samples[home.position(url.number("s"))].record)
        url.put("s", None)
    if home.samples and not home.collection.of_prints and url.get("r") not in home.records:
        sample = pickers.sample(home)
        return _stored(ctx, home, sample.record) if sample else Choice()
    id = url.get("r") if url.get("r") in home.records else None
    label = "Print" if home.collection.of_prints else "Record"
    st.selectbox(label, list(home.records), None, placeholder="Type an id", **url.bound("r", id))
    return _stored(ctx, home, id) if id else Choice()


def _example(ctx: Context, listing: Listing, *, stored: bool) -> Choice:
    number = url.number("example")
    st.button("Another example", on_click=url.put, args=("example", number + 1))
    if listing.collection.simulated and not stored:
        name, png = demo.example(number, of_sheets=listing.has_views)
        entry = demo.example_fields(number) if listing.has_views else {}
        measured = {key: entry[key] for key in properties.measured_fields(listing) if key in entry}
        return Choice([_file_source(f"example.{number}", name, png)], measured=measured)
    sample = listing.samples[number * _LARGE_PRIME % len(listing.samples)]
    return _stored(ctx, listing, sample.record)


def choose(
    ctx: Context,
    references: Sequence[Listing],
    first: str = UPLOAD,
    *,
    stored_examples: bool = False,
) -> Choice:
    """Draw the choice of where a query comes from, and return the query that it leads to."""
    pictured = [listing for listing in references if listing.samples]
    kinds = [UPLOAD, SAMPLE, EXAMPLE] if pictured else [TYPED, SAMPLE]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = UPLOAD if uploads() else first
        kind = url.segments("Search with", "source", kinds, default, label_visibility="collapsed")
        if kind == UPLOAD:
            return _uploaded()
        if kind == SAMPLE:
            return _picked(ctx, references[0])
        if kind == EXAMPLE:
            return _example(ctx, pictured[0], stored=stored_examples)
    return Choice()
