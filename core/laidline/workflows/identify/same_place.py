"""Try whether a query shows the very same place as one of its closest references."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from laidline.cache import derived
from laidline.domain.capture import Capture
from laidline.domain.finding import Neighbour
from laidline.domain.geometry import Frame
from laidline.domain.listing import Listing
from laidline.domain.same_sheet import Outcome, Overlay, SamePlace
from laidline.errors import LaidlineError
from laidline.imaging.window import Window
from laidline.workflows.context import Context
from laidline.workflows.measuring import cuts
from laidline.workflows.measuring.vectors import frame_of

MOST_PAIRS = 3
"""Another capture of the very same place is among the closest of all."""


@derived
def _overlay(
    first: Window, second: Window, zoom: float, um_per_px: float | None, pictured: bool
) -> Overlay:
    from laidline.surface.same_sheet import lay_over

    own, other = (np.divide(each, 65535, dtype=np.float32) for each in (first, second))
    return lay_over(own, other, [zoom], um_per_px=um_per_px, quick=True, pictured=pictured)


def _widest(window: Window, area: Window | None, frame: Frame) -> tuple[Window, int]:
    """Return as much of a frame as is at hand, and how many times it is reduced."""
    return (window, 1) if area is None else (area, frame.reduction)


def _laid_over(
    ctx: Context, listing: Listing, query: Capture, sample_key: int, *, pictured: bool
) -> Overlay:
    frame, files = frame_of(listing), ctx.workspace.files
    sample = listing.samples[listing.position(sample_key)]
    own, own_reduction = _widest(query.window, query.area, frame)
    stored = files.load_window(sample.window), cuts.load_area(files, sample)
    other, other_reduction = _widest(*stored, frame)
    um_per_px = frame.um_per_px and frame.um_per_px * own_reduction
    return _overlay(own, other, own_reduction / other_reduction, um_per_px, pictured)


def among(
    ctx: Context, listing: Listing, sheet: Sequence[Capture], closest: Sequence[Neighbour]
) -> SamePlace | None:
    """Return the first of the closest references that shows the same place as a capture does."""
    pairs = [
        (number, query, reference)
        for reference in closest
        if listing.has(reference.sample_key)
        for number, query in enumerate(sheet)
        if query.view == reference.view or all(each.view != reference.view for each in sheet)
    ]
    for number, query, reference in pairs[:MOST_PAIRS]:
        with suppress(LaidlineError):  # a damaged window must not cost the search its answer
            overlay = _laid_over(ctx, listing, query, reference.sample_key, pictured=False)
            if overlay.same:
                return SamePlace(
                    capture=number,
                    name=query.name,
                    reference=reference.id,
                    sample_key=reference.sample_key,
                    overlay=overlay,
                )
    return None


def with_proof(
    ctx: Context, listing: Listing, sheet: Sequence[Capture], found: SamePlace | None
) -> SamePlace | None:
    """Return the same with its pictures, which only a page or a report needs. A copy gets none."""
    if found is None or found.overlay.outcome is Outcome.COPY or not listing.has(found.sample_key):
        return found
    overlay = _laid_over(ctx, listing, sheet[found.capture], found.sample_key, pictured=True)
    return replace(found, overlay=overlay)
