"""The wall's downloads: the view as a figure, and the places of the papers that pass."""

import streamlit as st
from pydantic import ValidationError

from laidline.domain.arrays import Positions
from laidline.errors import LaidlineError
from laidline.figures.wall import WallView, wall_figure
from laidline.tables.write import Rows, csv_bytes
from laidline.workflows.explore.maps import Map
from laidline.workflows.measuring.panels import Panel
from laidline_dashboard.widgets.common.charts import FILE_KINDS
from laidline_dashboard.widgets.common.downloads import hand_over


def _numbers(panel: Panel, made: Map, shown: Positions) -> Rows:
    yield ["collection", "id", "file", "x", "y", "placed later"]
    for at in shown.tolist():
        unit = panel.units[at]
        names = [unit.listing.collection.name, unit.record.id, unit.file]
        yield [*names, *made.places[at].tolist(), not made.fitted[at]]


def save(asked: dict[str, object], panel: Panel, made: Map, shown: Positions) -> None:
    """Make the file that the browser has asked for, and hand it over."""
    from laidline.figures.still.charts import chart_file  # Matplotlib is slow to import

    kind = next((each for each in FILE_KINDS if each == asked.get("kind")), None)
    if kind is None:
        hand_over("map.csv", csv_bytes(_numbers(panel, made, shown)))
        return
    try:
        view = WallView.model_validate(asked)
    except ValidationError as error:
        raise LaidlineError("This view cannot be saved. Try it in a larger window.") from error
    st.toast("Making the file…")
    hand_over(f"map.{kind}", chart_file(wall_figure(view), kind))
