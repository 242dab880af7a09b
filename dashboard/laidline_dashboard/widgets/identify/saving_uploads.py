"""Keep an upload in a collection of prints."""

import streamlit as st

from laidline.domain.listing import Listing
from laidline.workflows.collections import uploads
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common.messages import explained, plain
from laidline_dashboard.widgets.identify import queries, query_sources

PRINTS = "Prints under study"


def keep_uploads(ctx: Context, references: Listing) -> None:
    """Offer to keep the uploads, apart from the references: a claimed date is not evidence."""
    if not (files := query_sources.uploads()):
        return
    with st.popover("Save the upload", icon=":material/save:"):
        names = dict.fromkeys([PRINTS, *(c.name for c in ctx.collections() if not c.simulated)])
        name = st.selectbox("To the collection", list(names), accept_new_options=True)
        if not (st.button("Save", type="primary") and name):
            return
        for file in files:
            scale = queries.given_scale(references, file.file_id)
            with explained():
                uploads.keep_upload(ctx, name, file.name, file.getvalue(), references, scale)
                st.success(plain(f"{file.name} is in {name}."))
