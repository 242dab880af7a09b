"""Put a decision into the words of a finding."""

from collections.abc import Sequence

from laidline.domain.capture import Capture
from laidline.domain.finding import Magnification, Neighbour
from laidline.domain.measurements import Measurement, other_paper_sentence
from laidline.domain.verdict import NoVerdict
from laidline.identify.rule import Decision
from laidline.methods.base import contrasts
from laidline.reports import sentences
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, rule_inputs
from laidline.workflows.identify.comparison import Comparison
from laidline.workflows.measuring import areas
from laidline.workflows.measuring.captures import CaptureCheck
from laidline.workflows.measuring.ranking import Match, Ranking

_NOTABLE_CONTRAST = 1.3
_WINDOW_ALONE = (
    "Only the window was compared. A whole frame of clear paper, as most references have, finds "
    "its paper more often."
)


def _verdict(decision: Decision, judged: Neighbour, measured: Sequence[Measurement]) -> str:
    assert decision.verdict and decision.calibration
    sentence = sentences.verdict_sentence(decision.verdict, decision.calibration, judged)
    in_doubt = {each.field for each in measured if each.unit_in_doubt}
    trusted = [each for each in judged.agreements if each.field not in in_doubt]
    other_paper = other_paper_sentence(judged.id, trusted)
    if decision.verdict == "match" and other_paper:
        return f"{sentence} But {other_paper}"
    return sentence


def _no_verdict(ctx: Context, compared: Comparison, decision: Decision) -> str:
    """Give the reason, and where no limits were applied, how the closest paper stands."""
    ranked = compared.ranked
    assert ranked is not None and decision.reason is not None
    code, detail = decision.reason
    closest = next(iter(ranked.records(1)), None)
    if closest is None or (decision.calibration and code is not NoVerdict.NOTHING_CLOSE):
        return sentences.no_verdict_sentence(code, detail)
    case = rule_inputs.case_of(ranked, closest.sample.rig, closest, turns=compared.question.turns)
    usual = calibration.usual_nearest(ctx, ranked.space, case)
    place = sentences.standing(closest.distance, usual)
    return sentences.no_verdict_sentence(code, detail, closest.record.id, place)


def conclusion(
    ctx: Context,
    compared: Comparison,
    decision: Decision,
    sheet: Sequence[Capture],
    judged: Neighbour | None,
    magnification: Magnification | None,
) -> str:
    """Return a finding's sentence. `judged` is the paper that the verdict speaks of."""
    if magnification:
        sentence = sentences.magnification_sentence(magnification)
        if decision.reason:
            sentence = f"{sentence} {_no_verdict(ctx, compared, decision)}"
    elif judged and decision.verdict:
        sentence = _verdict(decision, judged, compared.measured)
    else:
        sentence = _no_verdict(ctx, compared, decision)
    if judged and judged.sha256 in {capture.sha256 for capture in sheet}:
        return f"This very image is in the collection, as {judged.file}. {sentence}"
    return sentence


def _contrast_note(ranked: Ranking, closest: Match) -> str:
    """Say so if the query has plainly more or less contrast than its closest paper."""
    space = ranked.space
    position = space.listing.position(closest.sample.key)
    ours = contrasts(space.method, ranked.score.points.vectors)
    theirs = contrasts(space.method, space.vectors[[position]])
    if ours is None or theirs is None:
        return ""
    view = closest.sample.view
    views = ranked.score.views
    times = float(ours[views.index(view) if view in views else 0] / theirs[0])
    if 1 / _NOTABLE_CONTRAST < times < _NOTABLE_CONTRAST:
        return ""
    return (
        f"It has {times:.1f} times the contrast of {closest.record.id}. Deeper or shallower relief "
        "does that, and so do the lamp's height and the way in which the image was saved."
    )


def notes(
    ctx: Context,
    ranked: Ranking,
    decision: Decision,
    sheet: Sequence[Capture],
    checks: Sequence[CaptureCheck],
) -> list[str]:
    """Return what else the reader should know of how the search went."""
    found = [capture.scale_note for capture in sheet]
    if decision.rescaled is None:
        found += [each.text for check in checks for each in check.differences]
    for closest in ranked.records(1):
        if decision.verdict in ("match", "possible") and decision.rescaled is None:
            found.append(_contrast_note(ranked, closest))
        if ranked.score.nearest_hidden < closest.distance:
            found.append("The filters hide a paper that is closer than these.")
    space = ranked.space
    if not ranked.is_of_frames and areas.usual_tiles(space.listing, space.method):
        found.append(_WINDOW_ALONE)
    said = decision.reason.detail if decision.reason else ""
    split = rule_inputs.unnamed_split(ctx, space)
    if split not in ("", said):
        found.append(f"{split} {sentences.NAME_THE_RIGS}")
    return [note for note in dict.fromkeys(found) if note not in ("", said)]
