"""From a ranking to a verdict, or to the reason why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from laidline.domain.capture import Capture, Fault
from laidline.domain.filters import Filters
from laidline.domain.finding import Places
from laidline.domain.verdict import Calibration, NoVerdict, Verdict
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, explanations
from laidline.workflows.identify.explanations import Rescaled
from laidline.workflows.identify.trials import Case
from laidline.workflows.measuring.captures import CaptureCheck
from laidline.workflows.measuring.ranking import Match, Ranking


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Either `verdict` or `reason` is set."""

    verdict: Verdict | None = None
    reason: NoVerdict | None = None
    detail: str = ""
    """What the reason is about, such as the names of a capture's faults."""
    calibration: Calibration | None = None
    rescaled: Rescaled | None = None
    """Set if the query fits clearly better at another magnification."""
    places: Places | None = None

    @property
    def trusts_the_texture(self) -> bool:
        """Whether the distances are like those between references, and so can date the paper."""
        is_comparable = self.reason in (None, NoVerdict.TOO_FEW_REFERENCES)
        return is_comparable and self.rescaled is None and self.verdict != "none"


def rig_of(sheet: Sequence[Capture]) -> str | None:
    """Return the references' rig that took all of these captures, if one did."""
    rigs = {capture.rig for capture in sheet}
    return rigs.pop() if len(rigs) == 1 else None


def case_of(ranked: Ranking, rig: str, closest: Match) -> Case:
    """Return the kind of search that this was. Several places in one view count as one."""
    views = tuple(sorted(set(ranked.views) - {""})) or ("",)
    return Case(views=views, rig=rig, reference_rig=closest.sample.rig)


def _obstacle(ranked: Ranking, faults: Sequence[Fault]) -> Decision | None:
    """Find what in the capture rules out a verdict, however close the closest paper is."""
    choice = ranked.space.choice
    if blocking := dict.fromkeys(fault.name for fault in faults if fault.blocks):
        return Decision(reason=NoVerdict.POOR_CAPTURE, detail=", ".join(blocking))
    if choice.kind not in ("relief", "combined") and any(f.name == "marks" for f in faults):
        return Decision(reason=NoVerdict.MARKED_WINDOW, detail=choice.name)
    if ranked.better_views:
        return Decision(reason=NoVerdict.MISLABELLED_VIEWS)
    return None


def _places(ranked: Ranking, limits: Calibration | None) -> Places | None:
    """Say whether several places in one view lie as close together as one paper's should."""
    views = np.array(ranked.views)
    pairs = np.triu(views[:, None] == views, 1)
    if not pairs.any():
        return None
    apart = ranked.space.between(ranked.points, ranked.points)[pairs]
    spread = float(np.sqrt(np.mean(apart**2)))
    count = int((pairs.any(0) | pairs.any(1)).sum())
    if limits is None:
        return Places(count=count, spread=spread, agree=None)
    return Places(count=count, spread=spread, agree=spread <= limits.plausible_below)


def _unless_the_capture_is_the_cause(
    ctx: Context,
    decision: Decision,
    ranked: Ranking,
    sheet: Sequence[Capture],
    checks: Sequence[CaptureCheck],
) -> Decision:
    """Withhold "no match" from a capture that is not like the references'."""
    if decision.places and not decision.places.agree:
        return replace(decision, verdict=None, reason=NoVerdict.PLACES_DISAGREE)
    oddities = [each.text for check in checks for each in check.differences]
    oddities += [each.text for check in checks for each in check.faults]
    if not oddities and explanations.seems_out_of_focus(ctx, ranked, sheet[0]):
        oddities = ["It is softer than its closest papers, as when out of focus."]
    if oddities:
        reason = NoVerdict.UNLIKE_EVERY_REFERENCE
        return replace(decision, verdict=None, reason=reason, detail=oddities[0])
    if any(capture.rig_is_assumed for capture in sheet):
        return replace(decision, verdict=None, reason=NoVerdict.OTHER_RIG)
    return decision


def _limits(ranked: Ranking, sheet: Sequence[Capture], closest: Match) -> Calibration | Decision:
    """Return the thresholds for this kind of search, or the reason why there are none."""
    rig = rig_of(sheet)
    if calibration.learned_from_labels(ranked.space):
        return Decision(reason=NoVerdict.LEARNED_FROM_LABELS, detail=ranked.space.choice.name)
    if rig is None:
        return Decision(reason=NoVerdict.OTHER_RIG)
    try:
        return calibration.for_case(ranked.space, case_of(ranked, rig, closest))
    except calibration.TooFewGroupsError as error:
        return Decision(reason=NoVerdict.TOO_FEW_REFERENCES, detail=error.cause)


def decide(
    ctx: Context,
    ranked: Ranking,
    sheet: Sequence[Capture],
    filters: Filters,
    checks: Sequence[CaptureCheck],
) -> Decision:
    """Give a verdict on a sheet's closest paper, where its error rate can be known."""
    if not (nearest := ranked.records(1)):
        return Decision(reason=NoVerdict.NOTHING_TO_COMPARE)
    closest = nearest[0]
    obstacle = _obstacle(ranked, [fault for check in checks for fault in check.faults])
    limits = _limits(ranked, sheet, closest)
    if not isinstance(limits, Calibration):
        return replace(obstacle or limits, places=_places(ranked, None))

    places = _places(ranked, limits)
    verdict = limits.verdict(closest.distance, turned=bool(ranked.turn))
    decision = Decision(verdict=verdict, calibration=limits, places=places)
    if closest.distance < limits.match_below:
        return replace(obstacle, places=places) if obstacle else decision

    # A magnified capture also looks blurred or blotchy, so this comes before its faults.
    rescaled = explanations.best_magnification(ranked, sheet, filters)
    is_closer = rescaled.is_clearly_closer_than(closest.distance)
    would_be_ruled_out = verdict == "none" and rescaled.magnification > 1
    is_plausible = rescaled.fair_distance < limits.plausible_below
    if obstacle and is_closer and is_plausible:
        return replace(obstacle, calibration=limits, places=places, rescaled=rescaled)
    if obstacle:
        return replace(obstacle, places=places)
    if (is_closer or would_be_ruled_out) and is_plausible:
        return replace(decision, verdict="possible", rescaled=rescaled)
    if verdict == "none":
        return _unless_the_capture_is_the_cause(ctx, decision, ranked, sheet, checks)
    return decision
