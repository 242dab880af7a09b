"""The choice of one whole photograph: an upload, or a stored capture."""

from dataclasses import dataclass

import streamlit as st

from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.errors import ImageError, NotFoundError
from laidline.workflows.context import Context
from laidline.workflows.measuring import photographs
from laidline.workflows.measuring.photographs import Whole
from laidline_dashboard.widgets.common import pickers, url
from laidline_dashboard.widgets.common.messages import explained, plain

_UPLOAD = 0
"""Stands among the keys of collections, which start at 1."""


@dataclass(frozen=True)
class Chosen:
    """A photograph that the user has chosen."""

    id: str
    """Differs for every upload and every stored image."""
    whole: Whole
    stored: tuple[Listing, Sample] | None = None


def _uploaded(label: str, name: str) -> Chosen | None:
    file = st.file_uploader(label, key=f"upload.{name}", label_visibility="collapsed")
    key = f"uploaded.{name}"
    if file is None:
        st.session_state.pop(key, None)
        return None
    chosen: Chosen | None = st.session_state.get(key)
    if chosen is None or chosen.id != file.file_id:
        try:
            chosen = Chosen(file.file_id, photographs.of_file(file.name, file.getvalue(), Scale()))
        except ImageError as error:
            st.error(plain(f"{file.name}: {error}"))
            return None
        st.session_state[key] = chosen
    return chosen


def _home_of(ctx: Context, name: str) -> int:
    """Return the key of the collection whose sample the address names, or that of an upload."""
    try:
        return ctx.locate(url.number(name))[0].collection.key if url.get(name) else _UPLOAD
    except NotFoundError:
        return _UPLOAD


def choose(ctx: Context, label: str, name: str) -> Chosen | None:
    """Draw the choice, and return it once it is made. A sample is kept in the parameter `name`."""
    collections = {each.key: each for each in ctx.collections() if each.frame}
    labels = {key: f"From {pickers.collection_label(each)}" for key, each in collections.items()}
    place = url.select(
        label,
        f"{name}.from",
        [_UPLOAD, *collections],
        _home_of(ctx, name),
        lambda: url.put(name, None),
        format_func=lambda key: labels.get(key, "An upload"),
    )
    if place == _UPLOAD:
        return _uploaded(label, name)
    listing = ctx.listing(collections[place].name)
    sample = pickers.sample(listing, name, "Capture")
    if sample is None:
        return None
    with explained():
        whole = photographs.of_sample(ctx, listing, sample)
        return Chosen(f"{sample.key}.{sample.sha256}", whole, (listing, sample))
    return None
