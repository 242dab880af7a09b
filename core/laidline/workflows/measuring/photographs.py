"""A whole photograph, read for a close look: from a file, or from a stored sample."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from laidline.cache import derived
from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.imaging import display, scales, window
from laidline.imaging.decode import Photograph, Source
from laidline.store.files import has_no_original
from laidline.store.workspace import Workspace
from laidline.workflows.context import Context
from laidline.workflows.measuring.vectors import frame_of

_MOST_PIXELS = 6_000_000
"""A larger image is shrunk by a whole factor. A folio still shows 30 laid lines a centimetre."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Whole:
    """All of an image, in grey from 0 to 1."""

    name: str
    grey: NDArray[np.float32] = field(repr=False)
    shrink: int = 1
    """The pixels of the file for each pixel of `grey`."""
    um_per_px: float | None
    """The scale of the file."""
    scale_note: str = ""
    """What became of the scale that the file states, in words."""

    @derived
    def picture(self) -> bytes:
        """Return a JPEG of it for the screen."""
        return display.whole_picture(self.grey)

    @property
    def size_px(self) -> tuple[int, int]:
        """The width and height of the file."""
        return self.grey.shape[1] * self.shrink, self.grey.shape[0] * self.shrink

    @property
    def grey_um_per_px(self) -> float | None:
        """The scale of `grey`."""
        return self.um_per_px and self.um_per_px * self.shrink


def _whole(name: str, photograph: Photograph, um_per_px: float | None, note: str = "") -> Whole:
    width, height = photograph.width, photograph.height
    shrink = math.ceil(math.sqrt(width * height / _MOST_PIXELS))
    grey = photograph.grey(0, 0, width, height, shrink)
    return Whole(name=name, grey=grey, shrink=shrink, um_per_px=um_per_px, scale_note=note)


def of_file(name: str, source: Source, scale: Scale) -> Whole:
    """Read an image that belongs to no collection. Raises `ImageError` as an import would."""
    photograph = Photograph(source)
    width, height = photograph.width, photograph.height
    window.check_size(width, height)
    settled = scales.alone(photograph, scale)
    frame = window.frame_for([(width, height)], None)
    assert frame is not None
    window.cut(photograph, window.place(frame, width, height, None), frame)  # refuses a bad one
    return _whole(name, photograph, settled.own_um_per_px, settled.note)


@derived
def _of_stored(workspace: Workspace, sample: Sample, um_per_px: float | None) -> Whole:
    return _whole(sample.file, Photograph(workspace.files.source_of(sample)), um_per_px)


def scale_of(listing: Listing, sample: Sample) -> float | None:
    """Return the µm a pixel of what `of_sample` gives."""
    return frame_of(listing).um_per_px if has_no_original(sample) else listing.um_per_px(sample)


def of_sample(ctx: Context, listing: Listing, sample: Sample) -> Whole:
    """Read a stored sample. Of one that came in a pack, there is only the window."""
    if has_no_original(sample):
        grey = np.divide(ctx.workspace.files.load_window(sample.window), 65535, dtype=np.float32)
        return Whole(name=sample.file, grey=grey, um_per_px=scale_of(listing, sample))
    return _of_stored(ctx.workspace, sample, scale_of(listing, sample))
