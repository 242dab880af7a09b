"""The dialog that imports a file of judgements."""

from functools import partial

import streamlit as st

from laidline.domain.judgements import Task
from laidline.domain.listing import Listing
from laidline.domain.names import checked_name
from laidline.domain.text import counted
from laidline.errors import Remedy, TableError
from laidline.tables.grid import read_grids
from laidline.workflows.teach import judgements
from laidline_dashboard import state
from laidline_dashboard.widgets.common import encodings, url
from laidline_dashboard.widgets.common.messages import done, explained, plain

_FORMS = {
    "A matrix of similarities (high is alike)": ("similarity", None),
    "A matrix of distances (low is alike)": ("distance", None),
    "Pairs with similarities (high is alike)": ("pairs", Task.SIMILARITY),
    "Pairs with distances (low is alike)": ("pairs", Task.DISTANCE),
    "Pairs compared on an attribute": ("pairs", None),
    "Piles": ("groups", None),
    "Ratings of attributes": ("ratings", None),
}
_LISTED_PROBLEMS = 200


def _read(
    listing: Listing, file: str, data: bytes, form: str, judge: str, encoding: str | None
) -> judgements.Reading:
    """Read the file. If it is a workbook with several sheets that would do, ask which."""
    kind, scores = _FORMS[form]
    read = partial(judgements.read, listing, file, data, kind, judge, scores, encoding=encoding)
    try:
        return read()
    except TableError as error:
        if error.remedy != Remedy.CHOOSE_SHEET:
            raise
    return read(st.selectbox("Which sheet?", list(read_grids(data))))


@st.dialog("Import judgements", width="medium")
def import_dialog(collection: str) -> None:
    """Ask for a file of judgements, show what is found in it, and keep it once confirmed."""
    with explained():
        ctx = state.context()
        file = st.file_uploader("A spreadsheet or a MATLAB file", max_upload_size=200)
        form = st.selectbox("What does it hold?", list(_FORMS), index=None)
        name = st.text_input("Whose judgements are they?", live=True)
        if not (file and form and name.strip()):
            return
        name = checked_name(name, "judgements")
        read = partial(_read, ctx.listing(collection), file.name, file.getvalue(), form, name)
        reading, _ = encodings.read_asking(read, lambda read: read.doubt, file.file_id)
        st.markdown(
            f"{counted(len(reading.judgements), 'judgement')} of "
            f"{counted(len(reading.labels), 'sample')}, of which {reading.matched:,} are in this "
            "collection."
        )
        if reading.problems:
            st.container(height=120).text("\n".join(reading.problems[:_LISTED_PROBLEMS]))
        confirmed = True
        if reading.by_order:
            first = plain(", ".join(reading.labels[:5]))
            confirmed = st.checkbox(
                f"It has no labels. Its rows are in the catalogue's order: {first}, …",
                key=f"in_order.{file.file_id}",
            )
        if st.button("Import", type="primary", disabled=not confirmed):
            name = judgements.keep(ctx, collection, name, reading, order_confirmed=confirmed)
            # Both pages that import judgements turn to the new set.
            url.put("assessment", name)
            url.put("expert", f"by {name}")
            url.put("judge", None)
            done("Imported.")
