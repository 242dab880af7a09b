"""Search, check the capture, and say how much the result means."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import NamedTuple

import numpy as np

from laidline.domain.capture import Capture
from laidline.domain.column_names import maker_field
from laidline.domain.finding import DatedMatch, Finding, Neighbour, QueryImage, SearchSettings
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.domain.records import Record
from laidline.domain.verdict import Calibration
from laidline.errors import LaidlineError
from laidline.imaging.display import thumbnail
from laidline.methods.base import Windows, fingerprint
from laidline.progress import Progress, silent
from laidline.reports.sentences import verdict_sentence
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, trials
from laidline.workflows.identify.claims import group_of, weigh_claims
from laidline.workflows.measuring import captures, ranking
from laidline.workflows.measuring.methods import image_mark
from laidline.workflows.measuring.spaces import Space
from laidline.workflows.measuring.vectors import frame_of

MAX_CONVINCING = 500


def _shown(ctx: Context, listing: Listing, query: Capture, turn: int) -> QueryImage:
    from laidline.methods.capture import marked_tiles

    faults = captures.faults_of(ctx, listing, query, turn)
    marked = (
        marked_tiles(Windows(query.window[None], frame_of(listing).reduction)) if faults else []
    )
    image = (query.sha256, query.width, query.height, query.box, query.um_per_px)
    return QueryImage(
        query.name,
        query.view,
        *image,
        thumbnail(query.window),
        faults,
        marked,
        query.sample.key if query.sample else None,
    )


def _searched(
    space: Space, ranked: ranking.Ranking, rig: str | None, question: Question
) -> SearchSettings:
    listing, frame, own = space.listing, frame_of(space.listing), space.listing.collection
    return SearchSettings(
        own.name,
        own.key,
        own.revision,
        own.simulated,
        int(np.isfinite(ranked.to_records).sum()),
        str(question.filters),
        space.choice.name,
        space.choice.about,
        fingerprint(space.method),
        frame.window_px,
        frame.reduction,
        listing.window_mm,
        listing.headline,
        own.level,
        rig,
        question.turns,
        version("laidline"),
    )


def _calibrated(
    ctx: Context,
    ranked: ranking.Ranking,
    shown: Sequence[QueryImage],
    rig: str | None,
    question: Question,
    progress: Progress | None,
) -> Calibration | trials.Case | str:
    """The calibration that fits this very search, the case that awaits one, or why not."""
    space, closest = ranked.space, ranked.records(1)[0]
    if blocking := [fault.name for each in shown for fault in each.faults if fault.blocks]:
        return (
            f"The capture cannot be compared ({', '.join(dict.fromkeys(blocking))}), so treat "
            "this ranking with care."
        )
    if any(each.marked for each in shown) and space.choice.kind != "relief":
        return f"The window holds a mark, which {space.choice.name} takes for texture."
    if ranked.better_views:
        return "The views seem to be mislabelled."
    if (level := space.listing.collection.level) is None:
        return (
            "This collection is not calibrated: that takes some 20 sheets that were each "
            "captured twice."
        )
    if space.choice.labelled and not space.choice.labelled.isdisjoint(
        map(image_mark, space.listing.samples)
    ):
        return (
            f"{space.choice.name} learned from this collection's labels, so they cannot also "
            "measure its errors."
        )
    if rig is None:
        return (
            "The capture is not known to come from one of the references' rigs. If it does, name "
            "the rig (Options, or --rig). If not, sheets captured on both must calibrate it."
        )
    case = trials.Case(
        tuple(sorted(ranked.views)), rig, closest.sample.rig, question.filters, question.turns
    )
    try:
        return calibration.for_case(ctx, space, level, case, progress)
    except calibration.NotYetError:
        return case
    except LaidlineError as error:
        return str(error) + " They must be captured on both rigs." * (rig != closest.sample.rig)


def _place(ctx: Context, ranked: ranking.Ranking, distance: float) -> str:
    usual = np.array(calibration.usual_nearest(ctx, ranked.space, ranked.views[0]))
    if len(usual) < 5:
        return ""
    return (
        f" For scale, {(usual > distance).mean():.0%} of the collection's images are farther "
        "than this from their own closest paper."
    )


class Examined(NamedTuple):
    finding: Finding
    ranked: ranking.Ranking
    waiting: trials.Case | None
    """The case that has to be calibrated before there is a verdict."""


def _judged(
    finding: Finding, fitted: Calibration, ranked: ranking.Ranking, closest: ranking.Match
) -> tuple[Finding, list[Record]]:
    """With its verdict, and the records that are convincing matches."""
    listing, verdict = ranked.space.listing, fitted.verdict(closest.distance)
    within = min(int((ranked.to_records < fitted.match_below).sum()), MAX_CONVINCING) * (
        verdict == "match"
    )
    records = [m.record for m in ranked.records(within) if m.sample.rig == closest.sample.rig]
    maker, date = (
        maker_field(listing.collection.fields) or "",
        listing.collection.columns.date or "",
    )
    dated = [
        DatedMatch(
            r.id,
            group_of(listing, r),
            r.fields.get(maker, ""),
            r.fields.get(date, ""),
            listing.years_of(r),
        )
        for r in records
    ]
    what = (
        "paper" if listing.collection.level == trials.BY_RECORD else str(listing.collection.level)
    )
    sentence = verdict_sentence(verdict, fitted, closest.record.id, closest.distance, what)
    return replace(
        finding, verdict=verdict, sentence=sentence, calibration=fitted, convincing=dated
    ), records


def examine(
    ctx: Context,
    space: Space,
    query: Sequence[Capture],
    question: Question,
    progress: Progress | None = silent,
) -> Examined:
    """`query` is one sheet. With `progress` None, a calibration that would be slow is not run."""
    listing, ranked = (
        space.listing,
        ranking.rank(space, query, question.filters, turns=question.turns),
    )
    shown = [_shown(ctx, listing, each, ranked.turn) for each in query]
    rig = query[0].rig if len({each.rig for each in query}) == 1 else None
    title = query[0].sample.record if query[0].sample else ", ".join(each.name for each in query)
    matches, convincing = ranked.records(question.count), list[Record]()
    finding = Finding(
        title,
        shown,
        _searched(space, ranked, rig, question),
        ranked.turn,
        [],
        None,
        "No other reference passes the filters.",
    )
    fitted = _calibrated(ctx, ranked, shown, rig, question, progress) if matches else None
    if isinstance(fitted, Calibration):
        finding, convincing = _judged(finding, fitted, ranked, matches[0])
    elif isinstance(fitted, str):
        finding = replace(finding, sentence=fitted + _place(ctx, ranked, matches[0].distance))
    elif fitted:
        finding = replace(finding, sentence="This kind of search is being calibrated.")
    if matches and matches[0].sample.sha256 in {each.sha256 for each in query}:
        finding = replace(
            finding,
            sentence=(
                f"This very image is in the collection, as {matches[0].sample.file}. "
                f"{finding.sentence}"
            ),
        )
    ids = {record.id for record in convincing}
    weighed = []
    if question.claimed_date or question.claimed_maker:
        numbers = np.searchsorted(
            space.layout.sheets, np.flatnonzero(np.isfinite(ranked.to_records))
        )
        weighed = weigh_claims(
            listing,
            question.claimed_date,
            question.claimed_maker,
            convincing,
            [listing.items[at].record for at in numbers],
        )
    finding = replace(
        finding,
        matches=[
            Neighbour(
                m.record.id,
                m.sample.file,
                m.sample.view,
                m.sample.sha256,
                m.sample.key,
                m.distance,
                m.views_used,
                m.record.id in ids,
                dict(m.record.fields),
            )
            for m in matches
        ],
        claims=weighed,
        better_views=ranked.better_views,
    )
    return Examined(finding, ranked, fitted if isinstance(fitted, trials.Case) else None)
