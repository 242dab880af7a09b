"""Show a paper's timeline, the plain reasons for it, and how often such an answer was right."""

from collections.abc import Callable

import streamlit as st

from laidline.domain.dating import Dating
from laidline.figures.dating import timeline
from laidline.tables.write import Rows
from laidline_dashboard.widgets.common.charts import ONLY_DOWNLOAD, chart
from laidline_dashboard.widgets.common.messages import plain

_LOOKALIKES_LINKED = 8


def _rows(dating: Dating) -> Rows:
    yield ["what", "first year", "last year"]
    yield ["this paper", dating.first, dating.last]
    for span in dating.timeline:
        yield [span.standing.value, span.first, span.last]
    if dating.trial:
        yield ["knowing nothing", dating.trial.blind_first, dating.trial.blind_last]
    for each in dating.neighbours:
        yield [each.id, each.years.first, each.years.last]


def show_dating(dating: Dating, key: str, address_of: Callable[[str], str]) -> None:
    """Show how each year stands, and why. `address_of` gives a reference's page by its id."""

    def link(id: str, words: str) -> str:
        address = address_of(id)
        return f"[{plain(words)}]({address})" if address else plain(words)

    figure = timeline(dating)
    if figure:
        chart(figure, "dating", lambda: _rows(dating), f"dating.{key}", config=ONLY_DOWNLOAD)
    reasons = [
        f"- {plain(each.sentence)} {link(each.first_id, f'Open {each.first_id}')}"
        for each in dating.reasons
    ]
    alike = [
        link(each.id, f"{each.id} ({each.years.words})")
        for each in dating.neighbours[:_LOOKALIKES_LINKED]
    ]
    if alike:
        reasons.append(f"- Most like it: {', '.join(alike)}.")
    if reasons:
        st.markdown("\n".join(reasons))
    if dating.reliability:
        st.caption(plain(dating.reliability))
