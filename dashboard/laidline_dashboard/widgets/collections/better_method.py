"""Offer `combined` as a collection's default, with what it costs and what it gains there."""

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


def _gain_in_words(listing: Listing, gain: Gain) -> str:
    before = gain.before
    after = gain.after
    if after.overall > before.overall + _NOTICEABLE:
        outcome = f"{BETTER} does better"
    elif after.overall < before.overall - _NOTICEABLE:
        outcome = f"{before.method} does better"
    else:
        outcome = "the two do equally well"
    return (
        f"Here {outcome}. In {gain.searches:,} trial searches, a paper of the same "
        f'"{listing.label(gain.field)}" came first {after.right_first:.1%} of the time with '
        f"{BETTER}, and {before.right_first:.1%} with {before.method}. Counting every match, they "
        f"score {after.overall:.1%} and {before.overall:.1%}."
    )


def _start(ctx: Context, listing: Listing, other: str, *, as_default: bool) -> None:
    name = listing.collection.name
    arguments = {"collection": name, "other": other, "as_default": as_default}
    control.start(ctx, "better_method", f"Measuring {name} with {BETTER}", arguments)
    st.rerun()


def _use(ctx: Context, listing: Listing, method: str) -> None:
    methods.set_default(ctx, listing.collection.name, method)
    done(f"{method} is now the default for {listing.collection.name}.")


def show(ctx: Context, listing: Listing) -> None:
    """Draw the offer, or for a collection that has taken it, the gain and the way back."""
    if not listing.samples:
        return
    collection = listing.collection
    default = methods.choice(ctx, None, collection).name
    other = registry.DEFAULT if default == BETTER else default
    field = known_groups.group_field(listing)
    is_measured = better_method.is_measured(ctx, listing, other)

    st.subheader("A second way of looking")
    if default == BETTER:
        st.markdown(f"This collection is searched with **{BETTER}**: relief and a neural network.")
    else:
        st.markdown(
            f"**{BETTER}** adds a neural network to relief, and often finds more. It downloads "
            f"{registry.DOWNLOAD_MB} MB once, and takes about a tenth of a second an image."
        )
    if field is None:
        st.caption(
            "Its gain cannot be measured here, since no field, such as sheet, says which records "
            "show the same paper."
        )
    elif is_measured:
        st.markdown(plain(_gain_in_words(listing, better_method.gain(ctx, listing, other, field))))
    jobs.show_jobs(ctx, "better_method", done=False, collection=collection.name)

    key = f"better.{collection.key}"
    with st.container(horizontal=True):
        if default == BETTER:
            if st.button(f"Go back to {other}", f"{key}.back"):
                _use(ctx, listing, other)
        elif st.button(f"Use {BETTER}", f"{key}.use"):
            if is_measured:
                _use(ctx, listing, BETTER)
            _start(ctx, listing, other, as_default=True)
        if field and not is_measured and st.button("Measure its gain here", f"{key}.measure"):
            _start(ctx, listing, other, as_default=False)
