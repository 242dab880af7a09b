"""Cut again the windows that an earlier release cut from a wrong reading of their files.

A window that is right keeps its key, and with it its vectors. Most files need only their header
read. A window whose original is missing is kept, and named until the original is back.
"""

from collections.abc import Sequence
from dataclasses import replace

from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.progress import Progress, silent
from laidline.store import collections, history, old_windows
from laidline.store.old_windows import OldWindow
from laidline.store.workspace import explained
from laidline.workflows.context import Context
from laidline.workflows.measuring.recutting import recut

LOCK = "rereading"
"""Held from the first new window file until its row is written."""
_NAMED_AT_MOST = 20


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


def _reread(
    ctx: Context, listing: Listing, due: Sequence[OldWindow], progress: Progress
) -> list[str]:
    """Read one collection's old samples again, and return what changed, in sentences."""
    collection = listing.collection
    samples = [listing.samples[listing.position(old.sample_key)] for old in due]
    result = recut(ctx.workspace.files, listing, samples, progress)
    if len(result.unread) == len(due) and all(old.fault for old in due):
        return []  # nothing has come back since the last try

    notes = []
    settings: dict[str, object] = {}
    frame, stated = result.frame, result.stated_scale
    if result.changes:
        windows = counted(len(result.changes), "window")
        notes.append(f"Cut {windows} again, from files that were misread")
    if frame != collection.frame:
        settings["frame"] = frame
        notes.append(f"Its images were previews, and are now {frame.width}×{frame.height} pixels")
    if stated:
        settings["frame"] = replace(frame, um_per_px=stated.um_per_px)
        settings["scale_source"] = stated.source
        notes.append(f"Took {stated.um_per_px:g} µm a pixel from its files' {stated.source}")
    with ctx.workspace.writing() as db:
        old_windows.confirm(db, [sample.window for sample in result.right])
        old_windows.set_faults(db, {each.sample.window: each.fault for each in result.unread})
        old_windows.replace_windows(db, result.changes)
        if notes:
            collections.update(db, collection.key, **settings)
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
