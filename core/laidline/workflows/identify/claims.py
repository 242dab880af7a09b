"""Put a claimed date and a claimed maker to the test."""

from functools import partial

import numpy as np

from laidline.cache import derived
from laidline.dating.makers import MakerTest
from laidline.dating.witnesses import LEAST_PACKAGES, Witnesses
from laidline.domain.arrays import Floats, Mask, Positions
from laidline.domain.claims import DATE, MAKER, NOT_ASSESSED, OF_A_MAKER, ClaimResult, date_claim
from laidline.domain.column_names import maker_field
from laidline.domain.dating import MAY_FLATTER, Dating, untested_sentence
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.domain.text import counted, in_a_list, stated, unaccented, words
from laidline.domain.years import Years, years
from laidline.errors import LaidlineError
from laidline.workflows.identify import evidence as evidences
from laidline.workflows.identify.dating import date_paper, most_alike
from laidline.workflows.identify.evidence import Evidence
from laidline.workflows.measuring.properties import records_in_order
from laidline.workflows.measuring.spaces import Space

_PRINTS_ARE_NO_EVIDENCE = (
    "These are prints under study, whose own dates and makers are only claims."
)


def claimed_years(date: str) -> Years:
    """Return the years of a claimed date, or refuse one that cannot be read."""
    claimed = years(date)
    if claimed is None:
        raise LaidlineError(
            f'"{date}" is not clearly a date. Write it as 1935, c. 1935, 1930s or 1922-25.'
        )
    return claimed


def _name_words(name: str) -> frozenset[str]:
    return frozenset(words(unaccented(stated(name))).split())


@derived
def _makers(listing: Listing, claimed: frozenset[str]) -> tuple[Mask, Mask]:
    """Return which records name a maker, and which the claimed one. Kodak London is Kodak's."""
    field = maker_field(listing.visible_fields) or ""
    cells = [record.fields.get(field, "") for record in listing.records.values()]
    names = {cell: _name_words(cell) for cell in set(cells)}
    named = np.array([bool(names[cell]) for cell in cells], bool)
    agrees = {cell: claimed <= name or name <= claimed for cell, name in names.items()}
    return named, named & np.array([agrees[cell] for cell in cells], bool)


@derived
def _maker_test(
    listing: Listing,
    twins: Positions,
    claimed: frozenset[str],
    fields: tuple[str, ...],
    space: Space | None,
) -> MakerTest:
    witnesses = evidences.witnesses_of(listing, twins)
    traits = evidences.traits_of(listing, fields)
    return MakerTest(witnesses, *_makers(listing, claimed), traits, evidences.texture_of(space))


def _sides_known(witnesses: Witnesses, theirs: Mask, among: Mask) -> int:
    """Count up to the packages that are needed, of the maker or of the others if they are fewer."""
    sides = (witnesses.package_count(among & side) for side in (theirs, ~theirs))
    return min(*sides, LEAST_PACKAGES)


def _among_lookalikes(shares: Floats, named: Mask, theirs: Mask, basis: str) -> str:
    places = most_alike(shares)
    return (
        f"Of the {counted(len(places), 'reference')} most like it in {basis}, this maker made "
        f"{theirs[places].sum() or 'none'}. Of all the references, it made "
        f"{theirs.sum():,} in {named.sum():,}."
    )


def _reasons(evidence: Evidence, named: Mask, theirs: Mask) -> list[str]:
    records = records_in_order(evidence.listing)
    return [
        f"None of its {counted(absence.count, 'reference')} has {observed}; "
        f"{absence.others:,} of other makers do, such as reference {records[absence.earliest].id}."
        for _, absence, observed in evidences.absences(evidence, named, theirs)
    ]


def _rates(listing: Listing, test: MakerTest) -> str:
    rates = test.rates
    text = (
        f"In trials, {rates.ruled_out:,} of {rates.theirs:,} of this maker's references were "
        f"wrongly ruled out, and {rates.supported:,} of {rates.others:,} others were taken for "
        "its own."
    )
    return text if evidences.package_labels(listing) else f"{text} {MAY_FLATTER}"


def _maker_claim(evidence: Evidence, maker: str) -> ClaimResult:
    """Test whether a paper of the claimed maker would look like this one."""
    listing = evidence.listing
    claim = f"Claimed maker, {maker}"
    claimed = _name_words(maker)
    named, theirs = _makers(listing, claimed)
    if not claimed or not theirs.any():
        return ClaimResult(claim, NOT_ASSESSED, "No reference is known to be by this maker.")
    if (theirs == named).all():
        return ClaimResult(claim, NOT_ASSESSED, "No reference is known to be by another maker.")
    weighed = evidences.weighed(evidence, named, partial(_sides_known, evidence.witnesses, theirs))
    untested = untested_sentence(weighed.untested)
    if not weighed.basis:
        sentence = f"Nothing that was observed could be tested. {untested}"
        return ClaimResult(claim, NOT_ASSESSED, sentence.strip())
    test = _maker_test(listing, evidence.papers, claimed, weighed.fields, weighed.space)
    standing, shares = test.read(weighed.observed)
    lookalikes = _among_lookalikes(shares, named, theirs, in_a_list(weighed.basis))
    gist = " ".join([lookalikes, *_reasons(evidence, named, theirs)])
    sentence = " ".join(filter(None, [gist, untested, _rates(listing, test)]))
    outcome, in_words = OF_A_MAKER[standing]
    return ClaimResult(claim, outcome, sentence, words=in_words, gist=gist)


def dating_and_claims(
    evidence: Evidence, question: Question
) -> tuple[Dating | None, list[ClaimResult]]:
    """Return what can be said of each year, and a result for each claim that was made."""
    date = question.claimed_date.strip()
    maker = question.claimed_maker.strip()
    claimed = claimed_years(date) if date else None
    if evidence.listing.collection.of_prints:
        given = {DATE: date, MAKER: maker}
        return None, [
            ClaimResult(f"Claimed {subject}, {text}", NOT_ASSESSED, _PRINTS_ARE_NO_EVIDENCE)
            for subject, text in given.items()
            if text
        ]
    dating = date_paper(evidence, claimed)
    results = [date_claim(date, claimed, dating)] if claimed else []
    if maker and question.tests_maker:
        results.append(_maker_claim(evidence, maker))
    return dating, results
