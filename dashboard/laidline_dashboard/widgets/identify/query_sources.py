"""Where a query comes from: an upload, a stored sample or an example."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from laidline.domain.capture import Capture
from laidline.domain.filenames import IMAGE_SUFFIXES
from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.workflows.admin import demo
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures
from laidline_dashboard.widgets.common import pickers, url

UPLOAD = "Upload"
SAMPLE = "Sample"
EXAMPLE = "Example"
MAX_UPLOADS = 40
_LARGE_PRIME = 7919
"""Successive examples are so many samples apart, which visits every one before any repeats."""


@dataclass(frozen=True)
class Source:
    """An image that has not yet been cut for any collection of references."""

    id: str
    name: str
    cut: Callable[[Listing, Scale], Capture]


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
        IMAGE_SUFFIXES,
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


def _from_record(ctx: Context, home: Listing, chosen: Sample | None) -> list[Source]:
    """Return every capture of the chosen sample's record, since a record is one sheet."""

    def cut(sample: Sample, listing: Listing, scale: Scale) -> Capture:
        return captures.capture_of_sample(ctx, listing, home, sample, scale)

    samples = home.samples_of[chosen.record] if chosen else []
    return [
        Source(f"{s.key}.{s.window}.{s.view}.{s.record}.{s.rig}", s.file, partial(cut, s))
        for s in samples
    ]


def _from_example(ctx: Context, listing: Listing, *, stored: bool) -> list[Source]:
    number = url.number("example")
    st.button("Another example", on_click=url.put, args=("example", number + 1))
    if listing.collection.simulated and not stored:
        name, png = demo.example(number, of_sheets=listing.has_views)
        return [_file_source(f"example.{number}", name, png)]
    return _from_record(ctx, listing, listing.samples[number * _LARGE_PRIME % len(listing.samples)])


def sources(
    ctx: Context, listing: Listing, first: str = UPLOAD, *, stored_examples: bool = False
) -> list[Source]:
    """Draw the choice of where a query comes from, and return the images that it leads to."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = url.segments(
            "Search with",
            "source",
            [UPLOAD, SAMPLE, EXAMPLE],
            UPLOAD if uploads() else first,
            label_visibility="collapsed",
        )
        if source == UPLOAD:
            return from_uploads()
        if source == EXAMPLE:
            return _from_example(ctx, listing, stored=stored_examples)
        st.session_state.setdefault("last.home", listing.collection.name)
        home = pickers.collection(ctx, "From", "home", width=220)
        return _from_record(ctx, home, pickers.sample(home))
