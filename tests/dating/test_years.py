"""The test of each year: its range, its rates, and when it gives none."""

import re

import numpy as np
import pytest
from pydantic import TypeAdapter

from apps import text
from catalogues import finding_of, history, listing_of
from laidline.dating import limits
from laidline.domain.dating import Dating, Standing
from laidline.domain.question import Question
from laidline.figures.dating import timeline
from laidline.workflows.identify import search
from laidline.workflows.measuring import captures, spaces
from support import add, add_catalogue, paper, write_files


def dated(listing, date="", **typed):
    return finding_of(listing, date, **typed).dating


def test_a_limit_leaves_at_most_its_share_of_new_true_answers_under_it():
    supports = np.arange(1.0, 200)
    assert limits.limit(supports, np.ones(199), 0.01) == 2
    assert limits.limit(supports[:99], np.ones(99), 0.01) == 1
    assert limits.limit(supports[:98], np.ones(98), 0.01) == 0
    assert limits.limit(supports, np.full(199, 0.25), 0.01) == 0  # four copies of each of 50


def test_a_range_holds_the_dates_of_new_papers_as_often_as_it_says():
    listing = listing_of(history())
    new = history(150, seed=1)
    pairs = zip(new["date"], new["thickness"], strict=True)
    found = {year: dated(listing, year, thickness=thickness) for year, thickness in pairs}
    held = np.mean([each.standing_of(year) is Standing.FITS for year, each in found.items()])
    quoted = np.mean([each.trial.held for each in found.values()])
    assert held >= 0.85 and held == pytest.approx(quoted, abs=0.07)
    assert all(year > (each.ruled_out_until or 0) for year, each in found.items())
    trial = found[1945].trial
    assert trial.median_width_years < 25 < trial.blind_last - trial.blind_first
    assert "may flatter" in found[1945].reliability


def test_the_rates_are_those_of_the_period_in_question():
    columns = history(900)
    columns["thickness"] += np.random.default_rng(0).normal(0, 0.06, 900) * (columns["date"] < 1930)
    listing = listing_of(columns)
    early, late = (dated(listing, year, thickness=0.35).trial for year in (1910, 1975))
    assert (early.period.words, late.period.words) == ("1900 to 1920", "1965 to 1985")
    assert early.median_width_years != late.median_width_years


@pytest.mark.parametrize("seed", range(12))
def test_a_measurement_that_says_nothing_gives_no_range(seed):
    found = dated(listing_of(history(30 + 20 * seed, seed)), gloss="40")
    assert not found.has_range and "no better than knowing nothing" in found.sentence


