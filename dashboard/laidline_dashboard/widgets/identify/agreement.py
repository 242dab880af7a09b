"""A table of which measurements agree between the query and each of its neighbours."""

from collections.abc import Sequence

import streamlit as st

from laidline.domain.measurements import Agreement, Measurement
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.table import table

_SIGNS = {"agrees": "✓", "differs": "≠", "plainly differs": "✗"}
_KEY = "✓ agrees · ≠ differs · ✗ plainly differs, by more than twice the tolerance"


def _cell(agreement: Agreement) -> str:
    if agreement.outcome in _SIGNS:
        return f"{_SIGNS[agreement.outcome]}\xa0{agreement.reference}"
    return agreement.outcome


def agreement_table(
    query: Sequence[Measurement], neighbours: Sequence[tuple[str, Sequence[Agreement]]], key: str
) -> None:
    """Show the query's values, and under them each neighbour's, given with its id."""
    if not query or not neighbours:
        return
    header = ["Paper", *(each.label for each in query)]
    own = ["This paper", *(each.shown for each in query)]
    with_signs = [[id, *map(_cell, agreements)] for id, agreements in neighbours]
    table(header, [own, *with_signs], max_rows=11)
    in_words = [[id, *(each.words for each in agreements)] for id, agreements in neighbours]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(_KEY)
        download_csv("CSV", "measurements", lambda: [header, own, *in_words], f"agreement.{key}")
