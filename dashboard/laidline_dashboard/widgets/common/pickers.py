"""Choose a collection, a method or a sample."""

from typing import Any

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.methods import registry
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration
from laidline.workflows.measuring import derived_fields, methods, spaces
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.jobs import await_job
from laidline_dashboard.widgets.common.messages import plain

LISTED_SAMPLES = 2000
# The parameters of the address that mean nothing in another collection.
_OF_ONE_COLLECTION = (
    "f",
    "page",
    "sort",
    "q",
    "only",
    "m",
    "group",
    "colour",
    "order",
    "open",
    "levels",
    "expert",
    "with",
    "queries",
    "rig",
    "attribute",
    "assessment",
    "judge",
    "judged",
    "by",
)


def invite_to_add(ctx: Context, text: str) -> None:
    """Say what is missing, and show an editor where to add papers."""
    st.info(text)
    if ctx.may(Role.EDITOR):
        pages.link("collections", "Add your papers")


def _usefulness(collection: Collection) -> tuple[bool, bool, bool, bool, int]:
    """Return a sort key: references are best, then with images, real, calibrated, the oldest."""
    has_images = collection.frame is not None
    is_real = not collection.simulated
    is_calibrated = is_real and bool(collection.level)
    return not collection.of_prints, has_images, is_real, is_calibrated, -collection.key


def collection_label(collection: Collection) -> str:
    """Return a collection's name, with a word of warning if its papers are simulated."""
    if collection.simulated:
        return f"{collection.name} (simulated)"
    return collection.name


def credit(collection: Collection, width: int | None = None) -> None:
    """Show whose a collection is, if it came with a credit."""
    if collection.edition and collection.edition.credit_line:
        st.caption(plain(collection.edition.credit_line), width=width or "stretch")


def collection(
    ctx: Context,
    label: str = "Collection",
    name: str = "c",
    *,
    of_prints: bool | None = None,
    **more: Any,
) -> Listing:
    """Draw the choice of a collection with its credit, and return it. With none, stop the page.

    The choice starts on the one in the address, or else on the one last used in this tab, or else
    on the most useful one. With `of_prints` it starts on that kind, and if that is references, no
    prints are offered.
    """
    offered = [each for each in ctx.collections() if not (of_prints is False and each.of_prints)]
    labels = {each.name: collection_label(each) for each in offered}
    if not labels:
        kind = "references" if of_prints is False else "collections"
        invite_to_add(ctx, f"There are no {kind} yet.")
        st.stop()
    asked = url.get(name)
    if asked and asked not in labels and ctx.find(asked) is None:
        st.warning(f"There is no collection called {plain(asked)}. It may have been renamed.")
    default = st.session_state.get(f"last.{name}")
    if default not in labels:
        of_the_kind = [each for each in offered if each.of_prints == of_prints]
        default = max(of_the_kind or offered, key=_usefulness).name

    def forget_the_view() -> None:
        for key in list(st.query_params):
            if name == "c" and key.partition(".")[0] in _OF_ONE_COLLECTION:
                del st.query_params[key]

    chosen = url.select(
        label, name, list(labels), default, forget_the_view, format_func=labels.get, **more
    )
    st.session_state[f"last.{name}"] = chosen
    if asked != chosen:
        url.put(name, chosen)
    listing = derived_fields.listing(ctx, chosen)
    credit(listing.collection, more.get("width"))
    return listing


def method(ctx: Context, listing: Listing, **more: Any) -> methods.Choice:
    """Draw the choice of a method, which starts on the collection's default, and return it."""
    known = methods.choices(ctx)
    default = methods.choice(ctx, None, listing.collection).name
    return known[
        url.select("Method", "m", list(known), default, format_func=registry.label, **more)
    ]


def space(
    ctx: Context, listing: Listing, name: str | None = None, fitted_to: str | None = None
) -> spaces.Space | None:
    """Return the collection's vectors, or None while a job, which this shows, computes them."""
    collection = listing.collection.name
    if not listing.samples:
        invite_to_add(ctx, f"{plain(collection)} has no images yet.")
        return None
    name = methods.choice(ctx, name, listing.collection).name
    if spaces.is_ready(ctx, collection, name, fitted_to):
        measured = spaces.space(ctx, collection, name, fitted_to=fitted_to)
        if calibration.is_ready(ctx, measured):
            return measured
    title = f"Measuring {collection} with {registry.label(name)}, once"
    await_job(
        ctx, "vectors", title, {"collection": collection, "method": name, "fitted_to": fitted_to}
    )
    return None


def sample_label(sample: Sample) -> str:
    """Return a sample's id, with its file's name where that says more."""
    if sample.record in sample.file and not sample.view:
        return sample.record
    return f"{sample.record} ({sample.file})"


def _offered_samples(listing: Listing, name: str) -> list[Sample]:
    """Return the samples to list. Where they are too many, a text box narrows them down."""
    if len(listing.samples) <= LISTED_SAMPLES:
        return list(listing.samples)
    text = st.text_input("Find", key=f"find.{name}", width=160)
    passing = listing.passing(Filters(text=text))[: len(listing.samples)]
    positions = passing.nonzero()[0][:LISTED_SAMPLES]
    return [listing.samples[at] for at in positions]


def sample(listing: Listing, name: str = "s", label: str = "Sample") -> Sample | None:
    """Draw the choice of one of a collection's samples, and return it, or None before a choice."""
    offered = _offered_samples(listing, name)
    key = url.number(name)
    current = None
    if listing.has(key):
        current = listing.samples[listing.position(key)]
        offered.append(current)
    labels = {each.key: sample_label(each) for each in offered}
    st.selectbox(
        label,
        list(labels),
        index=None,
        format_func=url.distinct(labels, labels.get),
        placeholder="Type an id",
        **url.bound(name, key if current else None),
    )
    return current
