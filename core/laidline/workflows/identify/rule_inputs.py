"""Fetch what `identify.rule` needs for one search: its limits, and what forbids a verdict."""

from collections.abc import Sequence

import numpy as np

from laidline.domain.capture import Capture
from laidline.domain.verdict import ERROR, Calibration, NoVerdict
from laidline.identify import checks, rigs, rule
from laidline.identify.rule import Decision, Reason
from laidline.methods import registry
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration
from laidline.workflows.identify.calibration import Case
from laidline.workflows.measuring import captures, vectors
from laidline.workflows.measuring.captures import CaptureCheck
from laidline.workflows.measuring.ranking import Match, Ranking
from laidline.workflows.measuring.spaces import Space


def rig_of(sheet: Sequence[Capture]) -> str | None:
    """Return the references' rig that took all of these captures, if one did."""
    names = {capture.rig for capture in sheet}
    return names.pop() if len(names) == 1 else None


def case_of(ranked: Ranking, rig: str, closest: Match, *, turns: bool) -> Case:
    """Return the kind of search that this was. Several places in one view count as one."""
    return Case(
        views=tuple(sorted(set(ranked.score.views) - {""})) or ("",),
        rig=rig,
        reference_rig=closest.sample.rig,
        of_frames=ranked.is_of_frames,
        turns=turns,
    )


def unnamed_split(ctx: Context, space: Space) -> str:
    """Say so if the images that have no rig's name seem to come from two rigs."""
    listing = space.listing
    drawn = vectors.fair_draw(listing, captures.USUAL)
    (view, *_) = calibration.usual_case(listing, space.method).views
    row_of_paper = {
        space.references.papers[listing.position(sample.key)]: row
        for row, sample in enumerate(drawn)
        if not sample.rig and sample.view == view
    }
    return rigs.split(captures.usual_measures(ctx, listing)[list(row_of_paper.values())])


def _on_other_rigs(space: Space, rig: str) -> str:
    """Say so if more than a few papers have no image from the rig whose repeats set the limit."""
    papers = space.references.papers
    on_it = [sample.rig == rig for sample in space.listing.samples]
    share = 1 - len(np.unique(papers[on_it])) / len(np.unique(papers))
    if share <= ERROR:
        return ""
    return f"About {share:.0%} of the reference papers were captured only on another rig."


def _limits(
    ctx: Context, ranked: Ranking, sheet: Sequence[Capture], closest: Match, *, turns: bool
) -> Calibration | Reason:
    """Return the limits for this kind of search, or the reason why there are none."""
    rig = rig_of(sheet)
    if calibration.learned_from_labels(ranked.space):
        return Reason(NoVerdict.LEARNED_FROM_LABELS, ranked.space.choice.name)
    if rig is None:
        return Reason(NoVerdict.OTHER_RIG)
    try:
        return calibration.for_case(ctx, ranked.space, case_of(ranked, rig, closest, turns=turns))
    except calibration.TooFewGroupsError as error:
        return Reason(NoVerdict.TOO_FEW_REFERENCES, error.cause)


def _oddities(
    ctx: Context, ranked: Ranking, found: Sequence[CaptureCheck], closest: Match
) -> list[str]:
    """Return each way in which the capture is unlike the references', or its closest paper's."""
    views = ranked.score.views
    own = found[views.index(closest.sample.view) if closest.sample.view in views else 0]
    (theirs,) = captures.measures_of(ctx, ranked.space.listing, [closest.sample])
    texts = [each.text for check in found for each in check.differences]
    texts += [each.text for check in found for each in check.faults]
    return texts + [each.text for each in checks.beside_closest(own.measures, theirs)]


def decide(
    ctx: Context,
    ranked: Ranking,
    sheet: Sequence[Capture],
    found: Sequence[CaptureCheck],
    *,
    turns: bool,
) -> Decision:
    """Give a verdict on a sheet's closest paper, where its error rate can be known."""
    if not (nearest := ranked.records(1)):
        return Decision(reason=Reason(NoVerdict.NOTHING_TO_COMPARE))
    (closest,) = nearest
    space = ranked.space
    faults = [fault for check in found for fault in check.faults]
    sees_marks = "" if space.choice.ignores_marks else registry.label(space.choice.name)
    decision = rule.decide(
        space.references,
        ranked.score,
        _limits(ctx, ranked, sheet, closest, turns=turns),
        rule.obstacle(ranked.score, faults, sees_marks),
    )
    if decision.verdict != "none":
        return decision
    return rule.unless_in_doubt(
        decision,
        other_rigs=unnamed_split(ctx, space) or _on_other_rigs(space, closest.sample.rig),
        oddities=_oddities(ctx, ranked, found, closest),
        rig_is_assumed=any(capture.rig_is_assumed for capture in sheet),
    )
