"""Searching with what was measured: alone, and beside an image."""

import pytest

from apps import cards, text
from catalogues import as_csv, history
from support import add, add_catalogue, paper, write_files


@pytest.fixture
def measured(single):
    rows = [f"p{n}-0.png,{0.10 + n / 100:.2f}" for n in range(23)]
    add_catalogue(single, "\n".join(["file,thickness (mm)", *rows]))
    return single


def test_measurements_alone_give_one_result_with_a_range_of_years(ctx, cli):
    add_catalogue(ctx, as_csv(history()))
    values = ["--measured", "thickness=0.35", "--measured", "fluorescence=3.2"]
    status, (answer,), _ = cli("search", *values, "--claimed-date", "1920")
    assert (status, answer["verdict"], answer["matches"][0]["file"]) == (0, None, None)
    assert answer["matches"][0]["agreement"] == {"thickness": "agrees", "fluorescence": "agrees"}
    assert 1955 <= answer["dating"]["first"] < 1975 < answer["dating"]["last"] <= 1990
    assert answer["claims"][0]["outcome"] == "not supported"
    assert cli("search", "--measured", "gloss=40")[1][0]["dating"] is None


def test_what_cannot_be_searched_for_is_refused_with_its_cause(ctx, cli):
    add_catalogue(ctx, as_csv(history()))
    assert cli("search")[0] == cli("search", "--measured", "thickness")[0] == 2
    status, _, messages = cli("search", "--measured", "weight=3")
    assert status == 1 and "thickness, gloss" in messages
    assert "µm for mm" in cli("search", "--measured", "thickness=250")[1][0]["notes"][0]


def test_a_match_of_another_thickness_is_the_same_surface_on_another_paper(measured, ask):
    alone = ask(paper(2, 9))
    agreeing = ask(paper(2, 9), measured={"thickness": "0.12"})
    differing = ask(paper(2, 9), measured={"thickness": "0.30"})
    assert "another paper" not in agreeing.sentence
    assert "another paper" not in ask(paper(2, 9), measured={"thickness": "120"}).sentence
    assert "same surface on another paper" in differing.sentence
    for finding in (agreeing, differing):
        assert (finding.verdict, finding.closest.id) == ("match", "p2-0")
        assert finding.error_rate == alone.error_rate
        distances = [match.distance for match in finding.matches]
        assert distances == sorted(distances)


def test_a_reference_without_the_value_stays_and_says_so(measured, ask):
    finding = ask(paper(23, 9), measured={"thickness": "0.2"})
    assert (finding.closest.id, finding.closest.agreements[0].outcome) == ("p23-0", "not recorded")


def test_a_stored_print_brings_its_measurements_and_its_date_as_a_claim(measured, page, tmp_path):
    table = "file,thickness (mm),date,circa\nprint.png,0.30,1970,yes"
    folder = write_files(tmp_path / "in", {"print.png": paper(2, 9), "catalogue.csv": table})
    add(measured, folder, to="prints")
    where = {"c": "papers", "source": "Sample", "home": "prints"}
    where["s"] = str(measured.listing("prints").samples[0].key)
    shown = text(page("search", **where))
    assert "same surface on another paper" in shown
    assert "Claimed date, c. 1970: possible, on older paper" in shown
    left_out = text(page("search", **where, **{"m.thickness (mm)": "-"}))
    assert "**Match**" in left_out and "another paper" not in left_out


def test_the_page_searches_references_that_have_no_images(ctx, page):
    add_catalogue(ctx, as_csv(history()))
    assert "Type what you measured" in text(page("search"))
    app = page("search", **{"m.thickness": "0.35"})
    assert all(card["glyph"] and not card["image"] for card in cards(app, "matches.0"))
    assert "suggest a paper made between" in text(app)


def test_only_what_was_compared_is_counted(measured, ask):
    bare = [f"bare{n},{'0.2' * (n < 5)}" for n in range(40)]
    add_catalogue(measured, "\n".join(["id,thickness (mm)", *bare]))
    assert len(measured.listing("papers").records) == 64
    assert ask(paper(2, 9)).searched.compared == "24 references"
    both = ask(paper(2, 9), measured={"thickness": "0.12"})
    assert both.searched.compared == "24 references by texture, and 5 more by measurements alone"
    assert (both.verdict, both.calibration.groups) == ("match", 24)
