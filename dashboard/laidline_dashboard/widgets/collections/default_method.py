"""Choose the method that a collection is searched with."""

import streamlit as st

from laidline.domain.listing import Listing
from laidline.jobs import control
from laidline.methods import registry
from laidline.workflows.admin import better_method
from laidline.workflows.admin.better_method import BETTER, Gain
from laidline.workflows.context import Context
from laidline.workflows.measuring import known_groups, methods
from laidline_dashboard.widgets.common import jobs
from laidline_dashboard.widgets.common.messages import done, plain

_NOTICEABLE = 0.005
_BETTER = registry.label(BETTER)
_NO_GROUPS = (
    "Its gain cannot be measured here, since no field, such as sheet, says which records show the "
    "same paper."
)


def _gain_in_words(listing: Listing, gain: Gain) -> str:
    before = gain.before
    after = gain.after
    other = registry.label(before.method)
    if after.overall > before.overall + _NOTICEABLE:
        outcome = f"{_BETTER} does better"
    elif after.overall < before.overall - _NOTICEABLE:
        outcome = f"{other} does better"
    else:
        outcome = "the two do equally well"
    return (
        f"Here {outcome}. In {gain.searches:,} trial searches, a paper of the same "
        f'"{listing.label(gain.field)}" came first {after.right_first:.1%} of the time with '
        f"{_BETTER}, and {before.right_first:.1%} with {other}. Counting every match, they "
        f"score {after.overall:.1%} and {before.overall:.1%}."
    )


def _start(ctx: Context, listing: Listing, other: str, *, as_default: bool) -> None:
    name = listing.collection.name
    arguments = {"collection": name, "other": other, "as_default": as_default}
    control.start(ctx, "better_method", f"Measuring {name} with {_BETTER}", arguments)
    st.rerun()


def show(ctx: Context, listing: Listing) -> None:
    """Draw the choice of a method, and what `combined` costs and gains in this collection."""
    if not listing.samples:
        return
    collection = listing.collection
    known = list(methods.choices(ctx))
    default = methods.choice(ctx, None, collection).name
    other = registry.DEFAULT if default == BETTER else default
    field = known_groups.group_field(listing)
    is_measured = better_method.is_measured(ctx, listing, other)

    st.subheader("Method")
    key = f"default.{collection.key}.{default}"
    row = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = row.selectbox(
        "Search it with", known, known.index(default), registry.label, key, width=260
    )
    if row.button("Use it", f"{key}.use", disabled=chosen == default):
        if chosen == BETTER and not is_measured:
            _start(ctx, listing, other, as_default=True)
        methods.set_default(ctx, collection.name, chosen)
        done(f"{collection.name} is now searched with {registry.label(chosen)}.")
    if field and is_measured:
        st.caption(plain(_gain_in_words(listing, better_method.gain(ctx, listing, other, field))))
    else:
        offer = (
            f"{_BETTER} adds a neural network, and often finds more. It downloads "
            f"{registry.DOWNLOAD_MB} MB once, and takes about a tenth of a second an image."
        )
        st.caption(offer if field else f"{offer} {_NO_GROUPS}")
        if field and st.button("Measure its gain here", f"{key}.measure"):
            _start(ctx, listing, other, as_default=False)
    jobs.show_jobs(ctx, "better_method", done=False, collection=collection.name)
