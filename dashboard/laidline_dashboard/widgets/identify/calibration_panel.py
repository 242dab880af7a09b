"""Show what a collection's verdicts rest on, and let its repeated captures improve them."""

from itertools import chain

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.verdict import ERROR
from laidline.identify import papers
from laidline.identify.limits import MIN_PAPERS
from laidline.identify.papers import Bond
from laidline.methods import registry
from laidline.reports import sentences
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, rule_inputs
from laidline.workflows.measuring import known_groups
from laidline.workflows.measuring.spaces import Space
from laidline_dashboard.widgets.common import pickers, url
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.identify import twins

_TO_SAY_NO_MATCH = (
    f'To say "no match" as well, Laidline needs {MIN_PAPERS} sheets that were each captured '
    "twice, at different places, and a field that says which belong together."
)


def _present_state(ctx: Context, space: Space) -> bool:
    """Say what the verdicts rest on, and return whether repeated captures are among that."""
    listing = space.listing
    try:
        limits = calibration.for_case(ctx, space, calibration.usual_case(listing, space.method))
    except calibration.TooFewGroupsError as error:
        st.info(plain(f"{error.cause} Until then, Search lists the closest papers."))
        return False
    if limits.has_repeats:
        level = listing.label(listing.collection.level or "")
        method = registry.label(space.choice.name)
        state = (
            f'Calibrated on {limits.repeated} groups by "{level}", with {method}. '
            'Search can say "match", "possible match" or "no match".'
        )
    else:
        state = (
            'Search already says "match" or "possible match". It set its limits by searching for '
            f"{limits.groups} of these papers with each one left out, so that about "
            f'{100 * ERROR:.0f} in 100 papers that are not here would be called a "match".'
        )
    st.markdown(plain(state))
    table(["In trials on this collection", "Share (likely range)"], limits.rates(), "rates")
    if not limits.can_say_match:
        st.warning(
            "These papers are too alike for confident verdicts: the most that Search "
            'will say is "possible".'
        )
    return limits.has_repeats


def _fields_that_group(listing: Listing) -> list[str]:
    fields = known_groups.candidate_fields(listing)
    for samples in listing.samples_of.values():
        if len({sample.view for sample in samples}) < len(samples):
            return [*fields, calibration.BY_RECORD]
    return fields


def _choose_level(ctx: Context, listing: Listing) -> None:
    if not (fields := _fields_that_group(listing)):
        st.info(
            "No field groups these images yet. Capture some sheets twice, and give both "
            "records the same value in a field such as sheet."
        )
        return
    # A field such as the maker also groups records, but never as repeats.
    likely = [listing.collection.level, *chain(*papers.ties_of(listing, Bond.PACKAGE))]
    offered = [fields.index(name) for name in [*likely, calibration.BY_RECORD] if name in fields]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        field = st.selectbox(
            "Repeats have the same",
            fields,
            offered[0] if offered else None,
            format_func=url.distinct(fields, listing.label),
            key=f"level.{listing.collection.key}",
            width=240,
        )
        pressed = st.button("Calibrate", type="primary", disabled=field is None)
    if pressed and field:
        with explained():
            calibration.calibrate(ctx, listing.collection.name, field)
            done("Calibrated.")


def calibrate(ctx: Context, listing: Listing) -> None:
    """Draw the part of the Collections page that is about verdicts and twins."""
    if (space := pickers.space(ctx, listing)) is not None:
        if split := rule_inputs.unnamed_split(ctx, space):
            st.warning(plain(f"{split} {sentences.NAME_THE_RIGS}"))
        left, right = st.columns(2, gap="large")
        with left:
            st.subheader("Verdicts")
            if not _present_state(ctx, space):
                st.markdown(_TO_SAY_NO_MATCH)
            _choose_level(ctx, listing)
        with right:
            twins.of_collection(ctx, space)
