"""Show a finding: the verdict, the query beside its closest papers, and the evidence."""

from collections.abc import Callable
from itertools import zip_longest

import streamlit as st

from laidline.domain.finding import Finding, Neighbour, distance_text
from laidline.domain.listing import Listing
from laidline.figures import evidence
from laidline.tables.write import Rows
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import grid
from laidline_dashboard.widgets.common.charts import ONLY_DOWNLOAD, chart
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.table import table

COLUMNS = 6
_BADGES = {
    "match": ("blue", "check_circle"),
    "possible": ("orange", "help"),
    "none": ("gray", "block"),
    None: ("gray", "remove"),
}


def _card(finding: Finding, rank: int, close: Neighbour, live: Listing | None) -> grid.Card:
    """A saved finding shows its own pictures and fields, never the collection's of today."""
    values = [close.fields[name] for name in finding.searched.headline if name in close.fields]
    image = grid.inline(close.picture) if close.picture else ""
    if live and live.has(close.sample_key):
        image = grid.thumbnail_url(live, live.samples[live.position(close.sample_key)])
    partly = f" · {close.views_used} of {len(finding.captures)} views" * (
        close.views_used < len({c.view for c in finding.captures})
    )
    return grid.Card(
        image,
        close.id,
        [*values[:1], " · ".join(values[1:])],
        distance_text(close.distance),
        f"{rank}{' ✓ match' * close.convincing}{partly}",
        pages.address("sample", c=finding.searched.collection, s=close.sample_key),
        [close.sample_key] * bool(live),
        close.convincing,
    )


def _trial_rows(finding: Finding) -> Rows:
    assert finding.calibration is not None
    return [
        ["paper in the collection", "paper left out"],
        *zip_longest(finding.calibration.present, finding.calibration.absent),
    ]


def _evidence(finding: Finding, key: str) -> None:
    assert finding.calibration is not None
    left, right = st.columns([1, 1], gap="medium")
    with left:
        chart(
            evidence.distributions(finding.calibration, finding.matches[0].distance),
            "verdict",
            lambda: _trial_rows(finding),
            f"verdict.{key}",
            config=ONLY_DOWNLOAD,
        )
    with right:
        basis = (
            f'Tried on {finding.calibration.groups} held-out groups by "{finding.searched.level}"'
        )
        table([basis, "Rate (95% limits)"], finding.calibration.rates())
    if finding.convincing:
        st.markdown(plain(finding.range_of_dates))
        if figure := evidence.timeline(
            [(f"{each.id} {each.maker}", each.years) for each in finding.convincing]
        ):
            rows = [
                ["id", "maker", "date"],
                *([each.id, each.maker, each.date] for each in finding.convincing),
            ]
            chart(figure, "timeline", lambda: rows, f"timeline.{key}", config=ONLY_DOWNLOAD)


def show_finding(
    finding: Finding,
    key: str,
    live: Listing | None,
    *,
    folded: bool = False,
    actions: Callable[[], None] | None = None,
) -> None:
    """`actions` draws buttons under the query."""
    colour, icon = _BADGES[finding.verdict]
    with st.container(border=True):
        simulated = " :orange-badge[Simulated references]" * finding.searched.simulated
        st.markdown(
            f":{colour}-badge[:material/{icon}: **{finding.headline}**] "
            f"{plain(finding.sentence)}{simulated}"
        )
        for claim in finding.claims:
            st.markdown(f"**{plain(claim.claim)}: {claim.outcome}.** {plain(claim.sentence)}")
    left, right = st.columns([1, 3.6], gap="medium")
    with left:
        cards = [
            grid.Card(
                grid.inline(each.picture),
                each.name,
                badge=each.view,
                width_mm=finding.searched.window_mm,
                left_out=each.marked,
            )
            for each in finding.captures
        ]
        grid.grid(cards, f"query.{key}", 1 if len(cards) == 1 else 2)
        for note in finding.observations:
            st.markdown(f":small[:material/info: {plain(note)}]")
        if actions:
            actions()
    with right:
        grid.grid(
            [_card(finding, rank, close, live) for rank, close in enumerate(finding.matches, 1)],
            f"matches.{key}",
            COLUMNS,
        )
        if finding.calibration:
            with st.expander("The evidence") if folded else st.container():
                _evidence(finding, key)
