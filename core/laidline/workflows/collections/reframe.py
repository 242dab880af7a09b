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
from laidline.imaging.display import thumbnail
from laidline.progress import Progress, silent
from laidline.store import collections, contents, history
from laidline.store.workspace import explained
from laidline.workflows.context import Context
from laidline.workflows.measuring.captures import cleanest_centre
from laidline.workflows.measuring.vectors import frame_of
from laidline.workflows.threads import in_threads


@contextmanager
def changing(ctx: Context, collection: str, wait_s: float = 3) -> Iterator[Listing]:
    ctx.require(Role.EDITOR, "change a window or a scale")
    with explained(ctx.workspace.root), ctx.workspace.lock("images", wait_s):
        yield ctx.listing(collection)


def recut(
    ctx: Context, sample: Sample, frame: Frame, centre: tuple[float, float] | None = None
) -> Sample:
    try:
        size = sample.width, sample.height
        box = window.place(frame, *size, sample.um_per_px, centre or sample.box.centre)
        key, files = window.window_key(sample.sha256, box, frame), ctx.workspace.files
        if key != sample.window:
            pixels = window.cut(Photograph(files.source_of(sample)), box, frame)
            files.save_window(key, pixels, thumbnail(pixels))
    except ImageError as error:
        raise LaidlineError(f"Nothing was changed. {sample.file}: {error}") from error
    return replace(sample, box=box, window=key)


def _save(
    ctx: Context, listing: Listing, frame: Frame, samples: Sequence[Sample], what: str
) -> None:
    key = listing.collection.key
    with ctx.workspace.writing() as db:
        contents.put_samples(db, key, samples)
        collections.update(db, key, frame=frame)
        history.note(
            db, ctx.actor.name, key, what, [samples[0].record if len(samples) == 1 else ""]
        )


def move_window(
    ctx: Context, collection: str, sample_key: int, centre: tuple[float, float] | None
) -> None:
    """With no `centre`, to the place with the least ink and picture."""
    with changing(ctx, collection) as listing:
        frame, sample = frame_of(listing), listing.samples[listing.position(sample_key)]
        centre = centre or cleanest_centre(ctx.workspace.files.source_of(sample), sample.box.side)
        moved = recut(ctx, sample, frame, centre)
        _save(ctx, listing, frame, [moved], f"Moved the window of {sample.file}")


def set_sample_scale(ctx: Context, collection: str, sample_key: int, um_per_px: float) -> None:
    """For one image that was captured at another magnification than the rest."""
    window.check_scale(um_per_px)
    with changing(ctx, collection) as listing:
        frame, sample = frame_of(listing), listing.samples[listing.position(sample_key)]
        if frame.um_per_px is None:
            raise LaidlineError(
                "Set the collection's scale first, so that this image can be resampled to it."
            )
        own = None if um_per_px == frame.um_per_px else um_per_px
        scaled = recut(ctx, replace(sample, um_per_px=own), frame)
        _save(ctx, listing, frame, [scaled], f"Set {sample.file} to {um_per_px:g} µm a pixel")


def set_frame(
    ctx: Context,
    collection: str,
    um_per_px: float | None = None,
    window_px: int | None = None,
    progress: Progress = silent,
    wait_s: float = -1,
) -> None:
    """Set the collection's scale, its window, or both."""
    window.check_scale(um_per_px)
    with changing(ctx, collection, wait_s) as listing:
        old = frame_of(listing)
        reductions = dict(window.window_choices(old.height))
        if (window_px := window_px or old.window_px) not in reductions:
            raise LaidlineError(
                f"The window must be one of: {', '.join(map(str, reductions))} pixels."
            )
        frame = Frame(
            old.width, old.height, window_px, reductions[window_px], um_per_px or old.um_per_px
        )
        samples = []
        for sample in in_threads(lambda s: recut(ctx, s, frame), listing.samples):
            samples.append(sample)
            progress("Cutting windows", len(samples), len(listing.samples))
        scale = f" at {frame.um_per_px:g} µm a pixel" if frame.um_per_px else ""
        _save(ctx, listing, frame, samples, f"Set the window to {window_px} pixels{scale}")
