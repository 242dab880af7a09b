import numpy as np
import pytest
from pydantic import TypeAdapter

from catalogues import history, listing_of
from laidline.domain.dating import Dating
from laidline.workflows.identify.dating import date_paper
from laidline.workflows.measuring import spaces
from laidline.workflows.measuring.measurements import by_record, distances, read_query
from support import add, paper, write_files


def dated(listing, own=None, **typed):
    allowed = np.ones(len(listing.records), bool)
    return date_paper(listing, read_query(listing, typed), allowed, own=own)


def test_a_range_holds_the_dates_of_new_papers_as_often_as_it_says():
    listing = listing_of(history())
    new = history(200, seed=1)
    found = [dated(listing, thickness=str(thickness)) for thickness in new["thickness"]]
    held = [each.first <= year <= each.last for each, year in zip(found, new["date"], strict=True)]
    trial = found[0].trial
    assert np.mean(held) >= 0.85 and np.mean(held) == pytest.approx(trial.held, abs=0.06)
    assert trial.median_width_years < 25 < trial.blind_last - trial.blind_first
    assert "may flatter" in found[0].reliability


@pytest.mark.parametrize("seed", range(12))
def test_a_measurement_that_says_nothing_gives_no_range(seed):
    found = dated(listing_of(history(30 + 20 * seed, seed)), gloss="40")
    assert not found.has_range and "no better than knowing nothing" in found.sentence


def test_copies_of_one_paper_cannot_vouch_for_each_other():
    papers = history(40)
    copies = {name: np.repeat(papers[name], 8) for name in ("date", "gloss")}
    assert dated(listing_of(copies), gloss="40").has_range
    grouped = dated(listing_of(copies | {"package": np.arange(320) // 8}), gloss="40")
    assert not grouped.has_range and "its own package" in grouped.reliability
    lettered = [f"{number}{letter}" for number in range(40) for letter in "abcdefgh"]
    assert not dated(listing_of(copies, lettered), gloss="40").has_range


def test_a_reference_is_not_dated_by_itself_or_its_group():
    listing = listing_of(history() | {"sheet": np.arange(300) // 3})
    found = dated(listing, own="r150", thickness=listing.records["r150"].fields["thickness"])
    assert found.has_range
    assert {"r150", "r151", "r152"}.isdisjoint(each.id for each in found.neighbours)


def test_a_range_is_never_one_year():
    columns = {"date": [1920] * 30 + [1970] * 30, "gloss": [*range(2, 32), *range(60, 90)]}
    found = dated(listing_of(columns), gloss="10")
    assert (found.first, found.last) == (1915, 1925)
    adapter = TypeAdapter(Dating)
    assert adapter.validate_json(adapter.dump_json(found)) == found


def test_what_cannot_be_dated_says_why():
    assert "no reference is like" in dated(listing_of(history()), thickness="250").sentence
    assert "too few references" in dated(listing_of(history(6)), thickness="0.2").sentence
    assert dated(listing_of({"gloss": [3, 40]}), gloss="5") is None


def test_a_measurement_that_few_references_have_is_left_out():
    columns = history() | {"weight": [170, 230] + [""] * 298}
    assert dated(listing_of(columns), thickness="0.2", weight="200").basis == ("thickness",)


def test_texture_dates_a_paper_alone_and_with_measurements(ctx, tmp_path):
    """Four surfaces were each sold in one decade. The first record has no image."""
    files = {f"p{n}-{c}.png": paper(n, c) for n in range(4) for c in range(7)}
    rows = [f"p{n}-{c},{1900 + 25 * n + c},{10 + 20 * n + c}" for n in range(4) for c in range(7)]
    files["catalogue.csv"] = "\n".join(["id,date,gloss", "bare,1952,52", *rows])
    add(ctx, write_files(tmp_path / "papers", files))
    space = spaces.space(ctx, "papers")
    listing = space.listing
    own = listing.position(listing.samples_of["p2-3"][0].key)
    texture = by_record(listing, space.rows(np.array([own]))[0])
    allowed = np.ones(29, bool)
    gloss = read_query(listing, {"gloss": "53"})
    for query, basis in (((), ("texture",)), (gloss, ("texture", "gloss"))):
        found = date_paper(listing, query, allowed, space, texture, own="p2-3")
        assert found.basis == basis and 1940 <= found.first <= 1953 <= found.last <= 1965
    assert np.isnan(distances(listing, (), texture)[0])
    assert np.isfinite(distances(listing, gloss, texture)).all()
