"""Show a range of years, its timeline, and how often such a range held."""

import streamlit as st

from laidline.domain.dating import Dating
from laidline.figures.dating import timeline
from laidline.tables.write import Rows
from laidline_dashboard.widgets.common.charts import ONLY_DOWNLOAD, chart
from laidline_dashboard.widgets.common.messages import plain


def _rows(dating: Dating) -> Rows:
    yield ["paper", "first year", "last year"]
    yield ["this paper", dating.first, dating.last]
    if dating.trial:
        yield ["knowing nothing", dating.trial.blind_first, dating.trial.blind_last]
    for each in dating.neighbours:
        yield [each.id, each.years.first, each.years.last]


def show_dating(dating: Dating | None, key: str) -> None:
    """Show a paper's range of years, how often such a range held, and its timeline."""
    if dating is None:
        return
    st.markdown(plain(dating.sentence))
    if dating.reliability:
        st.caption(plain(dating.reliability))
    figure = timeline(dating)
    if figure:
        chart(figure, "dating", lambda: _rows(dating), f"dating.{key}", config=ONLY_DOWNLOAD)
