"""Test a claimed date or maker against the references."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from laidline.analysis.claims import weigh
from laidline.domain.claims import NOT_ASSESSED, NOT_SUPPORTED, UNDECIDED, ClaimResult
from laidline.domain.column_names import maker_field
from laidline.domain.listing import Listing
from laidline.domain.measurements import Measurement
from laidline.domain.positions import Positions
from laidline.domain.records import Record
from laidline.domain.text import first_few, unaccented
from laidline.domain.years import Years, years
from laidline.errors import LaidlineError
from laidline.workflows.identify import anachronisms
from laidline.workflows.measuring.properties import record_positions

MOST_WRONG_FLAGS = 0.25
"""Where the references' own dates are flagged more often than this, the test is not used."""


def claimed_years(date: str) -> Years:
    """Return the years of a claimed date, or refuse one that cannot be read."""
    claimed = years(date)
    if claimed is None:
        raise LaidlineError(
            f'"{date}" is not clearly a date. Write it as 1935, c. 1935, 1930s or 1922-25.'
        )
    return claimed


def _by_texture(
    listing: Listing,
    claim: str,
    agrees: Callable[[Record], bool | None],
    convincing: Sequence[Record],
    allowed: Sequence[Record],
    papers: Positions,
) -> ClaimResult:
    places = record_positions(listing)

    def votes(records: Sequence[Record]) -> list[bool | None]:
        distinct = {(papers[places[record.id]], agrees(record)) for record in records}
        return [vote for _, vote in distinct]

    return weigh(claim, votes(convincing), votes(allowed) if convincing else [])


def _with_anachronisms(
    listing: Listing,
    by_texture: ClaimResult,
    claimed_last: int,
    allowed: Sequence[Record],
    query: Sequence[Measurement],
) -> ClaimResult:
    """Return the result with the test by anachronism in front. One that tells outweighs a match."""
    positions = record_positions(listing)
    is_allowed = np.zeros(len(positions), bool)
    is_allowed[[positions[record.id] for record in allowed]] = True
    tested = anachronisms.testable(listing, query, claimed_last, is_allowed)
    if not tested:
        untested = f"No reference from {claimed_last} or earlier records what was measured."
        return replace(by_texture, sentence=f"{untested} {by_texture.sentence}")

    found = anachronisms.anachronisms(listing, tested, claimed_last, is_allowed)
    rate = anachronisms.wrong_flags(listing, [each.field for each in tested], is_allowed)
    if rate and rate.flagged > MOST_WRONG_FLAGS * rate.count:
        unusable = f"The references cannot rule out a date by what was measured. {rate.sentence}"
        return replace(by_texture, sentence=f"{unusable} {by_texture.sentence}", wrong_flags=rate)

    telling = [each for each in found if each.telling]
    doubtful = [each for each in found if not each.telling]
    outcome = by_texture.outcome
    if telling:
        outcome = NOT_SUPPORTED
        sentences = [each.sentence for each in telling]
        if doubtful:
            labels = first_few([each.label for each in doubtful])
            sentences.append(f"They also lack its {labels}, but too narrowly to count.")
    else:
        labels = first_few([each.label for each in tested])
        sentences = [f"Nothing that was observed ({labels}) is clearly too late for that date."]
        sentences += [each.sentence for each in doubtful]
        if outcome == NOT_ASSESSED:
            outcome = UNDECIDED
    if rate:
        sentences.append(rate.sentence)
    if by_texture.outcome != NOT_ASSESSED:
        sentences.append(f"As for its texture: {by_texture.sentence}")
    return ClaimResult(
        claim=by_texture.claim,
        outcome=outcome,
        sentence=" ".join(sentences),
        anachronisms=tuple(found),
        wrong_flags=rate,
    )


def weigh_claims(
    listing: Listing,
    date: str,
    maker: str,
    convincing: Sequence[Record],
    allowed: Sequence[Record],
    papers: Positions,
    measurements: Sequence[Measurement] = (),
) -> list[ClaimResult]:
    """Return a result for each claim that was made. Each of the `papers` counts once.

    `convincing` are the matches of texture, and `allowed` all the references that may be asked,
    with or without an image. Only they supply dates and makers.
    """
    results = []
    if date.strip():
        claimed = claimed_years(date)

        def date_agrees(record: Record) -> bool | None:
            own = listing.years_of(record)
            return own.overlaps(claimed) if own else None

        claim = f"Claimed date, {date.strip()}"
        result = _by_texture(listing, claim, date_agrees, convincing, allowed, papers)
        if measurements and claimed.last is not None:
            result = _with_anachronisms(listing, result, claimed.last, allowed, measurements)
        results.append(result)
    if maker.strip():
        field = maker_field(listing.collection.fields) or ""

        def maker_agrees(record: Record) -> bool | None:
            own = record.fields.get(field)
            return unaccented(own) == unaccented(maker) if own else None

        claim = f"Claimed maker, {maker.strip()}"
        results.append(_by_texture(listing, claim, maker_agrees, convincing, allowed, papers))
    return results
