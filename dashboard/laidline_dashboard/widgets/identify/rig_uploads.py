"""The box for a rig's captures. They are kept apart from the uploads that are searched with."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from laidline.domain.capture import Capture
from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.workflows.measuring.captures import capture
from laidline_dashboard.widgets.identify import queries
from laidline_dashboard.widgets.identify.query_sources import Source


def _cut(name: str, content: bytes, listing: Listing, scale: Scale) -> Capture:
    return capture(listing, name, content, scale)


def captures(
    listing: Listing, label: str, key: str, most: int
) -> tuple[Sequence[Capture], set[Scale]]:
    """Draw the box, and return the uploads' windows and what has been said of their scale."""
    files = st.file_uploader(label, accept_multiple_files=True, key=key)
    if len(files) > most:
        st.error(f"Upload at most {most} captures at a time.")
        return [], set()
    sources = [
        Source(file.file_id, file.name, partial(_cut, file.name, file.getvalue())) for file in files
    ]
    scales = {queries.given_scale(listing, source.id) for source in sources}
    return queries.cut(listing, sources), scales
