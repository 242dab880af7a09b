"""Show heatmaps that share their rows, and say which cells were clicked or dragged over."""

import base64
import io
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from PIL import Image

from laidline.figures.matrices import BLANK, Pane
from laidline.tables.write import Rows
from laidline.workflows.explore.bands import Bands
from laidline_dashboard.widgets.common import charts, grid
from laidline_dashboard.widgets.common.component import component
from laidline_dashboard.widgets.common.downloads import download_csv

if TYPE_CHECKING:
    from laidline.figures.still.files import FileKind


def _for_browser(pane: Pane) -> dict[str, Any]:
    file = io.BytesIO()
    Image.fromarray(pane.pixels()).save(file, "PNG", compress_level=1)
    return {
        "title": pane.title,
        "key": asdict(pane.key),
        "has_blanks": pane.has_blanks,
        "image": grid.inline(file.getvalue(), "png"),
        "values": base64.b64encode(pane.values.astype("<f4").tobytes()).decode(),
        "tree": None if pane.tree is None else pane.tree.tolist(),
    }


def show(panes: Sequence[Pane], rows: Bands) -> tuple[range, range] | None:
    """Draw the panes. Return the rows and the columns that the user has just opened, if any."""
    data = {
        "panes": [_for_browser(pane) for pane in panes],
        "labels": rows.labels,
        "stretches": [asdict(stretch) for stretch in rows.edge.stretches],
        "blank": BLANK,
    }
    key = f"heatmap.{hash(tuple(rows.labels))}"  # a click never outlives its cells
    opened = component("heatmap")(data=data, key=key, on_opened_change=lambda: None).get("opened")
    if not opened:
        return None
    down, across = (range(len(rows.labels))[first : last + 1] for first, last in opened)
    return (down, across) if down and across else None


def download_menu(panes: Sequence[Pane], rows: Bands, numbers: Callable[[], Rows]) -> None:
    """Offer the panes as a file, and their numbers."""

    def make(kind: "FileKind") -> bytes:
        from laidline.figures.still.matrices import heatmap_file  # Matplotlib is slow to import

        return heatmap_file(panes, rows.edge.stretches, kind)

    with charts.menu("Download", "heatmaps"):
        charts.figure_buttons("heatmaps", make, "heatmaps")
        download_csv("Numbers", "heatmaps", numbers, key="heatmaps.numbers")
