"""Hold stored windows against their originals, and cut again those that differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from laidline.domain.geometry import Frame, Scale, StatedScale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.errors import ImageError, LaidlineError
from laidline.imaging import scales, window
from laidline.imaging.decode import Photograph
from laidline.imaging.display import thumbnail
from laidline.progress import Progress
from laidline.store.files import Files
from laidline.workflows.measuring.vectors import frame_of
from laidline.workflows.threads import in_threads


@dataclass(frozen=True, kw_only=True)
class _Original:
    """What the header of a sample's original says today."""

    sample: Sample
    width: int
    height: int
    stated_scale: StatedScale | None
    is_plain: bool

    @property
    def was_a_preview(self) -> bool:
        """Whether the sample was cut from a preview, and so has another size than the picture."""
        return (self.width, self.height) != (self.sample.width, self.sample.height)


@dataclass(frozen=True)
class Unread:
    """A sample whose original could not be read again, and why."""

    sample: Sample
    fault: str


def _read_header(files: Files, sample: Sample) -> _Original | Unread:
    try:
        photograph = Photograph(files.source_of(sample))
    except ImageError as error:
        return Unread(sample, error.cause)
    except (LaidlineError, OSError):
        kind = "linked original" if sample.linked else "original"
        return Unread(sample, f"its {kind} is missing or changed. Put it back, or add it again.")
    return _Original(
        sample=sample,
        width=photograph.width,
        height=photograph.height,
        stated_scale=photograph.stated_scale,
        is_plain=photograph.is_plain,
    )


def _frame_for(old: Frame, originals: Sequence[_Original]) -> Frame:
    """Return the frame of a collection all of whose originals are at hand.

    One that was made of previews takes the frame of the full pictures.
    """
    if not all(original.was_a_preview for original in originals):
        return old
    sizes = [(original.width, original.height) for original in originals]
    new = window.frame_for(sizes, old.um_per_px)
    if new is None or not all(new.has_size(*size) for size in sizes):
        return old
    return new


def _agreed_scale(frame: Frame, originals: Sequence[_Original]) -> StatedScale | None:
    """Return the scale that the files state, unless some of them state another."""
    commonest = scales.commonest_stated(frame, originals, Scale())
    if commonest is None:
        return None
    stated = [original.stated_scale for original in originals if original.stated_scale]
    if all(scales.agree(each.um_per_px, commonest.um_per_px) for each in stated):
        return commonest
    return None


def _in_full_picture(original: _Original, frame: Frame) -> Sample:
    """Return a sample that was cut from a preview, with its place in the full picture."""
    sample = original.sample
    width, height = original.width, original.height
    growth = max(width, height) / max(sample.width, sample.height)
    centre = (sample.box.centre[0] * growth, sample.box.centre[1] * growth)
    full = replace(sample, width=width, height=height)
    if frame.has_size(width, height) or not frame.has_size(sample.width, sample.height):
        return replace(full, box=window.place(frame, width, height, sample.um_per_px, centre))
    # The preview had the rig's size, and so its scale. The same area of paper is cut again.
    side = min(round(sample.box.side * growth), width, height)
    preview_um_per_px = sample.um_per_px or frame.um_per_px
    return replace(
        full,
        box=window.box_around(centre, side, width, height),
        um_per_px=preview_um_per_px / growth if preview_um_per_px else None,
    )


def _is_stored(files: Files, key: str, pixels: window.Window) -> bool:
    try:
        return np.array_equal(files.load_window(key), pixels)
    except LaidlineError:
        return False


def _cut_again(files: Files, original: _Original, frame: Frame) -> Sample | Unread:
    """Return the sample as it should be, which is the same one if its window is right."""
    sample = original.sample
    if original.is_plain and not original.was_a_preview:
        return sample
    try:
        if original.was_a_preview:
            sample = _in_full_picture(original, frame)
        pixels = window.cut(Photograph(files.source_of(sample)), sample.box, frame)
    except LaidlineError as error:
        return Unread(original.sample, error.cause)
    if sample == original.sample and _is_stored(files, sample.window, pixels):
        return sample
    key = window.window_key(sample.sha256, sample.box, frame)
    files.save_window(key, pixels, thumbnail(pixels))
    return replace(sample, window=key)


def _cut_all(
    files: Files, originals: Sequence[_Original], frame: Frame, progress: Progress
) -> list[Sample | Unread]:
    results: list[Sample | Unread] = []
    for result in in_threads(lambda original: _cut_again(files, original, frame), originals):
        results.append(result)
        progress("Cutting windows again", len(results), len(originals))
    return results


@dataclass(frozen=True, kw_only=True)
class Recut:
    """What came of holding some of a collection's windows against their originals."""

    right: list[Sample]
    changes: list[tuple[Sample, Sample]]
    """Each misread sample, and the same with its new window, whose file is already saved."""
    unread: list[Unread]
    frame: Frame
    stated_scale: StatedScale | None
    """The scale that the files state, for a collection that has none."""


def recut(files: Files, listing: Listing, samples: Sequence[Sample], progress: Progress) -> Recut:
    """Read the originals of some of a collection's samples, and cut those that were misread."""
    old_frame = frame_of(listing)
    headers: list[_Original | Unread] = []
    for header in in_threads(lambda sample: _read_header(files, sample), samples):
        headers.append(header)
        progress("Reading headers", len(headers), len(samples))
    originals = [header for header in headers if isinstance(header, _Original)]
    is_whole = len(originals) == len(listing.samples)

    frame = _frame_for(old_frame, originals) if is_whole else old_frame
    results = _cut_all(files, originals, frame, progress)
    if frame != old_frame and any(isinstance(result, Unread) for result in results):
        frame = old_frame  # the windows that stay would not fit the new one
        results = _cut_all(files, originals, frame, progress)

    pairs = [
        (original.sample, result)
        for original, result in zip(originals, results, strict=True)
        if isinstance(result, Sample)
    ]
    needs_scale = is_whole and frame.um_per_px is None
    return Recut(
        right=[old for old, new in pairs if old == new],
        changes=[(old, new) for old, new in pairs if old != new],
        unread=[each for each in (*headers, *results) if isinstance(each, Unread)],
        frame=frame,
        stated_scale=_agreed_scale(frame, originals) if needs_scale else None,
    )