def test_copies_of_one_paper_cannot_vouch_for_each_other():
    papers = history(40)
    copies = {name: np.repeat(papers[name], 8) for name in ("date", "gloss")}
    assert dated(listing_of(copies), gloss="40").has_range
    assert not dated(listing_of(copies | {"package": np.arange(320) // 8}), gloss="40").has_range
    lettered = [f"{number}{letter}" for number in range(40) for letter in "abcdefgh"]
    assert not dated(listing_of(copies, lettered), gloss="40").has_range


def test_a_reference_is_not_dated_by_itself_or_its_package():
    found = dated(listing_of(history() | {"sheet": np.arange(300) // 3}), own="r150")
    assert found.first <= 1945 <= found.last and "its own sheet" in found.reliability
    assert {"r150", "r151", "r152"}.isdisjoint(each.id for each in found.neighbours)


def test_a_product_that_was_sold_for_decades_keeps_all_its_years():
    columns = history()
    years = [1921, 1934, 1946, *np.linspace(1960, 1969, 120).astype(int)]
    thicknesses = np.random.default_rng(0).normal(0.6, 0.003, len(years)).round(4)
    listing = listing_of(
        {
            "date": [*columns["date"], *years],
            "thickness": [*columns["thickness"], *thicknesses],
            "gloss": [*columns["gloss"], *(thicknesses * 200)],
            "product": [""] * 300 + ["Board"] * len(years),
        }
    )
    found = dated(listing, 1922, thickness=0.6, gloss=120)
    assert found.first <= 1925 and found.last >= 1965
    assert found.standing_of(1922) is not Standing.RULED_OUT


def test_the_timeline_has_every_standing_in_order():
    found = dated(listing_of(history()), "c. 1880", thickness=0.27)
    standings = [Standing.RULED_OUT, Standing.UNLIKELY, Standing.FITS, Standing.OLD_STOCK]
    assert [span.standing for span in found.timeline] == standings
    assert (found.timeline[0].first, found.timeline[-1].last) == (1900, 1989)
    assert found.standing_of(1880) is Standing.TOO_FEW
    drawn = timeline(found)
    assert drawn.layout.xaxis.range[0] < 1875 and len(drawn.data) == 7
    adapter = TypeAdapter(Dating)
    assert adapter.validate_json(adapter.dump_json(found)) == found


def test_years_between_two_periods_are_not_judged():
    columns = {"date": [1910] * 60 + [1970] * 60, "gloss": [*range(2, 62), *range(100, 160)]}
    found = dated(listing_of(columns), gloss="130")
    assert [found.standing_of(year) for year in (1910, 1940, 1970)] == [
        Standing.RULED_OUT,
        Standing.TOO_FEW,
        Standing.FITS,
    ]
    assert found.last - found.first >= 9


def test_a_thin_collection_of_four_centuries_is_dated_by_longer_periods():
    columns = history(120)
    columns["date"] = 1500 + (columns["date"] - 1900) * 4
    found = dated(listing_of(columns), thickness=0.35)
    assert 1720 < found.first < 1800 < found.last and found.ruled_out_until > 1600


def test_what_cannot_be_dated_says_why():
    assert "could be tested" in dated(listing_of(history()), thickness="250").sentence
    assert "too few references" in dated(listing_of(history(6)), thickness="0.2").sentence
    assert dated(listing_of({"gloss": [3, 40]}), gloss="5") is None


def test_a_measurement_that_few_references_have_is_named_as_untested():
    columns = history() | {"weight": [170, 230] + [""] * 298}
    finding = finding_of(listing_of(columns), thickness="0.2", weight="200")
    assert finding.dating.basis == ("thickness",)
    assert finding.observations == [
        "Untested: weight 200, since too few references record it beside the rest."
    ]


@pytest.fixture
def sold(ctx, tmp_path):
    """24 surfaces were each sold in two years. The first record has no image."""
    files = {f"p{n}-{c}.png": paper(n, c) for n in range(24) for c in range(2)}
    rows = [
        f"p{n}-{c},{1900 + 3 * n + 2 * c},{10 + 3 * n + c},P{n},{'AB'[n % 2]}"
        for n in range(24)
        for c in range(2)
    ]
    files["catalogue.csv"] = "\n".join(["id,date,gloss,product,maker", "bare,1952,52,,", *rows])
    add(ctx, write_files(tmp_path / "papers", files))
    return ctx


def test_texture_dates_a_paper_alone_and_with_measurements(sold, cli, tmp_path):
    folder = write_files(tmp_path / "query", {"print.png": paper(20, 9)})
    claims = ["--claimed-date", "1961", "--claimed-maker", "A"]
    for typed, basis in (([], ["texture"]), (["--measured", "gloss=70"], ["texture", "gloss"])):
        (answer,) = cli("search", folder / "print.png", *typed, *claims)[1]
        dating = answer["dating"]
        assert dating["basis"] == basis and 1945 <= dating["first"] <= 1961 <= dating["last"]
        assert answer["claims"][0]["outcome"] == "supported"
        assert answer["claims"][1]["outcome"] != "not supported"


def test_a_period_without_images_is_not_judged_by_texture(sold):
    add_catalogue(sold, "\n".join(["id,date", *(f"old{n},{1840 + n // 4}" for n in range(120))]))
    listing = sold.listing("papers")
    sheet = captures.sheet_of(sold, listing, listing, "p20-0")
    finding = search.finding_for(
        sold, spaces.space(sold, "papers"), sheet, Question(claimed_date="1850")
    )
    assert finding.dating.has_range and finding.claims[0].outcome == "cannot be assessed"


def test_a_filter_changes_no_claim_on_a_texture(sold, page):
    where = {"source": "Sample", "s": str(sold.listing("papers").samples[40].key)}
    where["claimed_date"] = "1961"
    lines = [
        re.search(r"Claimed.*one would say", text(page("search", **where, **more)), re.DOTALL)[0]
        for more in ({}, {"q": "p3-"})
    ]
    for line in lines:
        assert "the paper fits it" in line and "Most like it: [p20" in line
    assert len({re.search(r"made between \d+ and \d+", line)[0] for line in lines}) == 1
