"""Where a query comes from: an upload, a stored sample or an example."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from laidline.domain.capture import Capture
from laidline.domain.filenames import IMAGE_SUFFIXES
from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.errors import ImageError, UnknownScaleError
from laidline.imaging.display import thumbnail
from laidline.workflows.admin import demo
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.scale import scale_input

UPLOAD, SAMPLE, EXAMPLE = "Upload", "Sample", "Example"
MAX_UPLOADS = 40


@dataclass(frozen=True)
class _Source:
    id: str
    name: str
    cut: Callable[[Scale], Capture]


def uploads() -> list[UploadedFile]:
    """This tab's uploads. They follow the user from page to page, and are in memory only."""
    return list(st.session_state.get("uploads", ()))


def stated_scale(listing: Listing, id: str) -> Scale:
    stated: dict[tuple[int, str], Scale] = st.session_state.get("scales", {})
    return stated.get((listing.collection.key, id), Scale())


def adjust(query: Capture, **changes: object) -> None:
    """Remember another `view` or `centre` for this image."""
    st.session_state.setdefault("adjusted", {}).setdefault(query.sha256, {}).update(changes)


def _ask_about_scale(listing: Listing, waiting: list[_Source]) -> None:
    frame = listing.collection.frame
    assert frame is not None
    with st.container(border=True):
        st.markdown(
            f"**{plain(', '.join(source.name for source in waiting))}**: not the size of this "
            f"collection's images ({frame.width}×{frame.height}). Texture can only be compared at "
            "equal scale. Was it captured at the same magnification?"
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            answer = Scale(same=True) if st.button("Yes, the same scale", type="primary") else None
            if frame.um_per_px is None:
                st.caption(
                    "If not, set this collection's scale under Collections, and then give "
                    "the image's here."
                )
            elif (um_per_px := scale_input("query.scale", None)) and st.button("Use this scale"):
                answer = Scale(um_per_px)
    if answer:
        st.session_state.setdefault("scales", {}).update(
            {(listing.collection.key, s.id): answer for s in waiting}
        )
        st.rerun()


def _adjusted(listing: Listing, made: Capture, scale: Scale) -> Capture:
    changes = st.session_state.get("adjusted", {}).get(made.sha256, {})
    if made.source is not None and made.sample is None and "centre" in changes:
        made = captures.capture(listing, made.name, made.source, scale, changes["centre"])
    return replace(made, view=changes.get("view", made.view))


def _captured(listing: Listing, sources: list[_Source]) -> list[Capture]:
    """Each source is decoded once, and forgotten as soon as it is no longer asked for."""
    kept, found, waiting = st.session_state.get("captures", {}), {}, []
    for source in sources:
        scale = stated_scale(listing, source.id)
        version = (
            source.id,
            listing.collection.key,
            listing.collection.frame,
            frozenset(listing.rigs),
            scale,
            repr(st.session_state.get("adjusted")),
        )
        try:
            found[version] = kept.get(version) or _adjusted(listing, source.cut(scale), scale)
        except UnknownScaleError:
            waiting.append(source)
        except ImageError as error:
            st.session_state.get("scales", {}).pop((listing.collection.key, source.id), None)
            st.error(plain(f"{source.name}: {error}"), icon=":material/broken_image:")
    st.session_state["captures"] = found
    if waiting:
        _ask_about_scale(listing, waiting)
    return list(found.values())


def _upload_sources(listing: Listing, label: str | None) -> list[_Source]:
    def remember() -> None:
        st.session_state["uploads"] = st.session_state["query"]

    shown = st.file_uploader(
        label or "Raking-light images",
        IMAGE_SUFFIXES,
        accept_multiple_files=True,
        key="query",
        on_change=remember,
        label_visibility="visible" if label else "collapsed",
    )
    if uploads() and not shown:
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
    return [
        _Source(f.file_id, f.name, partial(captures.capture, listing, f.name, f.getvalue()))
        for f in uploads()
    ]


def _stored_sources(
    ctx: Context, listing: Listing, home: Listing, sample: Sample | None
) -> list[_Source]:
    """The sample, after one capture of each other view of its record."""
    if sample is None:
        return []
    others = {
        s.view: s
        for s in home.samples_of[sample.record]
        if s.view and sample.view and s.view != sample.view
    }
    return [
        _Source(
            f"{s.key}.{s.window}.{s.view}",
            s.file,
            partial(captures.capture_of_sample, ctx, listing, home, s),
        )
        for s in (*others.values(), sample)
    ]


def _example_sources(ctx: Context, listing: Listing, stored: bool) -> list[_Source]:
    number = url.number("example")
    st.button("Another example", on_click=url.put, args=("example", number + 1))
    if listing.collection.simulated and not stored:
        name, png = demo.example(number, of_sheets=listing.has_views)
        return [_Source(f"example.{number}", name, partial(captures.capture, listing, name, png))]
    return _stored_sources(
        ctx, listing, listing, listing.samples[number * 7919 % len(listing.samples)]
    )


def uploaded(listing: Listing, label: str | None = None) -> list[Capture]:
    return _captured(listing, _upload_sources(listing, label))


def queries(
    ctx: Context, listing: Listing, first: str = UPLOAD, *, stored_examples: bool = False
) -> list[Capture]:
    """The controls, and the windows that they lead to, cut for searching `listing`."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = url.segments(
            "Search with",
            "source",
            [UPLOAD, SAMPLE, EXAMPLE],
            UPLOAD if uploads() else first,
            label_visibility="collapsed",
        )
        if source == UPLOAD:
            sources = _upload_sources(listing, None)
        elif source == SAMPLE:
            st.session_state.setdefault("last.home", listing.collection.name)
            home = pickers.collection(ctx, "From", "home", width=220)
            sources = _stored_sources(ctx, listing, home, pickers.sample(home))
        else:
            sources = _example_sources(ctx, listing, stored_examples)
    return _captured(listing, sources)


def query_card(listing: Listing, query: Capture) -> grid.Card:
    return grid.Card(grid.inline(thumbnail(query.window)), query.name, width_mm=listing.window_mm)
