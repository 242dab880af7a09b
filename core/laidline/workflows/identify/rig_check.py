"""Check a rig by several captures of one sheet, and say in one sentence what to change."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis import rig
from laidline.analysis.rig_aspects import Aspect, Reading, aspects_of
from laidline.domain.capture import Capture
from laidline.errors import LaidlineError
from laidline.identify.checks import faults
from laidline.identify.references import Points
from laidline.imaging.decode import Photograph
from laidline.methods.base import Distances, Windows
from laidline.methods.capture import Measures
from laidline.methods.spot import SPOT, same_spot
from laidline.workflows.context import Context
from laidline.workflows.measuring import areas, captures
from laidline.workflows.measuring.spaces import Space

LEAST_CAPTURES = 3
MOST_CAPTURES = 12

_READABLE_SHADOWS = 0.1
_MOST_RIVALS = 5
"""So many papers may lie nearer a capture than its fellows do, or fewer in a small collection.
One always may, since the sheet may be among the references."""
_LEAST_PAPERS = 5
_SHOWN_PAPERS = 100
_FRAME_PX = 200


@dataclass(frozen=True, kw_only=True)
class RigCheck:
    """The whole result. Its distances are as Search shows them."""

    readings: Sequence[Reading]
    aspects: Sequence[Aspect]
    between_captures: Sequence[float]
    to_papers: Sequence[float]
    """From the captures to each of the closest reference papers, in order."""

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
    variants = [rig.variants(capture.window, windows.reduction) for capture in sheet]
    readings = []
    for capture, row, vectors in zip(sheet, rows, variants, strict=True):
        own = Measures.of(row)
        degrees = float(np.angle(own.shadows, deg=True)) / 2
        reading = Reading(
            name=capture.name,
            evenness=_evenness(capture),
            detail=float(np.exp((own.fineness - finest) / 2)),
            tone=float(own.tone),
            clipped=float(own.clipped),
            light_degrees=degrees if abs(own.shadows) > _READABLE_SHADOWS else None,
            magnification=rig.magnification([(vectors, variants[typical])]),
            um_per_px=capture.um_per_px,
            faults=frozenset(fault.name for fault in faults(row, usual) if fault.blocks),
        )
        readings.append(reading)
    return readings


def _to_each_paper(space: Space, points: Points) -> Distances:
    """Return (captures, papers) distances, in which twins count as one paper."""
    papers = space.references.papers
    order = np.argsort(papers, kind="stable")
    _, starts = np.unique(papers[order], return_index=True)
    return np.minimum.reduceat(space.between(points, space.points)[:, order], starts, axis=1)


def _repeatability(windows: Windows, to_fellows: Distances, to_papers: Distances) -> Aspect:
    """Judge by the capture that the most papers come closer to than its fellow captures do."""
    name = "Repeatability"
    spots = SPOT.describe(windows)
    if np.triu(same_spot(spots, spots), 1).any():
        seen = "Two captures show the very same spot, so they agree more than a search would."
        advice = "move the sheet between captures, and check again"
        return Aspect(name=name, seen=seen, is_good=False, advice=advice)
    seen = f"The captures lie up to {to_fellows.max():.2f} apart"
    count = to_papers.shape[1]
    if count < _LEAST_PAPERS:
        seen += ". The collection has too few papers to compare that with."
        return Aspect(name=name, seen=seen, is_good=None, advice="")
    rivals = int((to_papers < to_fellows[:, None]).sum(axis=1).max())
    seen += (
        f", and about {np.median(to_papers):.2f} from other papers. {rivals:,} of the {count:,} "
        "references come closer than that, counting this sheet if it is one of them."
    )
    return Aspect(
        name=name,
        seen=seen,
        is_good=rivals <= min(max(count // 10, 1), _MOST_RIVALS),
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
    windows = areas.windows_of(space.listing, space.method, sheet)
    points = space.references.place(space.method.describe(windows))
    distances = space.between(points, points)
    is_fellow = ~np.eye(len(sheet), dtype=bool)
    to_fellows = np.median(distances[is_fellow].reshape(len(sheet), -1), axis=1)
    to_papers = _to_each_paper(space, points)

    readings = _readings(ctx, space, sheet, windows, typical=int(to_fellows.argmin()))
    return RigCheck(
        readings=readings,
        aspects=[*aspects_of(readings), _repeatability(windows, to_fellows, to_papers)],
        between_captures=distances[np.triu(is_fellow)].tolist(),
        to_papers=np.sort(np.median(to_papers, axis=0))[:_SHOWN_PAPERS].tolist(),
    )
