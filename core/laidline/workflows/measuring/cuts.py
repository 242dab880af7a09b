"""Cut what is analysed from a photograph, keep it, and load it again: a window and its area."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from laidline.domain.geometry import Box, Frame
from laidline.domain.records import Sample
from laidline.errors import LaidlineError
from laidline.imaging import window
from laidline.imaging.decode import Photograph
from laidline.imaging.display import thumbnail
from laidline.imaging.window import Window
from laidline.methods.base import Windows
from laidline.methods.broad_tone import resized
from laidline.store.files import Files, has_no_original
from laidline.workflows.threads import in_threads


@dataclass(frozen=True, eq=False)
class Cut:
    """All that is analysed of one image."""

    window: Window
    area: Window | None
    """The whole frame around the window, reduced. None where the window is used alone."""


def _area(photograph: Photograph, box: Box, frame: Frame) -> Window | None:
    shape = window.area_shape(frame, photograph.width, photograph.height, box)
    if shape is None:
        return None
    step_px = box.side * frame.reduction / frame.window_px
    height, width = (round(side * step_px) for side in shape)
    left = (photograph.width - width) // 2
    top = (photograph.height - height) // 2
    grey = photograph.grey(left, top, width, height, shrink=max(box.side // frame.window_px, 1))
    if grey.shape != shape:
        grey = resized(grey, shape, Image.Resampling.BICUBIC)
    return window.in_16_bits(grey)


def cut(photograph: Photograph, box: Box, frame: Frame) -> Cut:
    """Return the window at `box` and the area around it, at a collection's scale."""
    return Cut(window.cut(photograph, box, frame), _area(photograph, box, frame))


def keep_area(files: Files, sample: Sample, frame: Frame, made: Cut) -> Sample:
    """Save a sample's area, if it has one, and return the sample with that area's key."""
    if made.area is None:
        return replace(sample, area="")
    key = window.area_key(window.window_key(sample.sha256, sample.box, frame))
    files.save_window(key, made.area)
    return replace(sample, area=key)


def keep(files: Files, sample: Sample, frame: Frame, made: Cut) -> Sample:
    """Save what was cut at a sample's box, and return the sample with the keys that name it."""
    key = window.window_key(sample.sha256, sample.box, frame)
    files.save_window(key, made.window, thumbnail(made.window))
    return keep_area(files, replace(sample, window=key), frame, made)


def stored(files: Files, key: str) -> Window | None:
    """Return a stored window or area, or None if it is missing or damaged."""
    try:
        return files.load_window(key)
    except LaidlineError:
        return None


def load_area(files: Files, sample: Sample) -> Window | None:
    """Return a sample's area. A pack brings what was measured on one, but not its pixels."""
    if not sample.area or has_no_original(sample):
        return None
    return files.load_window(sample.area)


def load(files: Files, frame: Frame, samples: Sequence[Sample], *, areas: bool = False) -> Windows:
    """Return the stored windows of some samples, with their areas if those are wanted."""
    pixels = np.stack(list(in_threads(lambda sample: files.load_window(sample.window), samples)))
    around = [load_area(files, sample) for sample in samples] if areas else []
    return Windows(pixels, frame.reduction, around)
