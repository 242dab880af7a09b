"""Every page and command gives the order and the distances that a search gives."""

import numpy as np
import pytest

from apps import cards, tables, text
from laidline.domain.finding import distance_text
from laidline.workflows.explore import compare, heatmaps
from laidline.workflows.explore.bands import Order
from laidline.workflows.explore.experts import Expert
from laidline.workflows.measuring import captures, panels, ranking, spaces
from support import add, encoded, paper, write_files
from walls import wall_data


def searched(ctx, id, home="papers", **options):
    space = spaces.space(ctx, "papers")
    sheet = captures.sheet_of(ctx, space.listing, ctx.listing(home), id)
    return ranking.rank(space, sheet, **options).records(10)


def test_an_upload_in_two_turned_views_is_ranked_alike_everywhere(page, cli, two_views, tmp_path):
    files = {"q_rr.png": np.rot90(paper(2, 9)), "q_vr.png": np.rot90(paper(3, 9))}
    folder = write_files(tmp_path / "query", files)
    (result,) = cli("search", *(folder / name for name in files), "--one-sheet")[1]
    ids = [match["id"] for match in result["matches"]]
    distances = [distance_text(match["distance"]) for match in result["matches"]]
    assert result["turn"]
    assert set(ids[:2]) == {"c", "d"}

    def with_upload(app):
        uploads = [(name, encoded(pixels), "image/png") for name, pixels in files.items()]
        assert not app.file_uploader[0].set_value(uploads).run().exception
        return app

    compared = cards(with_upload(page("compare", source="Upload", ms="relief")), "ranking.0")[1:]
    assert [card["title"] for card in compared] == ids
    assert [card["lines"][0] for card in compared] == distances
    (arrival,) = wall_data(with_upload(page("map")))["arrivals"]
    assert [card["title"] for card in arrival["closest"]] == ids
    assert [card["distance"] for card in arrival["closest"]] == distances


def test_a_stored_record_is_ranked_alike_and_never_finds_itself(page, two_views):
    matches = searched(two_views, "c")
    key = two_views.listing("papers").samples_of["c"][1].key
    for parameters in ({"source": "Sample", "s": key}, {"mode": "Several queries", "queries": key}):
        app = page("compare", ms="relief", **{name: str(v) for name, v in parameters.items()})
        listed = cards(app, "ranking.0")[1:]
        assert [card["title"] for card in listed] == [match.record.id for match in matches]
    opened = wall_data(page("map", open=f"s{key}"))["opened"]
    assert [(card["title"], card["distance"]) for card in opened["closest"]] == [
        (match.record.id, distance_text(match.distance)) for match in matches
    ]
    assert len(matches) == 5

    third = matches[2]
    pair = compare.pair_ranks(
        two_views, panels.panel(two_views, ["papers"]), [key, third.sample.key]
    )
    back = [match.record.id for match in searched(two_views, third.record.id)]
    assert pair.distance == third.distance
    assert (pair.rank_of_second, pair.rank_of_first) == (3, back.index("c") + 1)
    assert pair.candidates == 5


def test_two_views_of_one_record_have_a_distance_and_no_rank(two_views):
    panel = panels.panel(two_views, ["papers"], by_record=False)
    keys = [sample.key for sample in two_views.listing("papers").samples_of["a"]]
    pair = compare.pair_ranks(two_views, panel, keys)
    assert pair.distance == pytest.approx(panel.block(np.array([0]))[0, 1])
    assert (pair.rank_of_second, pair.rank_of_first) == (None, None)


def test_heatmaps_and_the_written_matrix_hold_a_searchs_distances(cli, two_views, tmp_path):
    panel = panels.panel(two_views, ["papers"])
    drawn = heatmaps.heatmap(two_views, panel, np.arange(6), Expert(), Order())
    assert cli("distances", "--by-record", "--out", tmp_path / "d.npz")[0] == 0
    written = np.load(tmp_path / "d.npz")
    assert written["ids"].tolist() == list("abcdef")
    for match in searched(two_views, "c", turns=False):
        column = "abcdef".index(match.record.id)
        assert drawn.distances[2, column] == pytest.approx(match.distance, rel=1e-5)
        assert written["D"][2, column] == pytest.approx(match.distance, rel=1e-5)


def test_a_second_collection_is_measured_as_a_search_of_the_first_would(full, tmp_path):
    add(full, write_files(tmp_path / "a", {"one.png": paper(4, 8), "two.png": paper(4, 9)}), to="b")
    panel = panels.panel(full, ["papers", "b"])
    found = compare.standings(panel, compare.sheet_of(full, panel, 18))
    assert set(found.top(4)) == {12, 13, 14, 19}
    closest = searched(full, "one", home="b")[0]
    assert found.distances[panel.unit_of(closest.sample.key)] == closest.distance
    assert found.distances[19] == pytest.approx(panel.block(np.array([18]))[0, 19], rel=1e-5)


@pytest.mark.parametrize(
    ("parameters", "option", "queries", "way"),
    [
        ({}, [], 6, "all its views together"),
        ({}, ["--by-record"], 6, "all its views together"),
        ({"views": "1"}, ["--by-image"], 12, "Each image was searched for on its own"),
    ],
)
def test_evaluate_scores_one_way_on_the_page_and_in_the_command(
    page, cli, two_views, parameters, option, queries, way
):
    (scores,) = cli("evaluate", "--group-by", "box", *option)[1]
    app = page("evaluate", ms="relief", **parameters)
    shown = tables(app)[0][1]
    assert (scores["queries"], scores["by_record"]) == (queries, queries == 6)
    assert shown[2] == str(queries)
    assert [cell.split()[0] for cell in shown[3:]] == [
        f"{scores[name]:.1%}" for name in ("p_at_1", "mrr", "map")
    ]
    assert way in text(app)
