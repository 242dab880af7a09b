"""Every finding and report on a print, and its group."""

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.domain.text import first_few
from laidline.workflows.context import Context
from laidline.workflows.explore.groups import saved
from laidline.workflows.prints import work
from laidline_dashboard import pages
from laidline_dashboard.widgets.common.messages import by_line, plain
from laidline_dashboard.widgets.identify import final_reports


def show(ctx: Context, prints: Listing, record: Record) -> None:
    """Draw the saved findings, the newest first, each with its final reports."""
    found = work.findings_on(ctx, prints, record)
    st.markdown(
        "**Findings and reports**" if found else "**Findings and reports** :gray[None yet.]"
    )
    for each in found:
        entry = each.examination
        with st.container(border=True, gap="xxsmall"):
            st.markdown(plain(each.sheet.words or "Its closest papers"))
            with st.container(horizontal=True, vertical_alignment="center"):
                kind = "A study against" if each.is_in_a_study else "Against"
                where = f":small[:gray[{kind} {plain(each.sheet.references)}.]]"
                st.markdown(f"{where} {by_line(entry.who, entry.time)}", width="stretch")
                pages.link("examinations", "Open", e=str(entry.key), sheet=str(each.number))
            for report in each.reports:
                final_reports.line(ctx, report, record.id, str(each.number))


def group(ctx: Context, prints: Listing, record: Record) -> None:
    """Say which prints it shares its paper with, as the groups were last left."""
    own = saved.group_of(ctx, prints, record)
    if own is None:
        return
    others = [id for id in own.ids if id != record.id]
    words = (
        f"{own.name}, with {first_few(others)}" if others else own.given_name or "It stands alone"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Its group:** {plain(words)}.", width="stretch")
        pages.link("groups", "Groups", prints=prints.collection.name)
