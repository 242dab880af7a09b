"""Answer one query: rank the references, check the capture, decide, and gather the finding."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from laidline.domain.capture import Capture
from laidline.domain.claims import ClaimResult
from laidline.domain.column_names import maker_field
from laidline.domain.finding import (
    DatedMatch,
    Finding,
    Magnification,
    Neighbour,
    QueryImage,
    SearchSettings,
)
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.domain.records import Record
from laidline.imaging.display import thumbnail
from laidline.methods.base import Windows, fingerprint
from laidline.reports import sentences
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, deciding
from laidline.workflows.identify.claims import group_of, weigh_claims
from laidline.workflows.identify.deciding import Decision
from laidline.workflows.measuring import captures, ranking
from laidline.workflows.measuring.ranking import Match, Ranking
from laidline.workflows.measuring.spaces import Space
from laidline.workflows.measuring.vectors import frame_of

MAX_CONVINCING = 500


def _query_image(ctx: Context, listing: Listing, query: Capture, turn: int) -> QueryImage:
    from laidline.methods.capture import marked_tiles

    faults = captures.faults_of(ctx, listing, query, turn)
    window = Windows(query.window[None], frame_of(listing).reduction)
    return QueryImage(
        name=query.name,
        view=query.view,
        sha256=query.sha256,
        width=query.width,
        height=query.height,
        box=query.box,
        um_per_px=query.um_per_px,
        picture=thumbnail(query.window),
        faults=faults,
        marked=marked_tiles(window) if faults else [],
        sample_key=query.sample.key if query.sample else None,
    )


def _settings(ranked: Ranking, rig: str | None, question: Question) -> SearchSettings:
    space = ranked.space
    listing = space.listing
    collection = listing.collection
    frame = frame_of(listing)
    return SearchSettings(
        collection=collection.name,
        collection_key=collection.key,
        revision=collection.revision,
        simulated=collection.simulated,
        references=int(np.isfinite(ranked.to_records).sum()),
        filters=str(question.filters),
        method=space.choice.name,
        about=space.choice.about,
        fingerprint=fingerprint(space.method),
        window_px=frame.window_px,
        reduction=frame.reduction,
        window_mm=listing.window_mm,
        headline=listing.headline,
        level=collection.level,
        rig=rig,
        turns_tried=question.turns,
        version=version("laidline"),
        labels={n: listing.label(n) for n in listing.visible_fields if listing.label(n) != n},
        credit=collection.edition.credit_line if collection.edition else "",
    )


def _neighbour(listing: Listing, match: Match, *, convincing: bool) -> Neighbour:
    fields = match.record.fields
    return Neighbour(
        id=match.record.id,
        file=match.sample.file,
        view=match.sample.view,
        sha256=match.sample.sha256,
        sample_key=match.sample.key,
        distance=match.distance,
        views_used=match.views_used,
        convincing=convincing,
        fields={name: cell for name, cell in fields.items() if not listing.setting(name).hidden},
    )


def _convincing(ranked: Ranking, decision: Decision) -> list[Record]:
    """Return the records that are close enough to be a match, on the closest one's rig."""
    if decision.verdict != "match" or decision.calibration is None:
        return []
    limit = decision.calibration.match_limit(turned=bool(ranked.turn))
    matches = ranked.records(min(int((ranked.to_records < limit).sum()), MAX_CONVINCING))
    return [match.record for match in matches if match.sample.rig == matches[0].sample.rig]


def _dated(listing: Listing, record: Record) -> DatedMatch:
    maker = maker_field(listing.visible_fields) or ""
    return DatedMatch(
        id=record.id,
        group=group_of(listing, record),
        maker=record.fields.get(maker, ""),
        date=record.fields.get(listing.collection.columns.date or "", ""),
        years=listing.years_of(record),
    )


def _magnification(listing: Listing, decision: Decision) -> Magnification | None:
    if decision.rescaled is None or decision.calibration is None:
        return None
    closest = decision.rescaled.closest
    return Magnification(
        times=decision.rescaled.magnification,
        closest=_neighbour(listing, closest, convincing=False),
        convincing=decision.calibration.verdict(closest.distance, turned=True) == "match",
        picture=thumbnail(decision.rescaled.sheet[0].window),
    )


def _sentence(ranked: Ranking, decision: Decision, magnification: Magnification | None) -> str:
    listing = ranked.space.listing
    closest = next(iter(ranked.records(1)), None)
    if magnification:
        return sentences.magnification_sentence(magnification)
    if closest and decision.verdict and decision.calibration:
        level = calibration.level_of(listing) or calibration.BY_RECORD
        return sentences.verdict_sentence(
            decision.verdict,
            decision.calibration,
            id=closest.record.id,
            distance=closest.distance,
            what="paper" if level == calibration.BY_RECORD else listing.label(level),
        )
    assert decision.reason is not None
    if closest is None or decision.calibration:
        return sentences.no_verdict_sentence(decision.reason, decision.detail, "", "")
    case = deciding.case_of(ranked, closest.sample.rig, closest)
    place = sentences.standing(closest.distance, calibration.usual_nearest(ranked.space, case))
    return sentences.no_verdict_sentence(decision.reason, decision.detail, closest.record.id, place)


def _claims(ranked: Ranking, question: Question, convincing: Sequence[Record]) -> list[ClaimResult]:
    if not (question.claimed_date or question.claimed_maker):
        return []
    listing = ranked.space.listing
    numbers = np.flatnonzero(np.isfinite(ranked.to_records))
    compared = [listing.records[listing.pictured_ids[number]] for number in numbers]
    return weigh_claims(
        listing, question.claimed_date, question.claimed_maker, convincing, compared
    )


def title_of(sheet: Sequence[Capture]) -> str:
    """Return a stored sheet's id, or the names of the uploads."""
    if sheet[0].sample:
        return sheet[0].sample.record
    return ", ".join(capture.name for capture in sheet)


def finding_for(
    ctx: Context, space: Space, sheet: Sequence[Capture], question: Question
) -> Finding:
    """Search the references for one sheet, and say how much the result means."""
    listing = space.listing
    ranked = ranking.rank(space, sheet, question.filters, turns=question.turns)
    images = [_query_image(ctx, listing, capture, ranked.turn) for capture in sheet]
    faults = [fault for image in images for fault in image.faults]
    decision = deciding.decide(ranked, sheet, question.filters, faults=faults, unlike="")
    convincing = _convincing(ranked, decision)
    convincing_ids = {record.id for record in convincing}
    matches = ranked.records(question.count)
    magnification = _magnification(listing, decision)
    finding = Finding(
        title=title_of(sheet),
        captures=images,
        searched=_settings(ranked, deciding.rig_of(sheet), question),
        turn=ranked.turn,
        matches=[_neighbour(listing, m, convincing=m.record.id in convincing_ids) for m in matches],
        verdict=decision.verdict,
        sentence=_sentence(ranked, decision, magnification),
        reason=decision.reason,
        calibration=decision.calibration,
        convincing=[_dated(listing, record) for record in convincing],
        claims=_claims(ranked, question, convincing),
        better_views=ranked.better_views,
        magnification=magnification,
        places=decision.places,
    )
    if matches and ranked.nearest_hidden < matches[0].distance:
        finding = replace(finding, notes=["The filters hide a paper that is closer than these."])
    if matches and matches[0].sample.sha256 in {capture.sha256 for capture in sheet}:
        itself = f"This very image is in the collection, as {matches[0].sample.file}."
        finding = replace(finding, sentence=f"{itself} {finding.sentence}")
    return finding
