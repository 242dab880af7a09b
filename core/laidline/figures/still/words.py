"""Plotly's ways of writing labels and colours, in Matplotlib's terms."""

import re
from html import unescape
from typing import Any

from matplotlib.colors import to_rgba

from laidline.domain.printable import printable

POINTS_A_PIXEL = 0.72


def label(markup: object) -> str:
    """Return a Plotly label as plain text."""
    lines = str("" if markup is None else markup).replace("<br>", "\n")
    return printable(unescape(re.sub(r"<[^>]*>", "", lines)))


def colour(css: str) -> tuple[float, float, float, float]:
    """Return red, green, blue and alpha, each from 0 to 1, of a name, `#hex` or `rgba(…)`."""
    if not css.startswith("rgb"):
        return to_rgba(css)
    red, green, blue, *alpha = map(float, re.findall(r"[\d.]+", css))
    return red / 255, green / 255, blue / 255, alpha[0] if alpha else 1.0


def line_style(line: Any, usual: str) -> dict[str, Any]:
    """Return the colour, width and dashes of a Plotly line, as keywords for Matplotlib."""
    dashes = {"dot": ":", "dash": "--", "longdash": "--", "dashdot": "-."}
    width_px = 2 if line.width is None else line.width
    return {
        "color": colour(line.color or usual),
        "linewidth": width_px * POINTS_A_PIXEL,
        "linestyle": dashes.get(line.dash, "-"),
    }
