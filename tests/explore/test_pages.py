import json

import numpy as np
import pytest

from apps import cards, press, tables, text
from laidline.jobs import control
from laidline.workflows.collections import edit
from laidline.workflows.explore import bands, maps
from laidline.workflows.measuring import panels, spaces
from laidline.workflows.teach import judgements
from support import add, encoded, paper, write_files
from walls import wall_data, wall_table


@pytest.fixture
def measured(full):
    spaces.space(full, "papers", "lbp")
    return full


def heatmap_of(app):
    (shown,) = [each for each in app.get("bidi_component") if "-heatmap." in each.proto.id]
    return json.loads(shown.proto.json)


def heatmap_rows(app):
    return heatmap_of(app)["labels"]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_map_of_very_few(page, ctx, tmp_path, count):
    add(ctx, write_files(tmp_path / "in", {f"{n}.png": n for n in range(count)}))
    app = page("map")
    app.file_uploader[0].upload("q.png", encoded(paper(0, 9))).run()
    table = wall_table(ctx, app)
    assert table["ids"] == [str(n) for n in range(count)]
    assert len(table["places"]) == len(table["cells"]) == 2 * count
    (arrival,) = wall_data(app)["arrivals"]
    assert arrival["closest"][0]["title"] == "0"
    assert "not evidence" in wall_data(app)["caption"]


def test_a_first_map_is_sketched_at_once_and_then_replaced(page, full, queued_jobs):
    app = page("map")
    sketched = wall_data(app)
    assert len(wall_table(full, app)["places"]) == 2 * 18
    assert "quick sketch" in sketched["caption"]
    assert [job.task for job in control.every(full)] == ["map"]
    fitted = maps.Map(places=np.eye(18)[:, :2], fitted=np.ones(18, bool), kept=0.5)
    maps.save(full, panels.panel(full, ["papers"]), fitted)
    refined = wall_data(app.run())
    assert "keeps 50%" in refined["caption"]
    assert "quick sketch" not in refined["caption"]
    assert refined["table"] != sketched["table"]


def test_a_filter_that_nothing_passes_says_so_on_every_page(page, measured):
    """The wall filters in the browser, and is tested there."""
    for name, more in [
        ("heatmaps", {"open": "0-1", "order": "Clustering"}),
        ("compare", {"mode": "Where methods disagree"}),
        ("evaluate", {}),
    ]:
        assert "Clear" in text(page(name, q="nothing like this", ms=["relief", "lbp"], **more))


def test_compare_marks_known_matches_and_links_to_the_pair(page, measured):
    app = page("compare", ms=["relief", "lbp"])
    for row in (0, 1):
        marks = [card["mark"] for card in cards(app, f"ranking.{row}")[:4]]
        assert marks == ["this one", "= known", "= known", None]
    third = cards(app, "ranking.1")[3]
    listing = measured.listing("papers")
    keys = {"a": str(listing.samples[0].key), "b": str(listing.samples_of[third["title"]][0].key)}
    assert third["href"] == "pair?a={a}&b={b}".format(**keys)
    distance = third["lines"][0].split()[0]
    pair_rows = [row[:3] for table in tables(page("pair", **keys)) for row in table]
    assert ["Finest grain (lbp)", distance, "3 of 17"] in pair_rows


def test_compare_several_queries_and_disagreements(page, measured):
    keys = [str(sample.key) for sample in measured.listing("papers").samples[3:7:3]]
    app = page("compare", mode="Several queries", queries=keys)
    assert [cards(app, f"ranking.{n}")[1]["title"][:2] for n in (0, 1)] == ["p1", "p2"]
    app.session_state["selection"] = frozenset(map(int, keys[:1]))
    cleared = app.run().multiselect(key="url.queries").set_value([]).run()
    assert cleared.multiselect(key="url.queries").value == []
    assert press(app, "Use the selection").multiselect(key="url.queries").value == [int(keys[0])]
    app = page("compare", mode="Where methods disagree", ms=["relief", "lbp"])
    shared = [int(card["badge"].split()[0]) for card in cards(app, "disputes")]
    assert len(shared) == 18
    assert shared == sorted(shared)


def test_heatmaps_take_judgements_and_can_show_only_what_was_judged(page, full):
    app = page("heatmaps")
    said, computed, _ = heatmap_of(app)["panes"]
    assert said["title"] == "Catalogue fields: sheet"
    assert said["key"]["words"] == ["same sheet", "different"]
    assert computed["tree"] is None  # the catalogue lists each sheet's captures together
    assert "agrees with the catalogue on all 153 pairs" in text(app)
    piles = b"id,pile\np0-0,1\np0-1,1\np1-0,2"
    reading = judgements.read(full.listing("papers"), "p.csv", piles, "groups", "The specialist")
    judgements.keep(full, "papers", "The specialist", reading)
    app = page("heatmaps")
    said = heatmap_of(app)["panes"][0]
    assert said["title"] == "Judgements: The specialist"
    assert said["key"]["words"] == ["100 alike", "50", "0 unlike"]
    assert "agrees with the judgements on all 3 pairs" in text(app)
    assert len(heatmap_rows(app)) == 18
    assert heatmap_rows(page("heatmaps", judged="1")) == ["p0-0", "p0-1", "p1-0"]


def test_a_disputed_block_opens_with_its_disputes(page, full, monkeypatch):
    """Two sheets are given one name. Among themselves the catalogue then has no order at all."""
    for capture in range(3):
        record = full.listing("papers").records[f"p1-{capture}"]
        edit.edit(full, "papers", record, {"sheet": "s0"})
    monkeypatch.setattr(bands, "CELLS", 10)
    app = page("heatmaps", open="0-0.18.relief")
    assert len(heatmap_rows(app)) == 6
    assert "disagree on" in text(app)
    assert [card["title"][:2] for card in cards(app, "disputed")[:2]] == ["p0", "p1"]


def test_an_open_block_keeps_its_papers_under_another_method(page, measured):
    def rows(**parameters):
        return heatmap_rows(page("heatmaps", order="Clustering", **parameters))

    by_relief = rows()
    by_lbp = rows(m="lbp")
    row = next(at for at in range(1, 18) if by_relief[at] != by_lbp[at])
    step = f"0-{row}.18.relief"
    assert set(rows(open=step, m="lbp")) == {by_relief[0], by_relief[row]}
    assert set(rows(open="2_4-9.18.relief")) == {*by_relief[2:5], by_relief[9]}
    assert len(rows(open=step, **{"f.is.maker": "Maker A"})) == 9


def test_evaluate_gives_scores_limits_and_chance(page, measured):
    app = page("evaluate", by="maker", ms=["relief", "lbp"])
    table = tables(app)[0][1:]
    assert table[0] == ["Everyday search (relief)", "all", "18", *["100.0% (100–100)"] * 3]
    assert table[2][:4] == ["guessing", "all", "18", "11.8%"]
    assert [row[1] for row in table[3:]] == ["Maker A"] * 2 + ["Maker B"] * 2
    assert 'the closest paper has the same "sheet" in 18 of 18 searches' in text(app)
