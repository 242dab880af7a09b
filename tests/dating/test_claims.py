"""A claimed date is a reading of the timeline, and a claimed maker follows the same rules."""

import numpy as np
import pytest

from catalogues import finding_of, history, listing_of
from laidline.domain.claims import date_claim
from laidline.domain.collection import Columns
from laidline.domain.filters import Filters
from laidline.domain.years import Years, years
from laidline.errors import LaidlineError


def claim_of(listing, date="", maker="", **typed):
    return finding_of(listing, date, maker, **typed).claims[0]


@pytest.mark.parametrize("count", [45, 90, 100])
def test_plain_counts_rule_a_date_out_in_a_small_collection(count):
    result = claim_of(listing_of(history(count)), "1920s", fluorescence="3", resin="yes")
    assert result.headline == "Claimed date, 1920s: not supported, the paper looks later"
    assert all(each.sentence in result.sentence for each in result.anachronisms)
    if count == 90:
        assert [each.sentence for each in result.anachronisms] == [
            "None of 30 references from 1929 or earlier has fluorescence as high as 3; "
            "the first of the 35 that do is from 1955 (reference r55).",
            "None of 30 references from 1929 or earlier has resin; "
            "the first of the 20 that do is from 1970 (reference r70).",
        ]


@pytest.mark.parametrize(
    ("date", "fluorescence", "words"),
    [
        ("1930", 3.2, "not supported, the paper looks later"),
        ("1930", 4, "not supported, the paper looks later"),
        ("1930", 25, "not supported, the paper looks later"),
        ("before 1930", 3.2, "not supported, the paper looks later"),
        ("1970", 3.2, "supported, the paper fits it"),
        ("after 1920", 3.2, "supported, the paper fits it"),
        ("1985", 0.2, "possible, on older paper"),
        ("2020", 0.2, "possible, on older paper"),
        ("1930", 3000, "cannot be assessed"),
        ("1850", 3.2, "cannot be assessed"),
    ],
)
def test_each_outcome(date, fluorescence, words):
    result = claim_of(listing_of(history()), date, fluorescence=fluorescence)
    assert result.headline == f"Claimed date, {date}: {words}"


def test_a_claim_stands_as_its_last_year_does():
    listing = listing_of(history())
    until = finding_of(listing, fluorescence=3.2).dating.ruled_out_until
    outcomes = [
        claim_of(listing, date, fluorescence=3.2) for date in (until, until + 1, f"c. {until}")
    ]
    assert [each.outcome for each in outcomes] == ["not supported", *["uninformative"] * 2]
    assert all(f"Dates up to {until} are ruled out" in each.sentence for each in outcomes)


@pytest.mark.parametrize("seed", range(8))
def test_no_year_inside_the_range_is_ruled_out_and_no_ruled_out_year_follows_one_that_is_not(seed):
    rng = np.random.default_rng(seed)
    listing = listing_of(history(int(rng.integers(30, 400)), seed))
    others = history(50, seed + 100)
    fields = rng.choice(list(others)[1:], rng.integers(1, 5), replace=False)
    for _ in range(6):  # values of different papers, which need not go together
        dating = finding_of(listing, **{name: rng.choice(others[name]) for name in fields}).dating
        outcomes = {y: date_claim("", Years(y, y), dating).outcome for y in range(1880, 2010)}
        accused = [year for year, outcome in outcomes.items() if outcome == "not supported"]
        assert dating.has_range or not accused
        if dating.has_range:
            assert {outcomes[y] for y in range(dating.first, dating.last + 1)} == {"supported"}
        if accused:
            assert max(accused) < dating.first - 5
            assert accused == list(range(min(accused), max(accused) + 1))


@pytest.mark.parametrize("count", [24, 60, 300])
def test_true_dates_of_new_papers_are_rarely_ruled_out_at_any_size(count):
    accused = []
    for seed in range(3):
        listing = listing_of(history(count, seed))
        new = history(45, seed + 50)
        for date, *values in zip(*new.values(), strict=True):
            typed = dict(zip(list(new)[1:], values, strict=True))
            accused.append(claim_of(listing, date, **typed).outcome == "not supported")
    assert sum(accused) <= 1


