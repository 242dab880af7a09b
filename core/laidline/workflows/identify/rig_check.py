"""Check a rig by several captures of one sheet, and say in one sentence what to change."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis import rig
from laidline.analysis.captures import faults
from laidline.analysis.rig_aspects import Aspect, Reading, aspects_of
from laidline.domain.capture import Capture
from laidline.errors import LaidlineError
from laidline.imaging.decode import Photograph
from laidline.methods.base import Windows
from laidline.methods.capture import Measures
from laidline.methods.signature import SIGNATURE, same_capture
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration
from laidline.workflows.measuring import captures
from laidline.workflows.measuring.spaces import Space
from laidline.workflows.measuring.vectors import frame_of

LEAST_CAPTURES = 3
MOST_CAPTURES = 12

_READABLE_SHADOWS = 0.1
_MOST_RIVALS = 5
_FRAME_PX = 200


@dataclass(frozen=True, kw_only=True)
class RigCheck:
    """The whole result. Its distances are as Search shows them."""

    readings: Sequence[Reading]
    aspects: Sequence[Aspect]
    between_captures: Sequence[float]
    between_papers: Sequence[float]
    """From each of some reference papers to the closest other one."""

    @property
    def to_change(self) -> list[Aspect]:
        """The aspects that are not good, in the order in which to mend them."""
        return [aspect for aspect in self.aspects if aspect.is_good is False]

    @property
    def sentence(self) -> str:
        """The conclusion: good enough, or the first thing to change."""
        if self.to_change:
            return f"To get reliable results, {self.to_change[0].advice}."
        if self.aspects[-1].is_good is None:
            return "The captures look good enough, but this collection is too small to say more."
        return "The rig is good enough to tell the papers of this collection apart."


def _evenness(capture: Capture) -> float:
    if capture.source is None:
        return rig.evenness(capture.window.astype(np.float32) / np.float32(65535))
    photograph = Photograph(capture.source)
    shrink = max(min(photograph.width, photograph.height) // _FRAME_PX, 1)
    return rig.evenness(photograph.grey(0, 0, photograph.width, photograph.height, shrink))


def _readings(
    ctx: Context, space: Space, sheet: Sequence[Capture], windows: Windows, typical: int
) -> list[Reading]:
    rows = captures.measurer().describe(windows)
    usual = captures.usual_measures(ctx, space.listing)
    finest = Measures.of(rows).fineness.max()
    enlarged = [rig.enlarged(capture.window, windows.reduction) for capture in sheet]
    readings = []
    for capture, row, vectors in zip(sheet, rows, enlarged, strict=True):
        own = Measures.of(row)
        degrees = float(np.angle(own.shadows, deg=True)) / 2
        reading = Reading(
            name=capture.name,
            evenness=_evenness(capture),
            detail=float(np.exp((own.fineness - finest) / 2)),
            tone=float(own.tone),
            clipped=float(own.clipped),
            light_degrees=degrees if abs(own.shadows) > _READABLE_SHADOWS else None,
            magnification=rig.magnification([(vectors, enlarged[typical])]),
            um_per_px=capture.um_per_px,
            faults=frozenset(fault.name for fault in faults(row, usual) if fault.blocks),
        )
        readings.append(reading)
    return readings


def _repeatability(
    space: Space, windows: Windows, spread: float, between_papers: Sequence[float], rivals: int
) -> Aspect:
    name = "Repeatability"
    signatures = SIGNATURE.describe(windows)
    if np.triu(same_capture(signatures, signatures), 1).any():
        seen = "Two captures show the very same spot, so they agree more than a search would."
        advice = "move the sheet between captures, and check again"
        return Aspect(name=name, seen=seen, is_good=False, advice=advice)
    seen = f"The captures lie {spread:.2f} apart."
    if len(between_papers) < LEAST_CAPTURES:
        seen += f" {space.listing.collection.name} has too few papers to compare that with."
        return Aspect(name=name, seen=seen, is_good=None, advice="")
    usual = float(np.median(between_papers))
    return Aspect(
        name=name,
        seen=f"{seen} A reference paper lies about {usual:.2f} from the closest other one.",
        # If this sheet's own repeats are among the references, they are a few such rivals.
        is_good=spread < usual or rivals <= min(_MOST_RIVALS, len(between_papers) // 5),
        advice="fix the lamp and the sheet's orientation, and hold the sheet flat, since these "
        "captures of it differ as much as different papers do",
    )


def check(ctx: Context, space: Space, sheet: Sequence[Capture]) -> RigCheck:
    """Judge a rig by 3 to 12 captures of one sheet, at different places, beside a collection."""
    if not LEAST_CAPTURES <= len(sheet) <= MOST_CAPTURES:
        raise LaidlineError(
            f"The check takes {LEAST_CAPTURES} to {MOST_CAPTURES} captures of one sheet, and "
            f"there are {len(sheet)}."
        )
    listing = space.listing
    windows = Windows(np.stack([capture.window for capture in sheet]), frame_of(listing).reduction)
    points = space.describe(windows)
    distances = space.between(points, points)
    between_captures = distances[np.triu_indices(len(sheet), 1)]
    spread = float(np.median(between_captures))
    typical = int(distances.sum(axis=1).argmin())
    is_rival = np.median(space.between(points, space.points), axis=0) < spread
    rivals = len(np.unique(space.layout.sheets[is_rival]))
    between_papers = calibration.usual_nearest(space, calibration.usual_case(listing))

    readings = _readings(ctx, space, sheet, windows, typical)
    return RigCheck(
        readings=readings,
        aspects=[
            *aspects_of(readings),
            _repeatability(space, windows, spread, between_papers, rivals),
        ],
        between_captures=between_captures.tolist(),
        between_papers=between_papers,
    )
