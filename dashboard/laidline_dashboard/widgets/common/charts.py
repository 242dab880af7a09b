"""Show a figure, with a button in its corner for the image and one below for its numbers."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from plotly import graph_objects as go

from laidline.tables.write import Rows
from laidline_dashboard.widgets.common.downloads import download_csv

ONLY_DOWNLOAD = {"modeBarButtons": [["toImage"]]}


def chart(
    figure: go.Figure,
    name: str,
    numbers: Callable[[], Rows] | None,
    key: str | None = None,
    **more: Any,
) -> Any:
    """With `numbers` None, the caller places that button."""
    config = {
        "displaylogo": False,
        "displayModeBar": True,
        "toImageButtonOptions": {"filename": name, "scale": 3},
        "modeBarButtonsToRemove": [
            "sendChartToCloud",
            "sendDataToCloud",
            "autoScale2d",
            "zoomIn2d",
            "zoomOut2d",
        ],
        **more.pop("config", {}),
    }
    event = st.plotly_chart(figure, key=key or name, config=config, **more)
    if numbers:
        download_csv("Numbers", name, numbers, key=f"{key or name}.numbers")
    return event
