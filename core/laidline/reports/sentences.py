"""A verdict, or the lack of one, in plain words."""

from collections.abc import Sequence

import numpy as np

from laidline.domain.finding import Magnification
from laidline.domain.verdict import Calibration, NoVerdict, Verdict

_LEAST_FOR_A_SHARE = 5
_NEEDS_REPEATS = 'To say "no match", Laidline needs some references that were captured twice.'
_REASONS = {
    NoVerdict.NOTHING_TO_COMPARE: "No other reference passes the filters.",
    NoVerdict.NO_IMAGE: (
        "These are in the order of their measurements. Only texture can give a verdict."
    ),
    NoVerdict.POOR_CAPTURE: (
        "The capture cannot be compared ({detail}), so treat this ranking with care."
    ),
    NoVerdict.MARKED_WINDOW: "The window holds a mark, which {detail} takes for texture.",
    NoVerdict.MISLABELLED_VIEWS: "The views seem to be mislabelled.",
    NoVerdict.LEARNED_FROM_LABELS: (
        "{detail} learned from this collection's labels, so they cannot also measure its errors."
    ),
    NoVerdict.OTHER_RIG: (
        "The capture is not known to come from one of the references' rigs, and another rig "
        "takes sheets that were captured on both."
    ),
    NoVerdict.TOO_FEW_REFERENCES: "{detail}",
    NoVerdict.UNLIKE_EVERY_REFERENCE: (
        "Nothing here is close, but the capture may be the cause. {detail}"
    ),
    NoVerdict.PLACES_DISAGREE: (
        "These places differ as much as different papers do, so they give no one answer. "
        "Search with each alone."
    ),
}


def standing(distance: float, usual_nearest: Sequence[float]) -> str:
    """Set a distance among those from each reference paper to its own nearest other."""
    if len(usual_nearest) < _LEAST_FOR_A_SHARE:
        return ""
    farther = float(np.mean(np.array(usual_nearest) > distance))
    if farther == 1:
        return "closer than any of these papers comes to another"
    if farther == 0:
        return "farther than any of these papers lies from its own closest"
    if farther < 0.5:
        return f"farther than {1 - farther:.0%} of these papers lie from their own closest"
    return f"closer than {min(farther, 0.99):.0%} of these papers come to any other"


def no_verdict_sentence(reason: NoVerdict, detail: str = "", id: str = "", place: str = "") -> str:
    """Say why there is no verdict. `place` is the `standing` of the closest paper, if known."""
    sentence = _REASONS[reason].format(detail=detail)
    return f"{sentence} The closest paper, {id}, is {place}." if place else sentence


def magnification_sentence(found: Magnification) -> str:
    """Name the paper that fits at another magnification, and what to do about it."""
    likeness = "looks like" if found.convincing else "may be"
    return (
        f"This {likeness} {found.closest.id} at {found.times:.2g} times the magnification. "
        "Give the image's scale, or capture it as the references were, and search again."
    )


def _without_repeats(verdict: Verdict, limits: Calibration, id: str, distance: float) -> str:
    place = standing(distance, limits.absent)
    if verdict == "match":
        return f"{id} is very like this sheet: {place}."
    return f"The closest paper, {id}, is {place}. That is not enough for a match. {_NEEDS_REPEATS}"


def verdict_sentence(
    verdict: Verdict, limits: Calibration, *, id: str, distance: float, what: str
) -> str:
    """Word a verdict on the closest paper. `what` is what a match means: sheet, package, paper."""
    if not limits.has_repeats:
        return _without_repeats(verdict, limits, id, distance)
    if verdict == "match":
        place = standing(distance, limits.absent)
        return f"{id} is as close as captures of the same {what} are: {place}."
    if verdict == "none":
        as_far = int(np.sum(np.array(limits.present) >= distance))
        return (
            f"Nothing here is close enough to be the same {what}. In {len(limits.present)} trials "
            f"where it was among the references, it lay this far {as_far} times."
        ).replace(" 1 times.", " once.")
    if limits.right and not limits.can_say_match:
        return (
            f"It may be the same {what} as {id}. But these papers are so alike that only "
            f'{limits.right.value:.0%} of "matches" would name the right one, so none is given.'
        )
    return (
        f"It may be the same {what} as {id}. It is neither close enough to be sure, nor far "
        "enough to rule that out."
    )
