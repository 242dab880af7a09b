"""A query's window, cut at the references' scale, and checked against their captures."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from laidline.analysis.captures import faults
from laidline.cache import derived
from laidline.domain.capture import Capture, Fault
from laidline.domain.filenames import view_of, without_view
from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.domain.text import find
from laidline.imaging import window
from laidline.imaging.decode import Photograph, Source
from laidline.methods.base import Method, Vectors, Windows
from laidline.methods.signature import SIGNATURE
from laidline.store.files import sha256_of
from laidline.workflows.context import Context
from laidline.workflows.measuring import vectors
from laidline.workflows.measuring.vectors import frame_of

UNNAMED = "unnamed"
"""What the user calls the rig of images that were added without one."""
USUAL = 200
"""How many of a collection's images show what is usual for it."""


def implied_rig(
    references: Listing, width: int, height: int, own_scale: float | None
) -> str | None:
    """An image of one rig's size and scale is taken to come from it, if only one rig fits."""
    size = sorted((width, height))
    rigs = {
        rig for rig, w, h, scale in references.rigs if sorted((w, h)) == size and scale == own_scale
    }
    return rigs.pop() if len(rigs) == 1 else None


def named_rig(references: Listing, name: str) -> str | None:
    rigs = {rig or UNNAMED: rig for rig, *_ in references.rigs}
    return rigs.get(find(name or UNNAMED, rigs) or "")


def capture(
    references: Listing,
    name: str,
    source: Source,
    scale: Scale,
    centre: tuple[float, float] | None = None,
) -> Capture:
    """Raises `ImageError` with the cause, or `UnknownScaleError` where the user must be asked."""
    window.check_scale(scale.um_per_px)
    frame, photograph = frame_of(references), Photograph(source)
    size = photograph.width, photograph.height
    window.check_size(*size)
    own = window.own_scale(frame, *size, scale)
    box = window.place(frame, *size, own, centre)
    pixels = window.cut(photograph, box, frame)
    rig = implied_rig(references, *size, own)
    rigs_at_its_scale = {name for name, _, _, um_per_px in references.rigs if um_per_px == own}
    rig_is_assumed = rig is None and len(rigs_at_its_scale) == 1
    if rig_is_assumed:
        rig = rigs_at_its_scale.pop()
    return Capture(
        name,
        pixels,
        sha256_of(source),
        *size,
        box,
        own or frame.um_per_px,
        view_of(name),
        rig,
        source=source,
        rig_is_assumed=rig_is_assumed,
    )


def capture_of_sample(
    ctx: Context, references: Listing, home: Listing, sample: Sample, scale: Scale
) -> Capture:
    """A stored sample as a query. One from a collection of another frame is cut afresh."""
    own, size = frame_of(home), (sample.width, sample.height)
    if own == frame_of(references):
        pixels, rig = (
            ctx.workspace.files.load_window(sample.window),
            implied_rig(references, *size, sample.um_per_px),
        )
        made = Capture(
            sample.file, pixels, sample.sha256, *size, sample.box, home.um_per_px(sample), rig=rig
        )
    else:
        scale = Scale(home.um_per_px(sample)) if scale == Scale() else scale
        made = capture(
            references, sample.file, ctx.workspace.files.source_of(sample), scale, sample.box.centre
        )
    if sample.rig or references.has(sample.key):  # a rig that has a name is never guessed
        made = replace(made, rig=named_rig(references, sample.rig), rig_is_assumed=False)
    return replace(made, view=sample.view, sample=sample)


def sheet_of(
    ctx: Context, references: Listing, home: Listing, id: str, scale: Scale | None = None
) -> list[Capture]:
    """Return a stored record as a query: every view of it, and every place in each view."""
    samples = sorted(home.samples_of[id], key=lambda sample: sample.view)
    return [capture_of_sample(ctx, references, home, s, scale or Scale()) for s in samples]


def measured_on_import() -> list[Method]:
    """Return what every search needs of each reference, whatever its method."""
    return [measurer(), SIGNATURE]


def by_sheet(queries: Sequence[Capture]) -> list[list[Capture]]:
    """A record's samples are one sheet. So are uploads whose names differ only in their view."""
    sheets: dict[object, list[Capture]] = defaultdict(list)
    for number, query in enumerate(queries):
        stem = without_view(query.name) if view_of(query.name) else number
        sheets[(query.sample.record,) if query.sample else stem].append(query)
    return [sorted(own, key=lambda query: query.view) for own in sheets.values()]


def cleanest_centre(source: Source, side: int) -> tuple[float, float]:
    from laidline.imaging import cleanest

    return cleanest.cleanest_centre(Photograph(source), side)


@cache
def measurer() -> Method:
    from laidline.methods.capture import CaptureMeasures

    return CaptureMeasures()


@derived
def _usual_windows(listing: Listing) -> list[str]:
    return sorted(set(listing.windows))[:USUAL]


def usual_measures(ctx: Context, listing: Listing) -> Vectors:
    keys = _usual_windows(listing)
    return vectors.matrix_of(ctx, listing, measurer(), windows=keys)


def faults_of(ctx: Context, references: Listing, query: Capture, turn: int = 0) -> list[Fault]:
    own = measurer().describe(Windows(query.window[None], frame_of(references).reduction))[0]
    return faults(own, usual_measures(ctx, references), turn)


def faults_of_stored(
    ctx: Context, listing: Listing, samples: Sequence[Sample]
) -> list[list[Fault]]:
    own = vectors.matrix_of(ctx, listing, measurer(), windows=[sample.window for sample in samples])
    usual = usual_measures(ctx, listing)
    return [faults(row, usual) for row in own]
