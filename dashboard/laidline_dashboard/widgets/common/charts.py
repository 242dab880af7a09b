"""Show a figure, with a menu that downloads it as SVG, PDF or 300 dpi PNG, and its numbers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st
from plotly import graph_objects as go

from laidline.figures.plates import Picture
from laidline.tables.write import Rows
from laidline_dashboard.widgets.common.downloads import download, download_csv

if TYPE_CHECKING:
    from laidline.figures.still.files import FileKind

ONLY_DOWNLOAD = {"displayModeBar": False}
"""The `config` of a figure that has nothing to zoom into or to select."""
FILE_KINDS: dict["FileKind", str] = {"svg": "SVG", "pdf": "PDF", "png": "PNG, 300 dpi"}

_UNUSED_TOOLS = [
    "toImage",
    "sendChartToCloud",
    "sendDataToCloud",
    "autoScale2d",
    "zoomIn2d",
    "zoomOut2d",
]


def figure_buttons(name: str, make: Callable[["FileKind"], bytes], key: str) -> None:
    """Show one download button for each kind of file that `make` can give a figure as."""
    for kind, label in FILE_KINDS.items():
        download(label, f"{name}.{kind}", partial(make, kind), f"{key}.{kind}")


def menu(label: str, key: str) -> Any:
    """Return a button that opens onto some downloads."""
    return st.popover(label, icon=":material/download:", type="tertiary", key=f"{key}.download")


def download_menu(
    figure: go.Figure,
    name: str,
    numbers: Callable[[], Rows] | None = None,
    key: str | None = None,
) -> None:
    """Show a figure's downloads."""

    def make(kind: "FileKind") -> bytes:
        from laidline.figures.still.charts import chart_file  # Matplotlib is slow to import

        return chart_file(figure, kind)

    key = key or name
    with menu("Download", key):
        figure_buttons(name, make, key)
        if numbers:
            download_csv("Numbers", name, numbers, key=f"{key}.numbers")


def plate_menu(
    pictures: Callable[[], Sequence[Picture]],
    name: str,
    key: str | None = None,
    *,
    across: int = 4,
    label: str = "Download the pictures",
) -> None:
    """Show the downloads of some photographs as one figure, with captions and scale bars."""

    def make(kind: "FileKind") -> bytes:
        from laidline.figures.still.plates import plate_file  # Matplotlib is slow to import

        return plate_file(pictures(), kind, across)

    key = key or name
    with menu(label, key):
        figure_buttons(name, make, key)


def chart(
    figure: go.Figure,
    name: str,
    numbers: Callable[[], Rows] | None,
    key: str | None = None,
    **more: Any,
) -> None:
    """Show a figure. `more` goes to `st.plotly_chart`.

    Its `download_menu` follows it, unless `numbers` is None: then the caller places the menu.
    """
    config = {
        "displaylogo": False,
        "displayModeBar": True,
        "modeBarButtonsToRemove": _UNUSED_TOOLS,
        **more.pop("config", {}),
    }
    st.plotly_chart(figure, key=key or name, config=config, **more)
    if numbers:
        download_menu(figure, name, numbers, key)
