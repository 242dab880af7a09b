"""Move windows and set scales. New windows are cut first, then all rows change at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from laidline.domain.actors import Role
from laidline.domain.geometry import Frame
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.errors import ImageError, LaidlineError
from laidline.imaging import window
from laidline.imaging.decode import Photograph
from laidline.imaging.scales import check_scale
from laidline.progress import Progress, silent
from laidline.store import collections, contents, history
from laidline.workflows.context import Context
from laidline.workflows.measuring import cuts, old_cuts
from laidline.workflows.measuring.captures import cleanest_centre
from laidline.workflows.measuring.vectors import frame_of
from laidline.workflows.threads import in_threads


@contextmanager
def changing(ctx: Context, collection: str, wait_s: float = 3) -> Iterator[Listing]:
    """Give a collection as it is now, and keep others from changing its images meanwhile."""
    ctx.require(Role.EDITOR, "change a window or a scale")
    with ctx.workspace.changing_images(wait_s=wait_s):
        old_cuts.catch_up(ctx)
        yield ctx.listing(collection)


def recut(
    ctx: Context, sample: Sample, frame: Frame, centre: tuple[float, float] | None = None
) -> Sample:
    """Return a sample with the window that a frame gives it, cut and saved if that is a new one."""
    files = ctx.workspace.files
    try:
        box = window.place(
            frame, sample.width, sample.height, sample.um_per_px, centre or sample.box.centre
        )
        if window.is_key_of(sample.window, sample.sha256, box, frame):
            return sample
        made = cuts.cut(Photograph(files.source_of(sample)), box, frame)
    except ImageError as error:
        raise LaidlineError(f"Nothing was changed. {sample.file}: {error}") from error
    return cuts.keep(files, replace(sample, box=box), frame, made)


def _save(
    ctx: Context, listing: Listing, samples: Sequence[Sample], what: str, **settings: object
) -> None:
    key = listing.collection.key
    record = samples[0].record if len(samples) == 1 else ""
    with ctx.workspace.writing() as db:
        contents.put_samples(db, key, samples)
        collections.update(db, key, **settings)
        history.note(db, ctx.actor.name, key, what, [record])


def move_window(
    ctx: Context, collection: str, sample_key: int, centre: tuple[float, float] | None
) -> None:
    """Move a sample's window to `centre`, or with none, to where it holds the least ink."""
    with changing(ctx, collection) as listing:
        sample = listing.samples[listing.position(sample_key)]
        if centre is None:
            centre = cleanest_centre(ctx.workspace.files.source_of(sample), sample.box.side)
        moved = recut(ctx, sample, frame_of(listing), centre)
        _save(ctx, listing, [moved], f"Moved the window of {sample.file}")


def set_sample_scale(ctx: Context, collection: str, sample_key: int, um_per_px: float) -> None:
    """Set the scale of one image that was captured at another magnification than the rest."""
    check_scale(um_per_px)
    with changing(ctx, collection) as listing:
        frame = frame_of(listing)
        sample = listing.samples[listing.position(sample_key)]
        if frame.um_per_px is None:
            raise LaidlineError(
                "Set the collection's scale first, so that this image can be resampled to it."
            )
        own = None if um_per_px == frame.um_per_px else um_per_px
        scaled = recut(ctx, replace(sample, um_per_px=own), frame)
        _save(ctx, listing, [scaled], f"Set {sample.file} to {um_per_px:g} µm a pixel")


def _changed_frame(old: Frame, um_per_px: float | None, window_px: int | None) -> Frame:
    window_px = window_px or old.window_px
    reductions = dict(window.window_choices(old.height))
    if window_px not in reductions:
        raise LaidlineError(f"The window must be one of: {', '.join(map(str, reductions))} pixels.")
    return replace(
        old,
        window_px=window_px,
        reduction=reductions[window_px],
        um_per_px=um_per_px or old.um_per_px,
    )


def set_frame(
    ctx: Context,
    collection: str,
    um_per_px: float | None = None,
    window_px: int | None = None,
    progress: Progress = silent,
    wait_s: float = -1,
) -> None:
    """Set the collection's scale, its window, or both."""
    check_scale(um_per_px)
    with changing(ctx, collection, wait_s) as listing:
        old = frame_of(listing)
        frame = _changed_frame(old, um_per_px, window_px)
        samples = []
        for sample in in_threads(lambda each: recut(ctx, each, frame), listing.samples):
            samples.append(sample)
            progress("Cutting windows", len(samples), len(listing.samples))
        what = f"Set the window to {frame.window_px} pixels"
        if frame.um_per_px:
            what += f" at {frame.um_per_px:g} µm a pixel"
        scale_source = listing.collection.scale_source if frame.um_per_px == old.um_per_px else ""
        _save(ctx, listing, samples, what, frame=frame, scale_source=scale_source)
