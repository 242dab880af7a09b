"""Answer one query: rank the references, check the capture, decide, and gather the finding."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version

from laidline.domain.arrays import Positions
from laidline.domain.capture import Capture
from laidline.domain.column_names import maker_field
from laidline.domain.filters import Filters
from laidline.domain.finding import DatedMatch, Finding, Magnification, Neighbour, QueryImage
from laidline.domain.listing import Listing
from laidline.domain.measurements import Measurement
from laidline.domain.question import Question
from laidline.domain.records import Record
from laidline.domain.search_settings import BY_MEASUREMENTS, SearchSettings
from laidline.domain.verdict import NoVerdict
from laidline.domain.years import is_unreadable, years
from laidline.errors import LaidlineError, NotFoundError
from laidline.identify import papers
from laidline.identify.rule import Decision
from laidline.imaging.display import brought_back, thumbnail
from laidline.methods.base import Windows, fingerprint
from laidline.reports import sentences
from laidline.workflows.context import Context
from laidline.workflows.identify import claims, conclusions, particulars, rule_inputs, same_place
from laidline.workflows.identify.comparison import Comparison
from laidline.workflows.identify.evidence import Surface
from laidline.workflows.measuring import areas, captures, measurements, ranking
from laidline.workflows.measuring.ranking import Ranking
from laidline.workflows.measuring.spaces import Space

MAX_CONVINCING = 500

StoredRecord = tuple[Listing, Record]
"""A record, with the collection that it belongs to."""


def _query_image(query: Capture, compared: Windows, check: captures.CaptureCheck) -> QueryImage:
    return QueryImage(
        name=query.name,
        view=query.view,
        sha256=query.sha256,
        width=query.width,
        height=query.height,
        box=query.box,
        um_per_px=query.um_per_px,
        picture=thumbnail(query.window),
        faults=check.faults,
        marked=check.marked,
        sample_key=query.sample.key if query.sample else None,
        area=areas.used(compared),
    )


def _settings(compared: Comparison, rig: str | None) -> SearchSettings:
    listing = compared.listing
    collection = listing.collection
    frame = collection.frame
    space = compared.ranked.space if compared.ranked else None
    labels = {name: listing.label(name) for name in listing.visible_fields}
    references = int(compared.is_compared.sum())
    by_texture = int(compared.by_texture.sum())
    return SearchSettings(
        collection=collection.name,
        collection_key=collection.key,
        revision=collection.revision,
        simulated=collection.simulated,
        references=references,
        by_texture=by_texture if 0 < by_texture < references else None,
        filters=str(compared.question.filters),
        method=space.choice.name if space else BY_MEASUREMENTS,
        about=space.choice.about if space else "Each difference is counted in tolerances.",
        fingerprint=fingerprint(space.method) if space else "",
        window_px=frame.window_px if frame else 0,
        reduction=frame.reduction if frame else 1,
        window_mm=listing.window_mm,
        headline=listing.headline,
        level=collection.level,
        rig=rig,
        turns_tried=bool(space) and compared.question.turns,
        version=version("laidline"),
        labels={name: label for name, label in labels.items() if label != name},
        units={name: unit for name in labels if (unit := listing.setting(name).unit)},
        credit=collection.edition.credit_line if collection.edition else "",
    )


def _convincing(ranked: Ranking, decision: Decision) -> list[Record]:
    """Return the records that are close enough to be a match, on the closest one's rig."""
    if decision.verdict != "match" or decision.calibration is None:
        return []
    count = int((ranked.score.to_records < decision.calibration.match_below).sum())
    matches = ranked.records(min(count, MAX_CONVINCING))
    return [match.record for match in matches if match.sample.rig == matches[0].sample.rig]


def _judged(
    compared: Comparison, listed: Sequence[Neighbour], *, is_match: bool
) -> Neighbour | None:
    """Return the paper that the verdict speaks of: the first match, or the closest in texture."""
    assert compared.ranked is not None
    for neighbour in listed:
        if neighbour.convincing:
            return neighbour
    for match in compared.ranked.records(1):
        return compared.neighbour(match.record.id, convincing=is_match)
    return None


def _dated(listing: Listing, records: Sequence[Record]) -> list[DatedMatch]:
    if listing.collection.of_prints:
        return [DatedMatch(id=record.id, maker="", date="", years=None) for record in records]
    maker = maker_field(listing.visible_fields) or ""
    return [
        DatedMatch(
            id=record.id,
            maker=record.fields.get(maker, ""),
            date=listing.date_of(record),
            years=listing.years_of(record),
        )
        for record in records
    ]


def _magnification(
    compared: Comparison, decision: Decision, query: Capture
) -> Magnification | None:
    if decision.rescaled is None or decision.calibration is None or compared.ranked is None:
        return None
    (closest,) = compared.ranked.at(decision.rescaled).records(1)
    return Magnification(
        times=decision.rescaled.magnification,
        closest=compared.neighbour(closest.record.id, convincing=False, match=closest),
        convincing=closest.distance < decision.calibration.match_below,
        picture=thumbnail(brought_back(query.window, decision.rescaled.magnification)),
    )


def stored_record(ctx: Context, sheet: Sequence[Capture]) -> StoredRecord | None:
    """Return the record that a sheet's captures belong to, or None for an upload."""
    if not sheet or sheet[0].sample is None:
        return None
    home, sample = ctx.locate(sheet[0].sample.key)
    return home, home.records[sample.record]


def shared_values(references: Listing, typed: Mapping[str, str]) -> dict[str, str]:
    """Return those of a query's values that these references record too."""
    shared = {}
    for field, text in typed.items():
        with suppress(NotFoundError):
            measurements.read_query(references, {field: text})
            shared[field] = text
    return shared


