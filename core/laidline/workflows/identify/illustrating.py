"""Give a finding its own copy of every picture, so that it outlives changes to its collection."""

from collections.abc import Sequence
from dataclasses import replace

from laidline.domain.capture import Capture
from laidline.domain.finding import Finding, Neighbour, QueryImage
from laidline.domain.surface import SurfaceComparison
from laidline.errors import LaidlineError
from laidline.imaging.decode import Photograph
from laidline.imaging.display import Zoomable, thumbnail
from laidline.reports.sections.pictures import place_of_view
from laidline.workflows.context import Context
from laidline.workflows.measuring import surfaces

PAGE_ONE_PX = 1024
"""The side of the two large pictures, which is over 300 dpi at their printed size."""


def _pictured(ctx: Context, finding: Finding, neighbour: Neighbour, *, large: bool) -> Neighbour:
    listing = ctx.listing(finding.searched.collection)
    if not listing.has(neighbour.sample_key):
        return neighbour
    files = ctx.workspace.files
    key = listing.samples[listing.position(neighbour.sample_key)].window
    if large:
        return replace(neighbour, picture=thumbnail(files.load_window(key), PAGE_ONE_PX))
    return replace(neighbour, picture=files.thumbnail(key).read_bytes())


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
    rows = [_pictured(ctx, finding, neighbour, large=False) for neighbour in finding.rows]
    finding = replace(finding, papers=rows) if finding.papers else replace(finding, matches=rows)
    if finding.judged:
        judged = _pictured(ctx, finding, finding.judged, large=for_page_one)
        finding = replace(finding, judged=judged)
    if finding.magnification:
        closest = _pictured(ctx, finding, finding.magnification.closest, large=for_page_one)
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
    if len(sheets) != 1 or not findings[0].captures:
        return [_with_neighbours(ctx, finding, for_page_one=False) for finding in findings]
    finding = _with_neighbours(ctx, findings[0], for_page_one=True)
    images = _enlarged(ctx, finding.captures, sheets[0])
    return [replace(finding, captures=images, surfaces=_surfaces(ctx, finding, sheets[0]))]
