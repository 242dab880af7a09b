"""Say in words and pictures where a heatmap's method and its expert disagree."""

import math

import streamlit as st

from laidline.analysis.disputes import Disagreement
from laidline.domain.finding import distance_text
from laidline.domain.labels import abridged
from laidline.domain.text import counted
from laidline.tables.write import Rows
from laidline.workflows.explore.heatmaps import Heatmap, strays
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard.widgets.common import grid
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.explore.cards import pair_address, unit_card

SHOWN_PAIRS = 4
SHOWN_STRAYS = 4
_LETTERS_UNDER_A_CARD = 10


def headline(found: Disagreement, who: str) -> None:
    """Say how far the method agrees with `who`."""
    if not found.pairs:
        st.markdown(f"**No pair of these papers is in {who}.**")
        return
    pairs = counted(found.pairs, "pair")
    if found.disputed_count:
        sentence = f"**The method and {who} disagree on {found.disputed_count:,} of {pairs}.**"
    elif found.agreement is None:
        sentence = f"**No pair here is more alike than another in {who}.**"
    else:
        sentence = f"**The method agrees with {who} on all {pairs}.**"
    if found.disputed_count and found.agreement is not None:
        share = math.floor(1000 * found.agreement) / 1000  # so that 100% means no dispute
        sentence += (
            f" Asked which of two pairs is more alike, they agree {share:.1%} of the time "
            "(guessing: 50%)."
        )
    for_specialists = None
    if found.spearman is not None:
        for_specialists = (
            f"For comparison with published work: Spearman's rank correlation is "
            f"{found.spearman:.2f}. It stays low, even for a perfect method, where most pairs are "
            "simply called different."
        )
    st.markdown(sentence, help=for_specialists, width="stretch")


def disputed_pairs(panel: Panel, drawn: Heatmap, found: Disagreement) -> None:
    """Show the most disputed pairs, each paper once, so that one odd paper cannot fill the row."""
    cards = []
    seen: set[int] = set()
    for row, column in found.disputed:
        if len(seen) == 2 * SHOWN_PAIRS or seen & {row, column}:
            continue
        seen |= {row, column}
        a = drawn.units[row]
        b = drawn.units[column]
        how = "too far apart" if found.difference[row, column] > 0 else "too close"
        distance = f"distance {distance_text(drawn.distances[row, column])}"
        number = str(len(seen) // 2)
        cards.append(unit_card(panel, a, href=pair_address(panel, a, b), badge=number, lines=[how]))
        cards.append(
            unit_card(panel, b, href=pair_address(panel, b, a), badge=number, lines=[distance])
        )
    if cards:
        st.markdown("**Most disputed pairs** :small[and how the method has them]")
        grid.grid(cards, "disputed", 2 * SHOWN_PAIRS)


def stray_papers(panel: Panel, drawn: Heatmap, field: str) -> None:
    """Show the papers that look more like another group than like their own."""
    found = strays(panel, drawn, field)
    if not found:
        return
    label = plain(panel.label(field))
    verb = "looks" if len(found) == 1 else "look"
    st.markdown(f'**{counted(len(found), "paper")} {verb} more like another "{label}"**')
    shown = found[:SHOWN_STRAYS]
    values = abridged([stray.nearer_value for stray in shown], _LETTERS_UNDER_A_CARD)
    cards = [
        unit_card(panel, stray.unit, mark=grid.Mark.DOUBT, lines=[f"like {value}"])
        for stray, value in zip(shown, values, strict=True)
    ]
    grid.grid(cards, "misfits", SHOWN_STRAYS)


def rows(panel: Panel, drawn: Heatmap, field: str | None) -> Rows:
    """Yield both lists as one table."""
    unlikeness = "the expert's unlikeness, from 0 (alike) to 1"
    yield ["list", "paper", "other", "distance", unlikeness, "distance to its own group"]
    if drawn.disagreement and drawn.said is not None:
        for pair in drawn.disagreement.disputed:
            labels = [panel.units[drawn.units[at]].label for at in pair]
            values = [float(drawn.distances[pair]), float(drawn.said[pair])]
            yield ["disputed pair", *labels, *values, None]
    for stray in strays(panel, drawn, field) if field else []:
        names = [panel.units[stray.unit].label, stray.nearer_value]
        yield ["more like another group", *names, stray.to_nearer, None, stray.to_own]
