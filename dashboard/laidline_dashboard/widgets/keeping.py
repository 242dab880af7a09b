"""Save the images that were uploaded for a search."""

import streamlit as st

from laidline.records import Scale
from laidline.tables.listing import Listing
from laidline.workflows import keep
from laidline.workflows.context import Context
from laidline_dashboard.widgets.messages import explained, plain

PRINTS = "Prints under study"


def keep_uploads(ctx: Context, references: Listing) -> None:
    """Offered apart from the references, since a print's claimed date is not evidence."""
    if not (files := st.session_state.get("query")):
        return
    with st.popover("Save the upload", icon=":material/save:"):
        names = dict.fromkeys([PRINTS, *(c.name for c in ctx.collections() if not c.simulated)])
        name = st.selectbox("To the collection", list(names), accept_new_options=True)
        if not (st.button("Save", type="primary") and name):
            return
        for file in files:
            key = f"{file.file_id}.{references.collection.key}"
            scale = st.session_state.get("scales", {}).get(key, Scale())
            with explained():
                keep.keep_upload(ctx, name, file.name, file.getvalue(), references, scale)
                st.success(plain(f"{file.name} is in {name}."))
