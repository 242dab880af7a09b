"""Put a paper to the test of each year, and gather the answer."""

from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np

from laidline.analysis.neighbours import nearest
from laidline.cache import derived
from laidline.dating.witnesses import LEAST_TRIED, Witnesses
from laidline.dating.years import Reading, YearTest
from laidline.domain import measurable
from laidline.domain.arrays import Floats, Mask, Positions
from laidline.domain.dating import Anachronism, DatedReference, Dating, DatingTrial, Span, Standing
from laidline.domain.listing import Listing
from laidline.domain.text import in_a_list
from laidline.domain.years import Years
from laidline.workflows.identify import evidence as evidences
from laidline.workflows.identify.evidence import Evidence, Weighed
from laidline.workflows.measuring.properties import property_of, records_in_order
from laidline.workflows.measuring.spaces import Space

_MOST_LOOKALIKES = 30
_LEAST_SHARE = 0.03
"""Of the greatest share in a likeness. A reference with less is not worth naming."""


@derived
def _year_test(
    listing: Listing,
    twins: Positions,
    fields: tuple[str, ...],
    has_mark: dict[str, bool],
    space: Space | None,
) -> YearTest:
    """`has_mark` says for each field of marks whether the paper has one."""
    alike = [property_of(listing, field).has_mark == has for field, has in has_mark.items()]
    witnesses = evidences.witnesses_of(listing, twins)
    traits = evidences.traits_of(listing, fields)
    return YearTest(witnesses, traits, evidences.texture_of(space), alike)


def _test_for(evidence: Evidence, weighed: Weighed) -> YearTest:
    has_mark = {
        each.field: measurable.category(each.text) != measurable.NO
        for each in weighed.measured
        if property_of(evidence.listing, each.field).is_of_marks
    }
    return _year_test(evidence.listing, evidence.papers, weighed.fields, has_mark, weighed.space)


def _years_known(witnesses: Witnesses, among: Mask) -> int:
    return len(witnesses.known_years(among))


def _timeline(known: Positions, reading: Reading | None) -> tuple[Span, ...]:
    def standing(year: int) -> Standing:
        if reading and reading.first <= year <= reading.last:
            return Standing.FITS
        if year not in known:
            return Standing.TOO_FEW
        if reading is None:
            return Standing.NOTHING_TO_SAY
        if year > reading.last:
            return Standing.OLD_STOCK
        return Standing.RULED_OUT if year <= reading.ruled_out_until else Standing.UNLIKELY

    spans = []
    for own, run in groupby(range(known[0], known[-1] + 1), standing):
        years = list(run)
        spans.append(Span(years[0], years[-1], own))
    return tuple(spans)


def _reference(listing: Listing, place: int) -> DatedReference:
    record = records_in_order(listing)[place]
    years = listing.years_of(record)
    assert years is not None
    return DatedReference(record.id, years)


def most_alike(shares: Floats) -> list[int]:
    """Return the places of the records that have most of a paper's likeness, in order."""
    is_named = shares > _LEAST_SHARE * shares.max()
    return nearest(np.where(is_named, -shares, np.nan), _MOST_LOOKALIKES)


def _trial(listing: Listing, test: YearTest, year: int) -> DatingTrial:
    rates = test.rates(year)
    return DatingTrial(
        count=rates.count,
        held=rates.held,
        median_width_years=rates.median_width_years,
        blind_first=test.usual[0],
        blind_last=test.usual[1],
        groups=evidences.package_labels(listing),
        period=Years(rates.first, rates.last),
        ruled_out=rates.ruled_out,
    )


def _reasons(evidence: Evidence, dating: Dating) -> tuple[Anachronism, ...]:
    year = dating.claimed.last if dating.claimed else dating.ruled_out_until
    if year is None:
        return ()
    firsts = evidence.witnesses.firsts
    found = []
    for measurement, absence, words in evidences.absences(
        evidence, ~np.isnan(firsts), firsts <= year
    ):
        earliest = _reference(evidence.listing, absence.earliest)
        anachronism = Anachronism(
            field=measurement.field,
            label=measurement.label,
            observed=words,
            claimed_last=year,
            early_count=absence.count,
            later_count=absence.others,
            first_id=earliest.id,
            first_years=earliest.years,
            telling=dating.standing_of(year) is Standing.RULED_OUT,
        )
        found.append(anachronism)
    return tuple(found)


def _tested(evidence: Evidence, weighed: Weighed, untested: Dating) -> Dating:
    test = _test_for(evidence, weighed)
    reading, shares = test.read(weighed.observed)
    dating = replace(untested, timeline=_timeline(test.years, reading))
    basis = in_a_list(weighed.basis)
    if reading is None and test.beats_knowing_nothing:
        return replace(dating, reason=f"papers of nearly any year are like this one in {basis}")
    if reading is None:
        reason = f"on this collection, {basis} did no better than knowing nothing"
        return replace(dating, reason=reason)
    claimed = dating.claimed
    in_question = (claimed and (claimed.last or claimed.first)) or (
        reading.first + reading.last
    ) // 2
    return replace(
        dating,
        first=reading.first,
        last=reading.last,
        neighbours=tuple(_reference(evidence.listing, place) for place in most_alike(shares)),
        trial=_trial(evidence.listing, test, in_question),
    )


def date_paper(evidence: Evidence, claimed: Years | None = None) -> Dating | None:
    """Return what can be said of each year, or None if there is nothing to date the paper by."""
    witnesses = evidence.witnesses
    if np.isnan(witnesses.firsts).all() or not (evidence.measured or evidence.surface):
        return None
    weighed = evidences.weighed(evidence, witnesses.dated, partial(_years_known, witnesses))
    dating = Dating(basis=weighed.basis, claimed=claimed, untested=weighed.untested)
    if witnesses.package_count(witnesses.dated) < LEAST_TRIED:
        dating = replace(dating, reason="too few references are dated", untested=())
    elif not weighed.basis:
        dating = replace(dating, reason="nothing that was observed could be tested")
    else:
        dating = _tested(evidence, weighed, dating)
    return replace(dating, reasons=_reasons(evidence, dating))
