"""Cut again, from their originals, the samples that an earlier release cut.

Each gains its area. A window that was read rightly keeps its key, and with it its vectors. A sample
whose original is missing is searched by the window that it has, until the original is back.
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
from laidline.progress import Progress, silent
from laidline.store import collections, history, outdated
from laidline.store.files import Files
from laidline.store.outdated import Outdated
from laidline.store.workspace import explained
from laidline.workflows.context import Context
from laidline.workflows.measuring import cuts
from laidline.workflows.measuring.vectors import frame_of
from laidline.workflows.threads import in_threads

LOCK = "upgrading"
"""Held from the first new file until its row is written."""
_NAMED_AT_MOST = 20


@dataclass(frozen=True, kw_only=True)
class _Renewed:
    """A sample as it is cut today, and what its original says of itself."""

    old: Sample
    new: Sample
    width: int
    height: int
    stated_scale: StatedScale | None

    @property
    def was_a_preview(self) -> bool:
        """Whether release 0.1 cut the sample from a preview, of another size than the picture."""
        return (self.width, self.height) != (self.old.width, self.old.height)


def _in_full_picture(sample: Sample, width: int, height: int, frame: Frame) -> Sample:
    """Return a sample that was cut from a preview, with its place in the full picture."""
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


def _renewed(files: Files, old: Sample, frame: Frame) -> _Renewed | str:
    """Cut a sample again, or return why its original cannot be read."""
    try:
        photograph = Photograph(files.source_of(old))
        size = (photograph.width, photograph.height)
        new = old if size == (old.width, old.height) else _in_full_picture(old, *size, frame)
        made = cuts.cut(photograph, new.box, frame)
    except ImageError as error:
        return error.cause
    except (LaidlineError, OSError):
        kind = "linked original" if old.linked else "original"
        return f"its {kind} is missing or changed. Put it back, or add it again."
    stored = cuts.stored(files, old.window) if new == old else None
    was_right = stored is not None and np.array_equal(stored, made.window)
    new = (cuts.keep_area if was_right else cuts.keep)(files, new, frame, made)
    return _Renewed(
        old=old, new=new, width=size[0], height=size[1], stated_scale=photograph.stated_scale
    )


def _renew_all(
    files: Files, samples: Sequence[Sample], frame: Frame, progress: Progress
) -> tuple[list[_Renewed], dict[str, str]]:
    """Return the samples that were cut again, and by window key why the others were not."""
    renewed = []
    faults = {}
    results = in_threads(lambda sample: _renewed(files, sample, frame), samples)
    for done, (sample, result) in enumerate(zip(samples, results, strict=True), 1):
        if isinstance(result, str):
            faults[sample.window] = result
        else:
            renewed.append(result)
        progress("Reading the originals again", done, len(samples))
    return renewed, faults


def _frame_of_full_pictures(old: Frame, renewed: Sequence[_Renewed]) -> Frame:
    """Return the frame that a collection of previews should have had, or else the old one."""
    sizes = [(each.width, each.height) for each in renewed]
    new = window.frame_for(sizes, old.um_per_px)
    is_of_previews = all(each.was_a_preview for each in renewed)
    return new if new and is_of_previews and all(new.has_size(*size) for size in sizes) else old


def _overlooked_scale(frame: Frame, renewed: Sequence[_Renewed]) -> StatedScale | None:
    """Return the one scale that the files state, if release 0.1 added them and so read none."""
    olds = (each.old for each in renewed)
    if frame.um_per_px or any(old.window != window.first_key(old, frame) for old in olds):
        return None
    commonest = scales.commonest_stated(frame, renewed, Scale())
    stated = [each.stated_scale.um_per_px for each in renewed if each.stated_scale]
    if commonest and all(scales.agree(each, commonest.um_per_px) for each in stated):
        return commonest
    return None


def _upgrade(
    ctx: Context, listing: Listing, due: Sequence[Outdated], progress: Progress
) -> list[str]:
    """Cut one collection's outdated samples again, and return what changed, in sentences."""
    files = ctx.workspace.files
    samples = [listing.samples[listing.position(each.sample_key)] for each in due]
    frame = old_frame = frame_of(listing)
    renewed, faults = _renew_all(files, samples, frame, progress)
    if not renewed and all(each.fault for each in due):
        return []  # nothing has come back since the last try

    notes = []
    settings: dict[str, object] = {}
    is_whole = len(renewed) == len(listing.samples)
    if is_whole and (full := _frame_of_full_pictures(frame, renewed)) != frame:
        again, unread = _renew_all(files, samples, full, progress)
        if not unread:
            renewed, frame = again, full
            settings["frame"] = frame
            notes.append(f"Its images were previews, and are now {full.width}×{full.height} pixels")
    if misread := sum(each.new.window != each.old.window for each in renewed):
        notes.append(f"Cut {counted(misread, 'window')} again, from files that were misread")
    if is_whole and (stated := _overlooked_scale(old_frame, renewed)):
        settings["frame"] = replace(frame, um_per_px=stated.um_per_px)
        settings["scale_source"] = stated.source
        notes.append(f"Took {stated.um_per_px:g} µm a pixel from its files' {stated.source}")

    collection = listing.collection
    with ctx.workspace.writing() as db:
        outdated.set_faults(db, faults)
        outdated.renew(db, [(each.old, each.new) for each in renewed])
        collections.update(db, collection.key, **settings)
        for note in notes:
            history.note(db, "Laidline", collection.key, note)
    return [f"{collection.name}: {note}." for note in notes]


def _visible(ctx: Context) -> list[Outdated]:
    keys = {collection.key for collection in ctx.collections()}
    return [each for each in outdated.samples(ctx.workspace) if each.collection_key in keys]


def catch_up(ctx: Context, progress: Progress = silent, *, retry: bool = False) -> list[str]:
    """Cut every outdated sample again, and return what changed besides its gaining an area.

    With `retry`, originals that were missing are looked for again. With nothing to do, it costs
    one remembered query.
    """

    def due() -> list[Outdated]:
        return [each for each in _visible(ctx) if retry or each.fault is None]

    if not due():
        return []
    notes = []
    with explained(ctx.workspace.root), ctx.workspace.lock(LOCK, wait_s=-1):
        for collection in ctx.collections():
            listing = ctx.listing(collection.name)
            if own := [each for each in due() if listing.has(each.sample_key)]:
                notes += _upgrade(ctx, listing, own, progress)
    return notes


def count_due(ctx: Context) -> int:
    """Return how many images have yet to be read again. Until then, nothing may be compared."""
    return sum(each.fault is None for each in _visible(ctx))


def unread_warning(ctx: Context) -> list[str]:
    """Return a warning that names the first images that could not be read again, or no lines."""
    names = {collection.key: collection.name for collection in ctx.collections()}
    lines = [
        f"{names[each.collection_key]}: {each.file}: {each.fault}"
        for each in _visible(ctx)
        if each.fault
    ]
    if not lines:
        return []
    summary = (
        f"{counted(len(lines), 'image')} could not be read again after the upgrade. Until then, "
        "only the window that was cut before is searched."
    )
    if len(lines) > _NAMED_AT_MOST:
        return [summary, *lines[:_NAMED_AT_MOST], f"…and {len(lines) - _NAMED_AT_MOST:,} more"]
    return [summary, *lines]
