"""Put a decision into the words of a finding."""

from collections.abc import Sequence

from laidline.domain.capture import Capture
from laidline.domain.finding import Magnification, Neighbour
from laidline.domain.measurements import Measurement, other_paper_sentence
from laidline.methods.base import contrasts
from laidline.reports import sentences
from laidline.workflows.identify import calibration, deciding
from laidline.workflows.identify.deciding import Decision
from laidline.workflows.measuring.captures import CaptureCheck
from laidline.workflows.measuring.ranking import Match, Ranking

_NOTABLE_CONTRAST = 1.3


def _verdict(
    ranked: Ranking, decision: Decision, judged: Neighbour, measured: Sequence[Measurement]
) -> str:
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
    in_doubt = {each.field for each in measured if each.unit_in_doubt}
    trusted = [each for each in judged.agreements if each.field not in in_doubt]
    other_paper = other_paper_sentence(judged.id, trusted)
    if decision.verdict == "match" and other_paper:
        return f"{sentence} But {other_paper}"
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
    measured: Sequence[Measurement],
) -> str:
    """Return a finding's sentence. `judged` is the paper that the verdict speaks of."""
    if magnification:
        sentence = sentences.magnification_sentence(magnification)
        if decision.reason:
            sentence = f"{sentence} {_no_verdict(ranked, decision)}"
    elif judged and decision.verdict:
        sentence = _verdict(ranked, decision, judged, measured)
    else:
        sentence = _no_verdict(ranked, decision)
    if judged and judged.sha256 in {capture.sha256 for capture in sheet}:
        return f"This very image is in the collection, as {judged.file}. {sentence}"
    return sentence


def _contrast_note(ranked: Ranking, closest: Match) -> str:
    """Say so if the query has plainly more or less contrast than its closest paper."""
    space = ranked.space
    position = space.listing.position(closest.sample.key)
    ours = contrasts(space.method, ranked.points.vectors)
    theirs = contrasts(space.method, space.vectors[[position]])
    if ours is None or theirs is None:
        return ""
    view = closest.sample.view
    times = float(ours[ranked.views.index(view) if view in ranked.views else 0] / theirs[0])
    if 1 / _NOTABLE_CONTRAST < times < _NOTABLE_CONTRAST:
        return ""
    return (
        f"It has {times:.1f} times the contrast of {closest.record.id}. Deeper or shallower relief "
        "does that, and so do the lamp's height and the way in which the image was saved."
    )


def notes(
    ranked: Ranking, decision: Decision, sheet: Sequence[Capture], checks: Sequence[CaptureCheck]
) -> list[str]:
    """Return what else the reader should know of how the search went."""
    found = [capture.scale_note for capture in sheet]
    if decision.rescaled is None:
        found += [each.text for check in checks for each in check.differences]
    for closest in ranked.records(1):
        if decision.verdict in ("match", "possible") and decision.rescaled is None:
            found.append(_contrast_note(ranked, closest))
        if ranked.nearest_hidden < closest.distance:
            found.append("The filters hide a paper that is closer than these.")
    return [note for note in dict.fromkeys(found) if note not in ("", decision.detail)]
