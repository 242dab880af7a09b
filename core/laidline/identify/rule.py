"""From a score and its limits to a verdict, or to the reason why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from laidline.domain.capture import Fault
from laidline.domain.finding import Places
from laidline.domain.verdict import Calibration, Limits, NoVerdict, Verdict
from laidline.identify.references import References
from laidline.identify.score import Score


class Reason(NamedTuple):
    """Why there is no verdict, and what that is about, such as the names of a capture's faults."""

    code: NoVerdict
    detail: str = ""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Either `verdict` or `reason` is set."""

    verdict: Verdict | None = None
    reason: Reason | None = None
    calibration: Calibration | None = None
    rescaled: Score | None = None
    """Set if the query fits clearly better at another magnification."""
    places: Places | None = None

    @property
    def trusts_the_texture(self) -> bool:
        """Whether the distances are like those between references, and so can date the paper."""
        is_comparable = self.reason is None or self.reason.code is NoVerdict.TOO_FEW_REFERENCES
        return is_comparable and self.rescaled is None and self.verdict != "none"


def is_magnified(limits: Limits, distance: float, rescaled_distance: float) -> bool:
    """Say whether another magnification gains more than by chance, and then finds a paper."""
    gains_much = rescaled_distance < limits.magnified_below * distance
    is_plausible = rescaled_distance < limits.plausible_below
    return distance >= limits.match_below and gains_much and is_plausible


def verdict_at(limits: Limits, distance: float, rescaled_distance: float) -> Verdict | None:
    """Return the verdict on a query whose closest paper lies so far. None is "nothing is close"."""
    if distance < limits.match_below:
        return "match"
    if distance <= limits.plausible_below or is_magnified(limits, distance, rescaled_distance):
        return "possible"
    if limits.none_above is None:
        return None
    # A paper is ruled out only if it is far at every magnification.
    return "none" if rescaled_distance > limits.none_above else "possible"


def obstacle(score: Score, faults: Sequence[Fault], sees_marks: str = "") -> Reason | None:
    """Find what rules out any verdict. `sees_marks` names the method, if marks mislead it."""
    if blocking := dict.fromkeys(fault.name for fault in faults if fault.blocks):
        return Reason(NoVerdict.POOR_CAPTURE, ", ".join(blocking))
    if sees_marks and any(fault.name == "marks" for fault in faults):
        return Reason(NoVerdict.MARKED_WINDOW, sees_marks)
    if score.better_views:
        return Reason(NoVerdict.MISLABELLED_VIEWS)
    return None


def _places(references: References, score: Score, limits: Limits | None) -> Places | None:
    """Say whether several places in one view lie as close together as one paper's should."""
    views = np.array(score.views)
    pairs = np.triu(views[:, None] == views, 1)
    if not pairs.any():
        return None
    apart = references.between(score.points, score.points)[pairs]
    spread = float(np.sqrt(np.mean(apart**2)))
    return Places(
        count=int((pairs.any(0) | pairs.any(1)).sum()),
        spread=spread,
        agree=spread <= limits.plausible_below if limits else None,
    )


def decide(
    references: References, score: Score, limits: Calibration | Reason, hindrance: Reason | None
) -> Decision:
    """Give a verdict on a sheet's closest paper. `limits` may be the reason why there are none."""
    if isinstance(limits, Reason):
        return Decision(reason=hindrance or limits, places=_places(references, score, None))
    places = _places(references, score, limits)
    distances = (score.distance, score.rescaled_distance)
    # A magnified capture also looks blurred or blotchy, so that is named beside its faults.
    rescaled = score.rescaled if is_magnified(limits, *distances) else None
    if hindrance and not rescaled:
        return Decision(reason=hindrance, places=places)
    decision = Decision(calibration=limits, places=places, rescaled=rescaled)
    if hindrance:
        return replace(decision, reason=hindrance)

    verdict = verdict_at(limits, *distances)
    if verdict in (None, "none") and places and not places.agree:
        return replace(decision, reason=Reason(NoVerdict.PLACES_DISAGREE))
    if verdict is None:
        return replace(decision, reason=Reason(NoVerdict.NOTHING_CLOSE))
    if verdict == "match" and not limits.can_say_match:
        verdict = "possible"
    return replace(decision, verdict=verdict)


def unless_in_doubt(
    decision: Decision, *, other_rigs: str, oddities: Sequence[str], rig_is_assumed: bool
) -> Decision:
    """Withhold a "no match" whose cause may be the rig or the capture, and not the paper."""
    if oddities:
        reason = Reason(NoVerdict.UNLIKE_EVERY_REFERENCE, oddities[0])
    elif other_rigs:
        reason = Reason(NoVerdict.SEVERAL_RIGS, other_rigs)
    elif rig_is_assumed:
        reason = Reason(NoVerdict.OTHER_RIG)
    else:
        return decision
    return replace(decision, verdict=None, reason=reason)
