"""Register a second rig from its captures of sheets that the collection holds."""

from collections.abc import Sequence

import streamlit as st

from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.identify.limits import MIN_PAPERS
from laidline.workflows.context import Context
from laidline.workflows.identify import second_rig
from laidline.workflows.identify.second_rig import Pair
from laidline_dashboard import remedies
from laidline_dashboard.widgets.common.messages import done, plain
from laidline_dashboard.widgets.identify import rig_uploads

MOST_CAPTURES = 100


def _registered(listing: Listing) -> None:
    for name, count in second_rig.shared_sheets(listing).items():
        sheets = f"{counted(count, 'sheet')} captured on both rigs"
        if count >= MIN_PAPERS:
            st.success(plain(f"{name}: {sheets}. Search gives verdicts on its captures."))
        else:
            st.info(plain(f"{name}: {sheets}. Add {MIN_PAPERS - count} more to get verdicts."))


def _magnification(ctx: Context, listing: Listing, pairs: Sequence[Pair]) -> None:
    asked = [(pair.capture.sha256, pair.capture.box, pair.sample.window) for pair in pairs]
    if st.session_state.get("rig.paired") != asked:
        st.session_state["rig.magnification"] = second_rig.magnification(ctx, listing, pairs)
        st.session_state["rig.paired"] = asked
    times = st.session_state["rig.magnification"]
    found = f"{counted(len(pairs), 'capture')} can be paired with a reference."
    if times == 1:
        st.markdown(f"{found} The two rigs seem to show the texture at the same size.")
        return
    text = f"{found} This rig seems to show the texture {times:.2f} times as large."
    um_per_px = pairs[0].capture.um_per_px
    if um_per_px:
        text += f" Its scale would then be about {um_per_px / times:.3g} µm a pixel."
    st.warning(f"{text} Fewer papers will be found until its magnification or scale is corrected.")


def show(ctx: Context, listing: Listing) -> None:
    """Draw the rigs that are registered, and the form that adds one or adds to one."""
    _registered(listing)
    collection = listing.collection
    st.markdown(
        f"Capture {MIN_PAPERS} or more of the reference sheets on the other rig, and name each "
        "file after its paper's id. The captures join those papers, and show how far the two rigs "
        "agree."
    )
    form = f"rig.second.{collection.key}.{st.session_state.get('rig.registrations', 0)}"
    name = st.text_input("Name of the other rig", key=f"{form}.name", width=300, live=True)
    captures, scales = rig_uploads.captures(listing, "Its captures", form, MOST_CAPTURES)
    pairs, problems = second_rig.paired(listing, captures)
    if problems:
        st.warning("These will be left out.  \n" + "  \n".join(map(plain, problems)))
    if not pairs:
        return
    if len(scales) > 1 or len({(p.capture.width, p.capture.height) for p in pairs}) > 1:
        st.error("These captures differ in size or scale. Register one rig at a time.")
        return
    _magnification(ctx, listing, pairs)
    if st.button("Register the rig", f"{form}.go", type="primary", disabled=not name.strip()):
        with st.spinner("Adding the captures"):
            outcome = second_rig.register(ctx, collection.name, name, pairs, scales.pop())
        for refusal in outcome.refused:
            st.error(plain(remedies.message(refusal.error)))
        if not outcome.refused:
            st.session_state["rig.registrations"] = st.session_state.get("rig.registrations", 0) + 1
            done(f"Added {counted(outcome.added, 'capture')} from {name}.")
