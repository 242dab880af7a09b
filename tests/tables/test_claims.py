import numpy as np
import pytest

from catalogues import history, listing_of
from laidline.analysis import claims
from laidline.errors import LaidlineError
from laidline.identify import papers
from laidline.workflows.identify import anachronisms
from laidline.workflows.identify.claims import weigh_claims
from laidline.workflows.measuring.measurements import read_query, stored_values


@pytest.mark.parametrize(
    ("matches", "share", "words"),
    [
        ([True], 10, "supported"),
        ([True], 60, "neither supported nor ruled out"),
        ([False], 10, "not supported"),
        ([False], 0, "cannot be assessed"),
        ([], 10, "cannot be assessed"),
        ([None], 10, "cannot be assessed"),
        ([True, False, False, False], 20, "neither supported nor ruled out"),
    ],
)
def test_a_claim_is_weighed_against_all_the_references(matches, share, words):
    assert claims.weigh("c", matches, [n < share for n in range(100)]).headline == f"c: {words}"


def claim_of(listing, date, convincing=(), allowed=None, **typed):
    allowed = list(listing.records.values()) if allowed is None else allowed
    twins = papers.together(listing, papers.Bond.PAPER)
    query = read_query(listing, typed)
    return weigh_claims(listing, date, "", convincing, allowed, twins, query)[0]


def test_anachronisms_are_listed_with_their_counts_and_outweigh_a_match():
    listing = listing_of(history(90))
    result = claim_of(listing, "1910s", [listing.records["r15"]], fluorescence="3", resin="yes")
    assert result.headline == "Claimed date, 1910s: not supported, the paper looks later"
    assert [each.sentence for each in result.anachronisms] == [
        "None of 20 references from 1919 or earlier has fluorescence as high as 3; "
        "the first of the 35 that do is from 1955 (r55).",
        "None of 20 references from 1919 or earlier has resin; "
        "the first of the 20 that do is from 1970 (r70).",
    ]
    assert result.wrong_flags.sentence in result.sentence


def test_approximate_dates_are_ranges_on_both_sides():
    columns = history(90)
    assert claim_of(listing_of(columns), "1951", fluorescence="3").anachronisms
    assert not claim_of(listing_of(columns), "c. 1951", fluorescence="3").anachronisms
    columns["date"] = [f"c. {year}" for year in columns["date"]]
    assert not claim_of(listing_of(columns), "1951", fluorescence="3").anachronisms


@pytest.mark.parametrize(
    ("date", "typed", "outcome"),
    [
        ("1980", {"fluorescence": "0.2"}, "uninformative"),  # old stock is no anachronism
        ("1930", {"fluorescence": "3000"}, "uninformative"),  # no reference at all has it
        ("1850", {"fluorescence": "3"}, "cannot be assessed"),
        ("after 1920", {"fluorescence": "3"}, "cannot be assessed"),
    ],
)
def test_what_is_no_anachronism(date, typed, outcome):
    result = claim_of(listing_of(history(90)), date, **typed)
    assert (result.outcome, result.anachronisms) == (outcome, ())


def test_a_backprint_tells_unless_it_is_too_rare():
    backprints = [""] * 60 + ["K11"] * 29 + ["A09"]
    listing = listing_of(history(90) | {"backprint": backprints})
    assert claim_of(listing, "1920", backprint="k11").outcome == "not supported"
    rare = claim_of(listing, "1920", backprint="A09")
    assert rare.outcome == "uninformative" and "too rare" in rare.sentence


def test_the_rate_of_wrong_flags_is_that_of_testing_each_reference_without_its_group():
    columns = history(60) | {"sheet": np.arange(60) // 2}
    columns["fluorescence"][14] = 3.2
    listing = listing_of(columns)
    records = list(listing.records.values())
    flagged = 0
    for record in records:
        others = [each for each in records if each.fields["sheet"] != record.fields["sheet"]]
        allowed = np.isin(list(listing.records), [each.id for each in others])
        query = read_query(listing, stored_values(listing, listing, record))
        found = anachronisms.anachronisms(listing, query, int(record.fields["date"]), allowed)
        flagged += any(each.telling for each in found)
    rate = anachronisms.wrong_flags(listing, list(columns)[1:-1], np.ones(60, bool))
    assert (rate.flagged, rate.count) == (flagged, 60) and flagged > 0


@pytest.mark.parametrize("count", [24, 60, 300])
def test_true_dates_are_rarely_flagged_even_in_a_small_collection_with_a_trend(count):
    everything = np.ones(count, bool)
    fields = ["thickness", "gloss", "fluorescence", "resin"]
    listings = [listing_of(history(count, seed)) for seed in range(5)]
    flagged = [anachronisms.wrong_flags(each, fields, everything).flagged for each in listings]
    # The first paper to fluoresce and the first with resin have no witness.
    assert np.mean(flagged) <= 2 + 0.03 * count


def test_a_value_a_little_above_every_reference_is_an_anachronism_too():
    (found,) = claim_of(listing_of(history(90)), "1930", fluorescence="4").anachronisms
    assert found.telling and found.observed == "fluorescence as high as 3.4"


def test_a_test_that_flags_many_true_dates_rules_nothing_out():
    firsts = {f"mark {year}": [int(n >= year) for n in range(20)] for year in range(4, 16)}
    listing = listing_of({"date": range(1900, 1920), **firsts})
    result = claim_of(listing, "1905", **dict.fromkeys(firsts, "yes"))
    assert result.outcome == "cannot be assessed" and result.wrong_flags.flagged == 12


def test_a_claim_that_is_no_date_is_refused():
    with pytest.raises(LaidlineError, match="not clearly a date"):
        claim_of(listing_of(history(6)), "old")
