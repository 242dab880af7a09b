"""What was done to each kind of picture that a finding keeps. `imaging/display.py` does it."""

from laidline.domain.finding import AreaUsed, Finding, Magnification, Neighbour, QueryImage
from laidline.domain.treatment import Step, Treatment
from laidline.figures.plates import size_px

_UNRECORDED_CUT = Treatment(unrecorded=(Step.RETONED, Step.CROPPED, Step.RESAMPLED))
"""Releases up to 0.3.0 kept nothing of a reference's file but its name and its hash."""


def _as_read(capture: QueryImage) -> Treatment:
    return Treatment().then(Step.RETONED, capture.retoned)


def _as_thumbnail(finding: Finding, cut: Treatment, jpeg: bytes) -> Treatment:
    is_reduced = bool(jpeg) and size_px(jpeg)[0] != finding.searched.window_px
    return cut.then(Step.RESAMPLED, is_reduced).then(Step.EVENED).then(Step.STRETCHED)


def of_window(finding: Finding, capture: QueryImage) -> Treatment:
    """Return what was done to the picture of a capture's window."""
    side = capture.box.side
    cut = _as_read(capture).then(Step.CROPPED, side < max(capture.width, capture.height))
    cut = cut.then(Step.RESAMPLED, side != finding.searched.window_px)
    return _as_thumbnail(finding, cut, capture.picture)


def of_reference(finding: Finding, neighbour: Neighbour) -> Treatment:
    """Return what was done to the picture of a reference."""
    return _as_thumbnail(finding, neighbour.cut or _UNRECORDED_CUT, neighbour.picture)


def of_magnified(finding: Finding, magnification: Magnification) -> Treatment:
    """Return what was done to bring the query's window to the references' magnification."""
    treatment = of_window(finding, finding.captures[0]).then(Step.RESAMPLED)
    return treatment.then(Step.REPEATED if magnification.times > 1 else Step.CROPPED)


def of_overview(capture: QueryImage) -> Treatment:
    """Return what was done to the picture of a whole capture."""
    is_reduced = size_px(capture.overview) != (capture.width, capture.height)
    return _as_read(capture).then(Step.RESAMPLED, is_reduced).then(Step.STRETCHED)


def of_area(finding: Finding, capture: QueryImage, area: AreaUsed) -> Treatment:
    """Return what was done to the picture of the area that was compared."""
    step_px = capture.box.side * finding.searched.reduction / finding.searched.window_px
    covered = tuple(round(side * step_px) for side in size_px(area.picture))
    treatment = _as_read(capture).then(Step.CROPPED, covered != (capture.width, capture.height))
    treatment = treatment.then(Step.RESAMPLED, step_px != 1).then(Step.STRETCHED)
    return treatment.then(Step.TINTED, area.left_out > 0)
