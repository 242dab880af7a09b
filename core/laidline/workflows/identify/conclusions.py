"""Put a decision into the words of a finding."""

from collections.abc import Sequence

from laidline.domain.capture import Capture
from laidline.domain.finding import Magnification, Neighbour
from laidline.domain.measurements import other_paper_sentence
from laidline.reports import sentences
from laidline.workflows.identify import calibration, deciding
from laidline.workflows.identify.deciding import Decision
from laidline.workflows.measuring.ranking import Ranking


def _verdict(ranked: Ranking, decision: Decision, judged: Neighbour) -> str:
    assert decision.verdict and decision.calibration and judged.texture_distance is not None
    listing = ranked.space.listing
    level = calibration.level_of(listing) or calibration.BY_RECORD
    sentence = sentences.verdict_sentence(
        decision.verdict,
        decision.calibration,
        id=judged.id,
        distance=judged.texture_distance,
        what="paper" if level == calibration.BY_RECORD else listing.label(level),
    )
    if decision.verdict == "match" and (
        other := other_paper_sentence(judged.id, judged.agreements)
    ):
        return f"{sentence} But {other}"
    return sentence


def _no_verdict(ranked: Ranking, decision: Decision) -> str:
    assert decision.reason is not None
    closest = next(iter(ranked.records(1)), None)
    if closest is None or decision.calibration:
        return sentences.no_verdict_sentence(decision.reason, decision.detail)
    case = deciding.case_of(ranked, closest.sample.rig, closest)
    place = sentences.standing(closest.distance, calibration.usual_nearest(ranked.space, case))
    return sentences.no_verdict_sentence(decision.reason, decision.detail, closest.record.id, place)


def conclusion(
    ranked: Ranking,
    decision: Decision,
    sheet: Sequence[Capture],
    judged: Neighbour | None,
    magnification: Magnification | None,
) -> str:
    """Return a finding's sentence. `judged` is the paper that the verdict speaks of."""
    if magnification:
        sentence = sentences.magnification_sentence(magnification)
    elif judged and decision.verdict:
        sentence = _verdict(ranked, decision, judged)
    else:
        sentence = _no_verdict(ranked, decision)
    if judged and judged.sha256 in {capture.sha256 for capture in sheet}:
        return f"This very image is in the collection, as {judged.file}. {sentence}"
    return sentence


def notes(ranked: Ranking, sheet: Sequence[Capture]) -> list[str]:
    """Return what else the reader should know of how the search went."""
    found = list(dict.fromkeys(capture.scale_note for capture in sheet if capture.scale_note))
    closest = ranked.records(1)
    if closest and ranked.nearest_hidden < closest[0].distance:
        found.append("The filters hide a paper that is closer than these.")
    return found
