"""Cut again the windows that an earlier release cut from a wrong reading of their files.

A window that is right keeps its key, and with it its vectors. Most files need only their header
read. A window whose original is missing is kept, and named until the original is back.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from laidline.domain.geometry import Frame, Scale, StatedScale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.domain.text import counted
from laidline.errors import ImageError, LaidlineError
from laidline.imaging import scales, window
from laidline.imaging.decode import Photograph
from laidline.imaging.display import thumbnail
from laidline.progress import Progress, silent
from laidline.store import collections, history, old_windows
from laidline.store.files import Files
from laidline.store.old_windows import OldWindow
from laidline.store.workspace import explained
from laidline.workflows.context import Context
from laidline.workflows.threads import in_threads

LOCK = "rereading"
"""Held from the first new window file until its row is written."""
_NAMED_AT_MOST = 20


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
        return (self.width, self.height) != (self.sample.width, self.sample.height)


@dataclass(frozen=True)
class _Unread:
    sample: Sample
    fault: str


def _old_windows(ctx: Context) -> list[OldWindow]:
    visible = {collection.key for collection in ctx.collections()}
    return [old for old in old_windows.in_use(ctx.workspace) if old.collection_key in visible]


def count_due(ctx: Context) -> int:
    """Return how many images have yet to be read again. Until then, nothing may be compared."""
    return sum(old.fault is None for old in _old_windows(ctx))


def unread(ctx: Context) -> list[str]:
    """Return a line for each image that could not be read again, with its collection and why."""
    names = {collection.key: collection.name for collection in ctx.collections()}
    return [
        f"{names[old.collection_key]}: {old.file}: {old.fault}"
        for old in _old_windows(ctx)
        if old.fault
    ]


def unread_warning(ctx: Context) -> list[str]:
    """Return a warning that names the first images that could not be read again, or no lines."""
    lines = unread(ctx)
    if not lines:
        return []
    summary = (
        f"{counted(len(lines), 'image')} could not be read again after the upgrade. "
        "A window that was cut before is still searched, and is wrong if its file was linear."
    )
    if len(lines) > _NAMED_AT_MOST:
        return [summary, *lines[:_NAMED_AT_MOST], f"…and {len(lines) - _NAMED_AT_MOST:,} more"]
    return [summary, *lines]


def _read_header(files: Files, sample: Sample) -> _Original | _Unread:
    try:
        photograph = Photograph(files.source_of(sample))
    except ImageError as error:
        return _Unread(sample, error.cause)
    except (LaidlineError, OSError):
        kind = "linked original" if sample.linked else "original"
        return _Unread(sample, f"its {kind} is missing or changed. Put it back, or add it again.")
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


def _cut_again(files: Files, original: _Original, frame: Frame) -> Sample | _Unread:
    """Return the sample as it should be, which is the same one if its window is right."""
    sample = original.sample
    if original.is_plain and not original.was_a_preview:
        return sample
    try:
        if original.was_a_preview:
            sample = _in_full_picture(original, frame)
        pixels = window.cut(Photograph(files.source_of(sample)), sample.box, frame)
    except LaidlineError as error:
        return _Unread(original.sample, error.cause)
    if sample == original.sample and _is_stored(files, sample.window, pixels):
        return sample
    key = window.window_key(sample.sha256, sample.box, frame)
    files.save_window(key, pixels, thumbnail(pixels))
    return replace(sample, window=key)


def _cut_all(
    files: Files, originals: Sequence[_Original], frame: Frame, progress: Progress
) -> list[Sample | _Unread]:
    results: list[Sample | _Unread] = []
    for result in in_threads(lambda original: _cut_again(files, original, frame), originals):
        results.append(result)
        progress("Cutting windows again", len(results), len(originals))
    return results


def _reread(
    ctx: Context, listing: Listing, due: Sequence[OldWindow], progress: Progress
) -> list[str]:
    """Read one collection's old samples again, and return what changed, in sentences."""
    collection = listing.collection
    files = ctx.workspace.files
    assert collection.frame is not None
    samples = [listing.samples[listing.position(old.sample_key)] for old in due]
    headers: list[_Original | _Unread] = []
    for header in in_threads(lambda sample: _read_header(files, sample), samples):
        headers.append(header)
        progress("Reading headers", len(headers), len(samples))
    originals = [header for header in headers if isinstance(header, _Original)]
    is_whole = len(originals) == len(listing.samples)

    frame = _frame_for(collection.frame, originals) if is_whole else collection.frame
    results = _cut_all(files, originals, frame, progress)
    if frame != collection.frame and any(isinstance(result, _Unread) for result in results):
        frame = collection.frame  # the windows that stay would not fit the new one
        results = _cut_all(files, originals, frame, progress)
    stated = _agreed_scale(frame, originals) if is_whole and frame.um_per_px is None else None

    pairs = [
        (original.sample, result)
        for original, result in zip(originals, results, strict=True)
        if isinstance(result, Sample)
    ]
    changes = [(old, new) for old, new in pairs if old != new]
    failures = [each for each in (*headers, *results) if isinstance(each, _Unread)]
    if not pairs and all(old.fault for old in due):
        return []  # nothing has come back since the last try

    notes = []
    settings: dict[str, object] = {"frame": frame}
    if changes:
        notes.append(f"Cut {counted(len(changes), 'window')} again, from files that were misread")
    if frame != collection.frame:
        notes.append(f"Its images were previews, and are now {frame.width}×{frame.height} pixels")
    if stated:
        settings["frame"] = replace(frame, um_per_px=stated.um_per_px)
        settings["scale_source"] = stated.source
        notes.append(f"Took {stated.um_per_px:g} µm a pixel from its files' {stated.source}")
    with ctx.workspace.writing() as db:
        old_windows.confirm(db, [old.window for old, new in pairs if old == new])
        old_windows.set_faults(db, {each.sample.window: each.fault for each in failures})
        old_windows.replace_windows(db, changes)
        if notes:
            is_reframed = settings["frame"] != collection.frame
            collections.update(db, collection.key, **(settings if is_reframed else {}))
        for note in notes:
            history.note(db, "Laidline", collection.key, note)
    return [f"{collection.name}: {note}." for note in notes]


def catch_up(ctx: Context, progress: Progress = silent, *, retry: bool = False) -> list[str]:
    """Bring every collection's windows up to today's reading, and return what changed.

    With `retry`, originals that were missing are looked for again. With nothing to do, it costs
    one remembered query.
    """

    def due() -> list[OldWindow]:
        return [old for old in _old_windows(ctx) if retry or old.fault is None]

    if not due():
        return []
    notes = []
    with explained(ctx.workspace.root), ctx.workspace.lock(LOCK, wait_s=-1):
        for collection in ctx.collections():
            listing = ctx.listing(collection.name)
            own = [old for old in due() if listing.has(old.sample_key)]
            if own:
                notes += _reread(ctx, listing, own, progress)
    return notes