def test_a_backprint_tells_unless_it_is_too_rare_or_unknown():
    listing = listing_of(history(90) | {"backprint": [""] * 60 + ["K11"] * 29 + ["A09"]})
    known = finding_of(listing, "1920", backprint="k11")
    assert known.claims[0].outcome == "not supported" and 1950 < known.dating.first <= 1962
    rare = claim_of(listing, "1920", backprint="A09")
    assert rare.outcome == "cannot be assessed" and "too little to rule" in rare.sentence
    unknown = finding_of(listing, "1920", backprint="K999", thickness=0.17)
    assert unknown.dating.basis == ("thickness",)
    assert "Untested: backprint K999, since no reference has it." in unknown.claims[0].sentence


def test_a_category_ranks_the_closest_papers():
    listing = listing_of({"gloss": [10, 10, 10.2], "backprint": ["", "A09", "K11"]})
    assert finding_of(listing, gloss=10, backprint="K11").matches[0].id == "r2"
    assert finding_of(listing, gloss=10, backprint="none").matches[0].agreements[1].words == (
        "none, agrees"
    )


def test_a_filter_narrows_the_list_and_changes_no_claim():
    listing = listing_of(history() | {"maker": ["A", "B"] * 150})
    whole = finding_of(listing, "1930", "A", fluorescence=3.2)
    late = finding_of(
        listing, "1930", "A", None, Filters(ranges={"date": (1985, 1990)}), fluorescence=3.2
    )
    assert (late.claims, late.dating) == (whole.claims, whole.dating)
    assert min(int(each.fields["date"]) for each in late.matches) >= 1985


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("1935", "c. 1935"),
        ("c. 1935", "c. 1935"),
        ("1931, printed 1974", "1931, printed 1974 (circa)"),
    ],
)
def test_a_circa_from_its_own_column_reaches_the_captions(cell, shown):
    columns = {"date": [cell, cell], "circa": [1, 0], "gloss": [3, 40]}
    listing = listing_of(columns, columns=Columns(date="date", approximate="circa"))
    assert [each.fields["date"] for each in finding_of(listing, gloss=3).matches] == [shown, cell]
    assert years(shown) == listing.years_of(listing.records["r0"])


def test_a_claim_that_is_no_date_is_refused():
    with pytest.raises(LaidlineError, match="not clearly a date"):
        claim_of(listing_of(history(6)), "old", gloss=3)


@pytest.fixture
def makers():
    names = ["Alder", "Alder London", "Birch", "Birch", "unknown", "Cedar"] * 20
    marks = ["B1" if name == "Birch" else "" for name in names]
    return history(120) | {"maker": names, "backprint": marks}


@pytest.mark.parametrize(
    ("maker", "typed", "outcome"),
    [
        ("birch", {"backprint": "B1"}, "supported"),
        ("Alder", {"backprint": "B1"}, "not supported"),
        ("Alder", {"backprint": "B7"}, "cannot be assessed"),
        ("Alder", {"gloss": 40}, "uninformative"),
        ("Elm", {"backprint": "B1"}, "cannot be assessed"),
        ("unknown", {"backprint": "B1"}, "cannot be assessed"),
    ],
)
def test_a_claimed_maker(makers, maker, typed, outcome):
    result = claim_of(listing_of(makers), maker=maker, **typed)
    assert result.outcome == outcome
    if outcome == "not supported":
        assert 'None of its 40 references has backprint "B1"; 40 of other' in result.sentence


def test_a_maker_is_not_ruled_out_by_blanks_or_by_a_few_references(makers):
    tints = [{"Birch": "cream", "Cedar": "white"}.get(name, "") for name in makers["maker"]]
    listing = listing_of(makers | {"tint": tints})
    assert claim_of(listing, maker="Alder", tint="cream").outcome == "cannot be assessed"
    makers["maker"][0] = makers["maker"][6] = "Elm"
    assert claim_of(listing_of(makers), maker="Elm", backprint="B1").outcome == "cannot be assessed"
