"""After an upgrade, start reading the images again, and name those that could not be."""

import streamlit as st

from laidline.jobs import control
from laidline.workflows.context import Context
from laidline.workflows.measuring import upgrading
from laidline_dashboard.widgets.common import jobs

AT_ONCE = 50
"""As many images as a page reads again while the user waits."""

_TITLE = "Reading the images again after the upgrade"
_PAGES_THAT_WARN = ("home", "search", "collections")


def notice(ctx: Context, page: str) -> None:
    """Show, at the top of a page, what is left to do. Usually that is nothing."""
    with st.container():  # always there, so that what follows keeps its place and its state
        work = {"collections": [collection.name for collection in ctx.collections()]}
        if upgrading.count_due(ctx) > AT_ONCE:
            jobs.await_job(ctx, "reread", _TITLE, work)
            return
        upgrading.catch_up(ctx)
        warning = upgrading.unread_warning(ctx)
        if not warning or page not in _PAGES_THAT_WARN:
            return
        with st.expander(warning[0], icon=":material/warning:"):
            st.text("\n".join(warning[1:]))
            if st.button("Look for the originals again"):
                control.start(ctx, "reread", _TITLE, work)
            jobs.show_jobs(ctx, "reread", done=False)
