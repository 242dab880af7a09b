"""A query's window, and what may be wrong with its capture."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from laidline.domain.geometry import Box
from laidline.domain.records import Sample


@dataclass(frozen=True)
class Fault:
    """Something wrong with a capture, with its cause and remedy in `text`."""

    name: str
    blocks: bool
    """The capture cannot be compared, and gets no verdict."""
    text: str


@dataclass(frozen=True, eq=False)
class Capture:
    """A query's window, cut at the references' scale. Nothing of it is stored."""

    name: str
    window: NDArray[np.uint16]
    sha256: str
    width: int
    height: int
    box: Box
    um_per_px: float | None
    area: NDArray[np.uint16] | None = None
    """The whole frame around the window, reduced. None where the window is used alone."""
    view: str = ""
    rig: str | None = None
    """The references' rig that it was captured on. None if it is another, or is not known."""
    sample: Sample | None = None
    source: Path | bytes | None = None
    scale_note: str = ""
    """What became of the scale that its file states, in words."""
    rig_is_assumed: bool = False
    """It has the scale of `rig` but not its size, as a cropped image does."""
