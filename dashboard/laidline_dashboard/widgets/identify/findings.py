"""Show a finding: the verdict, the query beside its closest papers, and the evidence."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest

import streamlit as st

from laidline.domain.finding import Finding, Neighbour, Twin, distance_text
from laidline.domain.listing import Listing
from laidline.domain.measurements import agreement_summary
from laidline.domain.verdict import Calibration
from laidline.figures import evidence
from laidline.figures.plates import Picture
from laidline.tables.write import Rows
from laidline_dashboard import pages, remedies, state
from laidline_dashboard.widgets.common import grid, url
from laidline_dashboard.widgets.common.charts import ONLY_DOWNLOAD, chart, plate_menu
from laidline_dashboard.widgets.common.grid import Mark
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.identify import twins
from laidline_dashboard.widgets.identify.agreement import agreement_table
from laidline_dashboard.widgets.identify.dating import show_dating

CARD_PX = 164
"""The query and its neighbours are all this wide, and so at equal magnification."""
_EVIDENCE_PX = 700
_BADGES = {
    "match": ("orange", "check_circle"),
    "possible": ("violet", "help"),
    "none": ("gray", "block"),
    None: ("gray", "remove"),
}


def _address_of(finding: Finding, id: str, sample_key: int = 0) -> str:
    """Return where a reference is today, under whatever name its collection now has."""
    for collection in state.context().collections():
        if collection.key == finding.searched.collection_key:
            where = {"s": sample_key} if sample_key else {"r": id}
            return pages.address("sample", c=collection.name, **where)
    return ""


def _address(finding: Finding, neighbour: Neighbour | Twin) -> str:
    return _address_of(finding, neighbour.id, neighbour.sample_key)


def _card(finding: Finding, neighbour: Neighbour, badge: str, live: Listing | None) -> grid.Card:
    """A saved finding shows its own pictures and fields, never the collection's of today."""
    fields = neighbour.fields
    values = [fields[name] for name in finding.searched.headline if name in fields]
    lines = [*values[:1], " · ".join(values[1:])]
    if neighbour.agreements:
        lines.append(agreement_summary(neighbour.agreements))
    image = grid.inline(neighbour.picture) if neighbour.picture else ""
    keys = []
    if live and live.has(neighbour.sample_key):
        image = grid.thumbnail_url(live, live.samples[live.position(neighbour.sample_key)])
        keys = [neighbour.sample_key]
    return grid.Card(
        image=image,
        title=neighbour.id,
        lines=lines,
        figure=distance_text(neighbour.distance),
        badge=badge,
        href=_address(finding, neighbour),
        keys=keys,
        mark=Mark.MATCH if neighbour.convincing else None,
        glyph=neighbour.glyph,
        query_glyph=finding.glyph,
    )


def _badge(finding: Finding, rank: int, neighbour: Neighbour) -> str:
    badge = str(rank)
    if neighbour.paper:
        badge += f" · {neighbour.paper.count:,} alike"
    view_count = len({capture.view for capture in finding.captures})
    if 0 < neighbour.views_used < view_count:
        badge += f" · {neighbour.views_used} of {view_count} views"
    return badge


def _query_cards(finding: Finding) -> list[grid.Card]:
    if not finding.captures:
        values = [f"{each.label} {each.shown}" for each in finding.measurements]
        return [grid.Card(title="This paper", lines=values, glyph=finding.glyph, mark=Mark.THIS)]
    return [
        grid.Card(
            image=grid.inline(capture.picture),
            title=capture.name,
            badge=capture.view,
            width_mm=finding.searched.window_mm if number == 0 else None,
            left_out=capture.marked,
            mark=Mark.THIS,
        )
        for number, capture in enumerate(finding.captures)
    ]


def _areas(finding: Finding) -> None:
    """Show how much of each frame was compared, where that is more than its window."""
    for capture in finding.captures:
        if capture.area:
            tinted = ", less what is tinted" if capture.area.left_out else ""
            st.image(capture.area.picture, width=CARD_PX)
            st.caption(f"All this was compared{tinted}.")


def _date_is_the_question(finding: Finding) -> bool:
    """Say whether the timeline belongs to the answer, and not to the evidence under it."""
    return bool(finding.dating and (finding.dating.claimed or not finding.captures))


def _conclusion(finding: Finding, key: str) -> None:
    colour, icon = _BADGES[finding.verdict]
    badge = f":{colour}-badge[:material/{icon}: **{finding.headline}**]"
    sentence = plain(remedies.worded(finding.sentence, finding.remedy))
    simulated = (
        " :gray-badge[:material/science: Simulated references]"
        if finding.searched.simulated
        else ""
    )
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"{badge} {sentence}{simulated}")
        for claim in finding.claims:
            st.markdown(f"**{plain(claim.headline)}.** {plain(claim.beside_dating)}")
        dating = finding.dating
        if dating and (dating.has_range or not (finding.captures or dating.claimed)):
            st.markdown(plain(dating.sentence))
        for note in finding.observations:
            st.markdown(f":small[:material/info: {plain(note)}]")
        credit = f"References: {finding.searched.credit}" if finding.searched.credit else ""
        if finding.error_rate or credit:
            st.caption(plain(f"{finding.error_rate} {credit}"))
        if dating and _date_is_the_question(finding):
            show_dating(dating, key, partial(_address_of, finding))


