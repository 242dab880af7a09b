"""Where a query comes from: an upload, a stored sample or an example."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from laidline.errors import ImageError, UnknownScaleError
from laidline.imaging.display import thumbnail
from laidline.records import Scale
from laidline.tables.filenames import IMAGE_SUFFIXES
from laidline.tables.listing import Listing
from laidline.workflows import demo, search
from laidline.workflows.context import Context
from laidline_dashboard.widgets import grid, pickers, url
from laidline_dashboard.widgets.messages import plain
from laidline_dashboard.widgets.scale import scale_input

UPLOAD, SAMPLE, EXAMPLE = "Upload", "Sample", "Example"
MAX_UPLOADS = 40

Cut = Callable[[Scale], search.Capture]


def _answer_about_scale(key: str, name: str, listing: Listing) -> None:
    """One click settles it for this image, and for every other that is waiting."""
    frame = listing.collection.frame
    assert frame is not None
    with st.container(border=True):
        st.markdown(
            f"**{plain(name)}** is not the size of this collection's images "
            f"({frame.width}×{frame.height}). "
            "Texture can only be compared at equal scale. Was it captured at the same "
            "magnification?"
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            answer = (
                Scale(same=True)
                if st.button("Yes, the same scale", f"same.{key}", type="primary")
                else None
            )
            if frame.um_per_px is None:
                st.caption(
                    "If not, set this collection's scale under Collections, and then give "
                    "the image's here."
                )
            elif um_per_px := scale_input(f"scale.{key}", None):
                answer = Scale(um_per_px)
    if answer:
        st.session_state.setdefault("scales", {})[key] = answer
        st.rerun()


def _captured(listing: Listing, sources: dict[str, tuple[str, Cut]]) -> list[search.Capture]:
    """Each source is decoded once, and forgotten as soon as it is no longer asked for."""
    kept, captures = st.session_state.get("captures", {}), {}
    for id, (name, cut) in sources.items():
        key = f"{id}.{listing.collection.key}"
        scale = st.session_state.get("scales", {}).get(key, Scale())
        version = (key, listing.collection.frame, scale)
        try:
            captures[version] = kept.get(version) or cut(scale)
        except UnknownScaleError:
            _answer_about_scale(key, name, listing)
        except ImageError as error:
            st.session_state.get("scales", {}).pop(key, None)
            st.error(plain(f"{name}: {error}"), icon=":material/broken_image:")
    st.session_state["captures"] = captures
    return list(captures.values())


def _uploads(listing: Listing, files: Sequence[UploadedFile]) -> dict[str, tuple[str, Cut]]:
    if len(files) > MAX_UPLOADS:
        st.error(
            f"Search up to {MAX_UPLOADS} images at a time. For more, add them as a collection."
        )
        return {}
    return {
        f.file_id: (f.name, partial(search.capture, listing, f.name, f.getvalue())) for f in files
    }


def _sample(ctx: Context, listing: Listing) -> dict[str, tuple[str, Cut]]:
    st.session_state.setdefault("last.home", listing.collection.name)
    home = pickers.collection(ctx, "From", "home", width=200)
    if (sample := pickers.sample(home)) is None:
        return {}
    return {
        f"{sample.key}.{sample.window}": (
            sample.file,
            partial(search.capture_of_sample, ctx, listing, home, sample),
        )
    }


def _example(ctx: Context, listing: Listing, stored: bool) -> dict[str, tuple[str, Cut]]:
    number = url.number("example")
    st.button("Another example", on_click=url.put, args=("example", number + 1))
    if listing.collection.simulated and not stored:
        name, png = demo.example(number)
        return {f"example.{number}": (name, partial(search.capture, listing, name, png))}
    sample = listing.samples[number * 7919 % len(listing.samples)]
    return {
        f"{sample.key}.{sample.window}": (
            sample.file,
            partial(search.capture_of_sample, ctx, listing, listing, sample),
        )
    }


def uploaded(listing: Listing, files: Sequence[UploadedFile]) -> list[search.Capture]:
    return _captured(listing, _uploads(listing, files))


def queries(
    ctx: Context, listing: Listing, first: str = UPLOAD, *, stored_examples: bool = False
) -> list[search.Capture]:
    """The controls, and the windows that they lead to, cut for searching `listing`."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = url.segments("Search with", "source", [UPLOAD, SAMPLE, EXAMPLE], first)
        if source == UPLOAD:
            files = st.file_uploader(
                "Raking-light images",
                IMAGE_SUFFIXES,
                accept_multiple_files=True,
                key="query",
                label_visibility="collapsed",
            )
            sources = _uploads(listing, files)
        elif source == SAMPLE:
            sources = _sample(ctx, listing)
        else:
            sources = _example(ctx, listing, stored_examples)
    return _captured(listing, sources)


def query_card(listing: Listing, query: search.Capture) -> grid.Card:
    return grid.Card(grid.inline(thumbnail(query.window)), query.name, width_mm=listing.window_mm)
