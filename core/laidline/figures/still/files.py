"""Save a drawing as a file, in fonts that hold every name."""

import io
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from threading import Lock
from typing import Literal, TypeAlias

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure

FileKind: TypeAlias = Literal["svg", "pdf", "png"]

DPI = 300
WIDTH_INCHES = 6.7
"""The width of the text on an A4 page."""
EAST_ASIAN_FONT = Path(str(files("noto_cjk_sans_jp_regular") / "NotoSansCJKjp-Regular.otf"))
"""Noto Sans CJK, for the Chinese, Japanese and Korean characters that DejaVu Sans lacks."""

_drawing = Lock()
"""Matplotlib's settings are global, so one figure is drawn at a time."""


@cache
def _font_families() -> list[str]:
    font_manager.fontManager.addfont(EAST_ASIAN_FONT)
    return ["DejaVu Sans", font_manager.FontProperties(fname=EAST_ASIAN_FONT).get_name()]


def saved(draw: Callable[[Figure], None], kind: FileKind, *, height_inches: float) -> bytes:
    """Return the file of a figure that `draw` fills. The file grows to hold every label."""
    file = io.BytesIO()
    with _drawing, matplotlib.rc_context():
        matplotlib.rc("font", family=_font_families(), size=8)
        matplotlib.rc("text", parse_math=False)
        figure = Figure((WIDTH_INCHES, height_inches), dpi=DPI)
        draw(figure)
        figure.savefig(file, format=kind, dpi=DPI, bbox_inches="tight", pad_inches=0.04)
    return file.getvalue()