def _comparison(
    listing: Listing,
    twins: Positions,
    question: Question,
    stored: StoredRecord | None,
    ranked: Ranking | None = None,
) -> Comparison:
    values = measurements.stored_values(listing, *stored) if stored else {}
    measured: Sequence[Measurement] = measurements.read_query(
        listing, {**values, **question.measured}
    )
    is_a_reference = stored is not None and stored[0].collection.key == listing.collection.key
    own = stored[1].id if stored and is_a_reference else None
    if stored and not is_a_reference:
        date, maker = particulars.claims_of(*stored, [listing])
        question = replace(
            question,
            claimed_date=question.claimed_date or (date if years(date) else ""),
            claimed_maker=question.claimed_maker or maker,
        )
    return Comparison(
        listing=listing, question=question, measured=measured, papers=twins, ranked=ranked, own=own
    )


def _untested_notes(listing: Listing, question: Question, stored: StoredRecord | None) -> list[str]:
    notes = measurements.unrecorded_notes(listing, question.measured)
    date = particulars.claims_of(*stored, [listing])[0] if stored else ""
    if is_unreadable(date) and not question.claimed_date:
        notes.append(f'Its date, "{date}", is not understood, and is untested.')
    return notes


def _decided(
    ctx: Context, space: Space, sheet: Sequence[Capture], question: Question
) -> tuple[Ranking, list[captures.CaptureCheck], Decision]:
    ranked = ranking.rank(space, sheet, question.filters, turns=question.turns)
    windows = [ranked.windows[number : number + 1] for number in range(len(sheet))]
    checks = [captures.check(ctx, space.listing, one, ranked.score.turn) for one in windows]
    return ranked, checks, rule_inputs.decide(ctx, ranked, sheet, checks, turns=question.turns)


def _surface(ranked: Ranking, decision: Decision) -> Surface | None:
    if not decision.trusts_the_texture:
        return None
    distances = measurements.by_record(ranked.space.listing, ranked.score.to_records)
    return Surface(space=ranked.space, distances=distances, is_match=decision.verdict == "match")


def finding_for(
    ctx: Context, space: Space, sheet: Sequence[Capture], question: Question
) -> Finding:
    """Search the references for one sheet, and say how much the result means.

    Measurements help to order the list and to date the paper. The verdict is on texture alone,
    since that is what its error rate was measured on.
    """
    listing = space.listing
    stored = stored_record(ctx, sheet)
    ranked, checks, decision = _decided(ctx, space, sheet, question)
    compared = _comparison(listing, space.papers, question, stored, ranked)
    windows = [ranked.windows[number : number + 1] for number in range(len(sheet))]
    surface = _surface(ranked, decision)
    if str(question.filters):  # they narrow the list of papers, and change no date or claim
        whole, _, on_the_whole = _decided(ctx, space, sheet, replace(question, filters=Filters()))
        surface = _surface(whole, on_the_whole)
    dating, tested = claims.dating_and_claims(compared.evidence(surface), compared.question)

    convincing = _convincing(ranked, decision)
    ids = {record.id for record in convincing}
    listed = compared.closest(ids)
    of_those_papers = compared.with_twins(convincing)
    judged = _judged(compared, listed, is_match=bool(convincing))
    magnification = _magnification(compared, decision, sheet[0])
    return Finding(
        title=stored[1].id if stored else ", ".join(capture.name for capture in sheet),
        captures=[_query_image(*each) for each in zip(sheet, windows, checks, strict=True)],
        searched=_settings(compared, rule_inputs.rig_of(sheet)),
        turn=ranked.score.turn,
        matches=listed,
        papers=compared.closest_papers(ids),
        verdict=decision.verdict,
        sentence=conclusions.conclusion(ctx, compared, decision, sheet, judged, magnification),
        reason=decision.reason.code if decision.reason else None,
        judged=judged,
        calibration=decision.calibration,
        convincing=_dated(listing, of_those_papers[:MAX_CONVINCING]),
        claims=tested,
        better_views=ranked.score.better_views,
        magnification=magnification,
        places=decision.places,
        same_place=same_place.among(ctx, listing, sheet, listed) if question.same_place else None,
        measurements=tuple(compared.measured),
        glyph=measurements.query_glyph(listing, compared.measured),
        dating=dating,
        notes=[
            *_untested_notes(listing, question, stored),
            *conclusions.notes(ctx, ranked, decision, sheet, checks),
        ],
    )


def finding_by_measurements(
    listing: Listing, question: Question, stored: StoredRecord | None = None
) -> Finding:
    """Search by what was measured alone, where the query or the references have no image."""
    compared = _comparison(listing, papers.together(listing, papers.Bond.PAPER), question, stored)
    notes = _untested_notes(listing, question, stored)
    if not compared.measured:
        remedy = f'Give an image, or a measurement that "{listing.collection.name}" records.'
        raise LaidlineError(" ".join([*notes, remedy]))
    dating, tested = claims.dating_and_claims(compared.evidence(), compared.question)
    listed = compared.closest()
    reason = NoVerdict.NO_IMAGE if listed else NoVerdict.NOTHING_TO_COMPARE
    values = ", ".join(f"{each.label} {each.shown}" for each in compared.measured)
    return Finding(
        title=stored[1].id if stored else values,
        captures=[],
        searched=_settings(compared, None),
        turn=0,
        matches=listed,
        papers=compared.closest_papers(),
        verdict=None,
        sentence=sentences.no_verdict_sentence(reason),
        reason=reason,
        claims=tested,
        measurements=tuple(compared.measured),
        glyph=measurements.query_glyph(listing, compared.measured),
        dating=dating,
        notes=notes,
    )
