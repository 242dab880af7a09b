"""A query's window and area, cut at the references' scale, and checked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from laidline.domain.capture import Capture, Fault
from laidline.domain.filenames import view_of, without_view
from laidline.domain.geometry import Frame, Scale, StatedScaleChoice
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.domain.text import find
from laidline.identify.checks import Difference, differences, faults
from laidline.imaging import scales, window
from laidline.imaging.decode import Photograph, Source
from laidline.methods.base import Method, Vectors, Windows
from laidline.store.files import sha256_of
from laidline.workflows.context import Context
from laidline.workflows.measuring import cuts, twins, vectors
from laidline.workflows.measuring.vectors import frame_of

UNNAMED = "unnamed"
"""What the user calls the rig of images that were added without one."""
USUAL = 200
"""How many of a collection's images show what is usual for it."""


def implied_rig(
    references: Listing, width: int, height: int, own_scale: float | None
) -> str | None:
    """Return the rig that gave images of this size and scale, if only one did."""
    size = sorted((width, height))
    rigs = {
        rig
        for rig, rig_width, rig_height, scale in references.rigs
        if sorted((rig_width, rig_height)) == size and scale == own_scale
    }
    return rigs.pop() if len(rigs) == 1 else None


def on_rig(references: Listing, query: Capture, name: str) -> Capture:
    """Return the capture as taken on a named rig. A name that the references lack is another."""
    rigs = {rig or UNNAMED: rig for rig, *_ in references.rigs}
    rig = rigs.get(find(name or UNNAMED, rigs) or "")
    return replace(query, rig=rig, rig_is_assumed=False)


def _on_likely_rig(references: Listing, query: Capture, own_scale: float | None) -> Capture:
    """Tell the rig by the image's size and scale, or else, as for a crop, by its scale alone."""
    rig = implied_rig(references, query.width, query.height, own_scale)
    rigs_at_its_scale = {name for name, _, _, scale in references.rigs if scale == own_scale}
    if rig is None and len(rigs_at_its_scale) == 1:
        return replace(query, rig=rigs_at_its_scale.pop(), rig_is_assumed=True)
    return replace(query, rig=rig)


def capture(
    references: Listing,
    name: str,
    source: Source,
    scale: Scale,
    centre: tuple[float, float] | None = None,
) -> Capture:
    """Read an image, and cut the window that covers as much paper as the references' do.

    Raises `ImageError` with the cause, or `UnknownScaleError` where the user must be asked.
    """
    frame = frame_of(references)
    photograph = Photograph(source)
    window.check_size(photograph.width, photograph.height)
    settled = scales.settle(frame, photograph, scale, references.rigs)
    own_scale = settled.own_um_per_px
    box = window.place(frame, photograph.width, photograph.height, own_scale, centre)
    made = cuts.cut(photograph, box, frame)
    query = Capture(
        name=name,
        window=made.window,
        area=made.area,
        sha256=sha256_of(source),
        width=photograph.width,
        height=photograph.height,
        box=box,
        um_per_px=own_scale or frame.um_per_px,
        view=view_of(name),
        source=source,
        scale_note=settled.note,
    )
    return _on_likely_rig(references, query, own_scale)


def _have_equal_windows(one: Frame, other: Frame) -> bool:
    """Say whether a window of one frame covers as much paper, in as many pixels, as the other's."""
    if one.um_per_px is None:
        return one == other
    return replace(one, width=other.width, height=other.height) == other


def capture_of_sample(
    ctx: Context, references: Listing, home: Listing, sample: Sample, scale: Scale
) -> Capture:
    """Return a stored sample as a query. One from a collection of another frame is cut afresh."""
    files = ctx.workspace.files
    if _have_equal_windows(frame_of(home), frame_of(references)):
        query = Capture(
            name=sample.file,
            window=files.load_window(sample.window),
            area=cuts.load_area(files, sample),
            sha256=sample.sha256,
            width=sample.width,
            height=sample.height,
            box=sample.box,
            um_per_px=home.um_per_px(sample),
        )
        query = _on_likely_rig(references, query, sample.um_per_px)
    else:
        # Whether its file's own scale holds was settled when it was added.
        stored_scale = Scale(home.um_per_px(sample)) if scale == Scale() else scale
        settled = replace(stored_scale, stated=StatedScaleChoice.IGNORE)
        query = capture(
            references, sample.file, files.source_of(sample), settled, sample.box.centre
        )
    if sample.rig or references.has(sample.key):  # a rig that has a name is never guessed
        query = on_rig(references, query, sample.rig)
    return replace(query, view=sample.view, sample=sample, scale_note="")


def sheet_of(
    ctx: Context, references: Listing, home: Listing, id: str, scale: Scale | None = None
) -> list[Capture]:
    """Return a stored record as a query: every view of it, and every place in each view."""
    samples = sorted(home.samples_of[id], key=lambda sample: sample.view)
    return [capture_of_sample(ctx, references, home, s, scale or Scale()) for s in samples]


def by_sheet(queries: Sequence[Capture]) -> list[list[Capture]]:
    """Group captures into sheets: a record's samples, or uploads named alike but for their view."""
    sheets: dict[object, list[Capture]] = defaultdict(list)
    for number, query in enumerate(queries):
        if query.sample:
            sheets["record", query.sample.record].append(query)
        elif view_of(query.name):
            sheets["name", without_view(query.name)].append(query)
        else:
            sheets[number].append(query)
    return [sorted(own, key=lambda query: query.view) for own in sheets.values()]


def cleanest_centre(source: Source, side: int) -> tuple[float, float]:
    """Return the centre of the window of that side with the least ink and picture."""
    from laidline.imaging import cleanest

    return cleanest.cleanest_centre(Photograph(source), side)


@cache
def measurer() -> Method:
    """Return the method whose vectors say how an image was captured."""
    from laidline.methods.capture import CaptureMeasures

    return CaptureMeasures()


def measured_on_import() -> list[Method]:
    """Return what every search needs of each reference, whatever its method."""
    return [measurer(), twins.finder()]


def measures_of(ctx: Context, listing: Listing, samples: Sequence[Sample]) -> Vectors:
    """Return the capture measures of some of a collection's images."""
    return vectors.matrix_of(ctx, listing, measurer(), samples=samples)


def usual_measures(ctx: Context, listing: Listing) -> Vectors:
    """Return the capture measures of a fair draw of a collection's images."""
    return measures_of(ctx, listing, vectors.fair_draw(listing, USUAL))


@dataclass(frozen=True, kw_only=True)
class CaptureCheck:
    """How a query was captured, beside the references."""

    measures: Vectors
    faults: list[Fault]
    differences: list[Difference]
    marked: list[tuple[float, float, float]]
    """The left, top and side of each tile that holds a mark, as shares of the window."""


def check(ctx: Context, references: Listing, one: Windows, turn: int = 0) -> CaptureCheck:
    """Find what is wrong with the capture of one window, and how it is unlike every reference."""
    from laidline.methods.capture import marked_tiles

    own = measurer().describe(one)[0]
    usual = usual_measures(ctx, references)
    found = faults(own, usual, turn)
    return CaptureCheck(
        measures=own,
        faults=found,
        differences=differences(own, usual, turn),
        marked=marked_tiles(one) if found else [],
    )


def faults_of_stored(
    ctx: Context, listing: Listing, samples: Sequence[Sample]
) -> list[list[Fault]]:
    """Return what is wrong with each sample's capture, beside the rest of its collection."""
    own = measures_of(ctx, listing, samples)
    usual = usual_measures(ctx, listing)
    return [faults(row, usual) for row in own]
