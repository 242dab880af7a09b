"""A verdict, or the lack of one, in plain words."""

from collections.abc import Sequence

import numpy as np

from laidline.domain.finding import Magnification, Neighbour
from laidline.domain.verdict import Calibration, NoVerdict, Verdict

_LEAST_FOR_A_SHARE = 5
NAME_THE_RIGS = (
    "A paper from one rig can look unlike itself on the other. Add each rig's images again under "
    "its name; if there is only one rig, name that. Each search then names its rig too."
)
_COMMON = "A surface that several references share is weak evidence of a date or a source."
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
    NoVerdict.NOTHING_CLOSE: (
        "Nothing here is close. To rule the paper out, Laidline needs some references that were "
        "captured twice."
    ),
    NoVerdict.SEVERAL_RIGS: (
        "Nothing here is close, but the paper cannot be ruled out. {detail} A paper from one rig "
        "can look unlike itself on the other."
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


def _match(judged: Neighbour, place: str) -> str:
    if judged.paper is None:
        return f"{judged.id} is very like this sheet: {place}."
    sentence = (
        f"This sheet has the surface of {judged.paper.words}. The closest of them, {judged.id}, is "
        f"{place}."
    )
    return f"{sentence} {_COMMON}" if judged.paper.is_common else sentence


def verdict_sentence(verdict: Verdict, limits: Calibration, judged: Neighbour) -> str:
    """Word a verdict on the paper that it speaks of."""
    distance = judged.texture_distance
    assert distance is not None
    place = standing(distance, limits.absent)
    if verdict == "match":
        return _match(judged, place)
    if verdict == "none":
        as_far = int(np.sum(np.array(limits.present) >= distance))
        return (
            f"Nothing here is close enough to be the same paper. In {len(limits.present)} trials "
            f"where it was among the references, it lay this far {as_far} times."
        ).replace(" 1 times.", " once.")
    twins = f" (the surface of {judged.paper.words})" if judged.paper else ""
    maybe = f"It may be the same paper as {judged.id}{twins}."
    if limits.right and not limits.can_say_match:
        return (
            f"{maybe} But these papers are so alike that only {limits.right.value:.0%} of "
            '"matches" would name the right one, so none is given.'
        )
    return f"{maybe} That is {place}, which is not close enough for a match."