def _rescaled(finding: Finding, key: str, live: Listing | None) -> None:
    """Show the query at the magnification that fits, beside the paper that it then resembles."""
    if (found := finding.magnification) is None:
        return
    query = grid.Card(
        image=grid.inline(found.picture),
        title=f"Brought back from {found.times:.2g}×",
        lines=["Repeated to fill the square"] if found.times > 1 else [],
        width_mm=finding.searched.window_mm,
        mark=Mark.THIS,
    )
    cards = [query, _card(finding, found.closest, "", live)]
    grid.grid(cards, f"rescaled.{key}", len(cards), card_px=CARD_PX)
    st.caption("And the closest papers to the image as it is:")


def _trial_rows(limits: Calibration) -> Rows:
    if not limits.has_repeats:
        return [["paper left out"], *([distance] for distance in limits.absent)]
    header = ["paper in the collection", "paper left out"]
    return [header, *zip_longest(limits.present, limits.absent)]


def _trials(finding: Finding, key: str) -> None:
    limits = finding.calibration
    closest = finding.closest
    if limits is None or closest is None:
        return
    st.markdown("**How sure is the verdict?**")
    with st.container(width=_EVIDENCE_PX):
        basis = f"In trial searches for {limits.groups} of these papers"
        table([basis, "Share (likely range)"], limits.rates())
        # On request only: a chart takes a browser longer to draw than the search takes.
        if not url.switch("Show this sheet among the trials", f"trials.{key}"):
            return
        distance = (
            closest.distance if closest.texture_distance is None else closest.texture_distance
        )
        figure = evidence.distributions(limits, distance)
        chart(
            figure, "verdict", lambda: _trial_rows(limits), f"verdict.{key}", config=ONLY_DOWNLOAD
        )
        st.caption(
            "As a trial, the references' own papers were searched for. The bars show how near the "
            "closest paper came in those searches, and the line shows this sheet: the further to "
            "the left, the closer the likeness."
        )


def _dates(finding: Finding, key: str) -> None:
    dated = [each for each in finding.convincing if each.years]
    dating = None if _date_is_the_question(finding) else finding.dating
    if not (dating or dated):
        return
    st.markdown("**When was such paper made?**")
    if dated:
        st.markdown(plain(finding.range_of_dates))
    if dating:
        st.markdown(plain(dating.sentence))
        show_dating(dating, key, partial(_address_of, finding))
    has_range = bool(finding.dating and finding.dating.has_range)
    figure = evidence.timeline([(f"{each.id} {each.maker}", each.years) for each in dated])
    if figure and not has_range:
        rows = [["id", "maker", "date"], *([each.id, each.maker, each.date] for each in dated)]
        chart(figure, "timeline", lambda: rows, f"timeline.{key}", config=ONLY_DOWNLOAD)


def show_finding(
    finding: Finding,
    key: str,
    live: Listing | None,
    *,
    folded: bool = False,
    actions: Callable[[], None] | None = None,
    explanation: Callable[[], None] | None = None,
    pictures: Callable[[], list[Picture]] | None = None,
) -> None:
    """Draw a finding. `live` is its collection, unless the finding is a saved one.

    `actions` draws buttons under the query, and `explanation` opens the evidence. `pictures`
    gives the query and its neighbours for downloading as one figure.
    """
    _conclusion(finding, key)
    _rescaled(finding, key, live)
    with st.container(horizontal=True, gap="small"):
        with st.container(width=CARD_PX + 4):
            grid.grid(_query_cards(finding), f"query.{key}", 1, card_px=CARD_PX)
            _areas(finding)
            if actions:
                actions()
        with st.container(key=f"neighbours-{key}"):
            ranked = enumerate(finding.rows, 1)
            cards = [
                _card(finding, each, _badge(finding, rank, each), live) for rank, each in ranked
            ]
            grid.grid(cards, f"matches.{key}", len(cards), card_px=CARD_PX)
            twins.of_finding(finding, key, live, partial(_address, finding))
            with st.container(horizontal=True, vertical_alignment="center"):
                if pictures and cards:
                    plate_menu(pictures, "closest-papers", f"plate.{key}")
                if finding.glyph:
                    st.caption(grid.QUERY_GLYPH_KEY)
    with st.expander("The evidence") if folded else st.container():
        if finding.measurements:
            st.markdown("**Do the measurements agree?**")
            agreements = [(each.id, each.agreements) for each in finding.rows]
            agreement_table(finding.measurements, agreements, key)
        if explanation:
            explanation()
        _dates(finding, key)
        _trials(finding, key)
