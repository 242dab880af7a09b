import json

import pytest

from apps import cards, press, tables, text
from laidline.domain.finding import distance_text
from laidline.workflows.measuring import panels, spaces
from support import add, encoded, paper, write_files


@pytest.fixture
def measured(full):
    for method in ("triplet", "lbp"):
        spaces.space(full, "papers", method)
    return full


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_map_of_very_few(page, ctx, tmp_path, count):
    add(ctx, write_files(tmp_path / "in", {f"{n}.png": n for n in range(count)}))
    app = page("map")
    app.file_uploader[0].upload("q.png", encoded(paper(0, 9))).run()
    traces = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    assert sorted(unit for trace in traces for unit in trace.get("customdata", ())) == list(
        range(count)
    )
    assert cards(app, "placed.0")[1]["title"] == "0" and "not evidence" in text(app)


def test_compare_marks_known_matches_and_gives_the_pairs_distance(page, measured):
    app = page("compare", ms=["relief", "lbp"])
    for row in (0, 1):
        assert [card["marked"] for card in cards(app, f"ranking.{row}")[:4]] == [
            False,
            True,
            True,
            False,
        ]
    third = cards(app, "ranking.1")[3]
    panel = panels.panel(measured, ["papers"], "lbp")
    at = [unit.label for unit in panel.units].index(third["title"])
    expected = distance_text(panel.block([0])[0, at])
    keys = {"a": str(panel.units[0].samples[0].key), "b": str(panel.units[at].samples[0].key)}
    assert third["lines"][0].startswith(expected) and third["href"].startswith(
        "pair?a={a}&b={b}".format(**keys)
    )
    assert ["lbp", expected, "3 of 17"] in [row[:3] for row in tables(page("pair", **keys))[-1]]


def test_compare_several_queries_and_disagreements(page, measured):
    keys = [str(sample.key) for sample in measured.listing("papers").samples[3:7:3]]
    app = page("compare", mode="Several queries", queries=keys)
    assert [cards(app, f"ranking.{n}")[1]["title"][:2] for n in (0, 1)] == ["p1", "p2"]
    shared = [
        int(card["badge"].split()[0])
        for card in cards(page("compare", mode="Where methods disagree"), "disputes")
    ]
    assert len(shared) == 18 and shared == sorted(shared)


def test_heatmaps_take_an_assessment_and_say_whose_it_is(page, full):
    app = page("heatmaps")
    assert "Catalogue fields: sheet" in app.get("plotly_chart")[0].proto.spec
    press(app, "Import judgements").file_uploader[0].upload(
        "p.csv", b"id,pile\np0-0,1\np0-1,1\np1-0,2"
    )
    next(box for box in app.selectbox if "hold" in box.label).select("Piles")
    next(box for box in app.text_input if "Whose" in box.label).set_value("The specialist").run()
    press(app, "Import")
    app = page("heatmaps")
    assert "Judgements: The specialist" in app.get("plotly_chart")[
        0
    ].proto.spec and "over 3 pairs" in text(app)


def test_evaluate_gives_scores_limits_and_chance(page, measured):
    table = tables(page("evaluate", by="maker"))[0][1:]
    assert table[0] == ["relief", "all", "18", *["100.0% (100–100)"] * 3]
    assert table[2][:4] == ["chance", "all", "18", "11.8%"]
    assert [row[1] for row in table[3:]] == ["Maker A"] * 2 + ["Maker B"] * 2
