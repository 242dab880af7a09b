"""Give a finding its own copy of every picture, so that it outlives changes to its collection."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from laidline.domain.capture import Capture
from laidline.domain.finding import Finding, Neighbour, QueryImage
from laidline.domain.records import Sample
from laidline.domain.surface import SurfaceComparison
from laidline.domain.treatment import Step, Treatment
from laidline.errors import LaidlineError
from laidline.imaging.decode import Photograph, Source
from laidline.imaging.display import Zoomable, thumbnail
from laidline.reports.sections.pictures import place_of_view
from laidline.workflows.context import Context
from laidline.workflows.identify.same_place import with_proof
from laidline.workflows.measuring import surfaces

PAGE_ONE_PX = 1024
"""The side of the two large pictures, which is over 300 dpi at their printed size."""


def _is_retoned(source: Source) -> bool | None:
    try:
        return Photograph(source).is_retoned
    except LaidlineError:
        return None


def _was_retoned(ctx: Context, sample: Sample, *, of_one_sheet: bool) -> bool | None:
    """Return whether a stored image's tone curve was changed, or None if its file cannot say.

    A linked original is read whole to be checked, which is too slow for the hundreds in a study.
    """
    if sample.linked and not of_one_sheet:
        return None
    try:
        return _is_retoned(ctx.workspace.files.source_of(sample))
    except LaidlineError:  # a linked original may have moved, and a pack has none
        return None


def _cut(sample: Sample, window_px: int, retoned: bool | None) -> Treatment:
    side = sample.box.side
    treatment = Treatment().then(Step.RETONED, retoned)
    treatment = treatment.then(Step.CROPPED, side < max(sample.width, sample.height))
    return treatment.then(Step.RESAMPLED, side != window_px)


def _pictured(
    ctx: Context, finding: Finding, neighbour: Neighbour, *, of_one_sheet: bool, large: bool
) -> Neighbour:
    listing = ctx.listing(finding.searched.collection)
    if not listing.has(neighbour.sample_key):
        return neighbour
    files = ctx.workspace.files
    sample = listing.samples[listing.position(neighbour.sample_key)]
    if large:
        picture = thumbnail(files.load_window(sample.window), PAGE_ONE_PX)
    else:
        picture = files.thumbnail(sample.window).read_bytes()
    retoned = _was_retoned(ctx, sample, of_one_sheet=of_one_sheet)
    cut = _cut(sample, finding.searched.window_px, retoned)
    return replace(neighbour, picture=picture, cut=cut)


def _with_tones(
    ctx: Context, finding: Finding, uploads: Mapping[str, Source], *, of_one_sheet: bool
) -> Finding:
    """Record whether each capture's tone curve was changed. `uploads` are keyed by SHA-256."""

    def retoned(image: QueryImage) -> bool | None:
        if image.sha256 in uploads:
            return _is_retoned(uploads[image.sha256])
        if image.sample_key is None:
            return None
        _, sample = ctx.locate(image.sample_key)
        return _was_retoned(ctx, sample, of_one_sheet=of_one_sheet)

    images = [replace(image, retoned=retoned(image)) for image in finding.captures]
    return replace(finding, captures=images)


def _overview(ctx: Context, capture: Capture) -> bytes:
    """Return the whole photograph, or nothing if the window is all of it or it cannot be had."""
    if capture.box.side == capture.width == capture.height:
        return b""
    try:
        source = capture.source
        if source is None and capture.sample:
            source = ctx.workspace.files.source_of(capture.sample)
        return Zoomable(Photograph(source)).overview() if source else b""
    except LaidlineError:  # a linked original may have moved, and a pack has none
        return b""


def _enlarged(
    ctx: Context, images: Sequence[QueryImage], sheet: Sequence[Capture]
) -> list[QueryImage]:
    return [
        replace(
            image,
            picture=thumbnail(capture.window, PAGE_ONE_PX),
            overview=_overview(ctx, capture) if len(sheet) == 1 else b"",
        )
        for image, capture in zip(images, sheet, strict=True)
    ]


def _with_neighbours(ctx: Context, finding: Finding, *, for_page_one: bool) -> Finding:
    pictured = partial(_pictured, ctx, finding, of_one_sheet=for_page_one)
    rows = [pictured(neighbour, large=False) for neighbour in finding.rows]
    finding = replace(finding, papers=rows) if finding.papers else replace(finding, matches=rows)
    if finding.judged:
        judged = pictured(finding.judged, large=for_page_one)
        finding = replace(finding, judged=judged)
    if finding.magnification:
        closest = pictured(finding.magnification.closest, large=for_page_one)
        finding = replace(finding, magnification=replace(finding.magnification, closest=closest))
    return finding


def _surfaces(ctx: Context, finding: Finding, sheet: Sequence[Capture]) -> SurfaceComparison | None:
    """Measure the query beside its closest paper, unless the query's scale is in doubt."""
    listing = ctx.listing(finding.searched.collection)
    closest = finding.closest
    if closest is None or finding.magnification or not listing.has(closest.sample_key):
        return None
    query = sheet[place_of_view(finding, closest)]
    reference = listing.samples[listing.position(closest.sample_key)]
    return surfaces.compare(ctx, listing, query.name, query.window, reference, finding.turn)


def illustrated(
    ctx: Context, findings: Sequence[Finding], sheets: Sequence[Sequence[Capture]] = ()
) -> list[Finding]:
    """Return the findings with a picture of every neighbour.

    `sheets` are their queries. If there is just one, it and its closest paper get pictures that
    are large enough for a report's first page, and their surfaces are measured.
    """
    of_one_sheet = len(sheets) == 1 and bool(findings[0].captures)
    uploads = {each.sha256: each.source for sheet in sheets for each in sheet if each.source}
    findings = [_with_tones(ctx, each, uploads, of_one_sheet=of_one_sheet) for each in findings]
    if not of_one_sheet:
        return [_with_neighbours(ctx, finding, for_page_one=False) for finding in findings]
    finding = _with_neighbours(ctx, findings[0], for_page_one=True)
    images = _enlarged(ctx, finding.captures, sheets[0])
    listing = ctx.listing(finding.searched.collection)
    finding = replace(finding, same_place=with_proof(ctx, listing, sheets[0], finding.same_place))
    return [replace(finding, captures=images, surfaces=_surfaces(ctx, finding, sheets[0]))]
