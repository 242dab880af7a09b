"""Calibrate a collection, and check that its views are labelled rightly."""

import streamlit as st

from laidline.analysis.verdicts import MIN_GROUPS
from laidline.tables.listing import Item, Listing
from laidline.workflows import calibration, groups, trials, views
from laidline.workflows.context import Context
from laidline_dashboard.widgets import grid, jobs, pickers
from laidline_dashboard.widgets.messages import done, plain
from laidline_dashboard.widgets.table import table

MAX_CHECKED = 4000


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
    options = groups.candidate_fields(listing) + [trials.BY_RECORD] * repeats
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


def check_views(ctx: Context, listing: Listing) -> None:
    if not listing.has_views or len(listing.samples) > MAX_CHECKED:
        st.info(
            "This looks for swapped sides and orientations in collections of up to "
            f"{MAX_CHECKED:,} images, named as in 17a_rr.tif."
        )
        return
    if (space := pickers.space(ctx, listing)) is None:
        return
    with st.spinner("Trying other orders of views"):
        found = views.suggested_swaps(space)
    st.markdown(
        "These records would fit the others clearly better with other labels. Look before "
        "you agree: of two captures of one sheet that disagree, only one need be wrong."
        if found
        else "No record's views seem swapped."
    )
    for number, (id, better) in enumerate(list(found.items())[:20]):
        pictures, button = st.columns([2, 1.5], vertical_alignment="center")
        with pictures:
            own = [Item(listing.records[id], sample) for sample in listing.samples_of[id]]
            badges = [
                f"→ {better[s.key]}" if s.key in better else "" for s in listing.samples_of[id]
            ]
            grid.grid(
                [grid.card(listing, item, 0, badge=b) for item, b in zip(own, badges, strict=True)],
                f"swap.{number}",
                4,
            )
        if button.button(f"Relabel {plain(id)}", f"relabel.{number}"):
            views.relabel(ctx, listing.collection.name, better)
            done("Relabelled.")
