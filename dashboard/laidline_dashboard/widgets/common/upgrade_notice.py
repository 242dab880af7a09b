"""After an upgrade, start reading the images again, and name what is left to mend."""

import streamlit as st

from laidline.domain.text import in_a_list
from laidline.errors import Remedy
from laidline.jobs import control
from laidline.workflows.collections import date_change
from laidline.workflows.context import Context
from laidline.workflows.measuring import old_cuts
from laidline_dashboard import remedies
from laidline_dashboard.widgets.common import jobs
from laidline_dashboard.widgets.common.messages import plain

AT_ONCE = 50
"""As many images as a page reads again while the user waits."""

_TITLE = "Reading the images again after the upgrade"
_PAGES_THAT_WARN = ("home", "search", "collections")


def _warn_of_dates(ctx: Context) -> None:
    """Name the collections whose dates could be better. Their settings hold the preview."""
    if names := [f'"{name}"' for name in date_change.proposals(ctx)]:
        cause = f"The dates of {in_a_list(names)} seem to be read from the wrong fields."
        st.warning(plain(remedies.worded(cause, Remedy.REVIEW_DATES)), icon=":material/warning:")


def notice(ctx: Context, page: str) -> None:
    """Show, at the top of a page, what is left to do. Usually that is nothing."""
    with st.container():  # always there, so that what follows keeps its place and its state
        work = {"collections": [collection.name for collection in ctx.collections()]}
        if old_cuts.count_due(ctx) > AT_ONCE:
            jobs.await_job(ctx, "reread", _TITLE, work)
            return
        old_cuts.catch_up(ctx)
        if page in _PAGES_THAT_WARN:
            _warn_of_dates(ctx)
        warning = old_cuts.unread_warning(ctx)
        if not warning or page not in _PAGES_THAT_WARN:
            return
        with st.expander(warning[0], icon=":material/warning:"):
            st.text("\n".join(warning[1:]))
            if st.button("Look for the originals again"):
                control.start(ctx, "reread", _TITLE, work)
            jobs.show_jobs(ctx, "reread", done=False)
