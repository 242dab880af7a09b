"""Calibrate a collection, and check that its views are labelled rightly."""

import streamlit as st

from laidline.analysis.verdicts import MIN_GROUPS
from laidline.domain.listing import Listing
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, trials
from laidline.workflows.measuring import known_groups
from laidline_dashboard.widgets.common import jobs, pickers
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.table import table


def await_calibration(ctx: Context, listing: Listing, method: str, case: trials.Case) -> None:
    arguments = {
        "collection": listing.collection.name,
        "method": method,
        "case": calibration.CASES.dump_json(case).decode(),
    }
    jobs.await_job(ctx, "calibrate", "Calibrating this kind of search, once", arguments)


def calibrate(ctx: Context, listing: Listing) -> None:
    name, level = listing.collection.name, listing.collection.level
    st.markdown(
        "A search always has a closest paper. To say whether it is a match, Laidline tries the "
        f"search on papers whose answer is known. That takes at least {MIN_GROUPS} sheets that "
        "were each captured twice, at different places, and a field that says which belong "
        "together."
    )
    repeats = any(len({s.view for s in own}) < len(own) for own in listing.samples_of.values())
    options = known_groups.candidate_fields(listing) + [trials.BY_RECORD] * repeats
    if not options:
        st.info(
            "No field groups these images yet. Capture some sheets twice, and give both "
            "records the same value in a field such as sheet."
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        field = st.selectbox(
            "A match means the same",
            options,
            options.index(level) if level in options else 0,
            width=240,
        )
        if st.button("Calibrate", type="primary"):
            calibration.set_level(ctx, name, field)
            st.rerun()
    if level is None or (space := pickers.space(ctx, listing)) is None:
        return
    try:
        made = calibration.for_case(ctx, space, level, calibration.usual_case(listing), None)
    except calibration.NotYetError as waiting:
        await_calibration(ctx, listing, space.choice.name, waiting.case)
    except calibration.TooFewGroupsError as error:
        st.warning(plain(error))
    else:
        st.markdown(
            plain(
                f'Calibrated on {made.groups} groups by "{level}", with '
                f"{space.choice.name}. Other views, filters and methods are calibrated when "
                "first used."
            )
        )
        with st.container(width=700):
            table(["On held-out groups", "Rate (95% limits)"], made.rates(), "calibration")
        if not made.can_say_match:
            st.warning(
                "These papers are too alike for confident verdicts: the most that Search "
                'will say is "possible".'
            )
