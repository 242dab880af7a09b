import numpy as np
import pytest

from laidline.domain.geometry import Scale
from laidline.errors import LaidlineError
from laidline.workflows.collections import edit, reframe
from laidline.workflows.explore import bands, evaluate, experts, heatmaps, maps
from laidline.workflows.explore.bands import Order
from laidline.workflows.explore.experts import Expert
from laidline.workflows.measuring import known_groups, panels
from support import add, paper, sheets, write_files

BY_SHEET = Order(group="sheet")


def drawn(ctx, order=BY_SHEET):
    panel = panels.panel(ctx, ["papers"])
    every = np.arange(len(panel))
    return panel, heatmaps.heatmap(ctx, panel, every, Expert(fields=["sheet"]), order)


def test_records_with_views_are_one_item_at_the_root_mean_square(two_views):
    samples = panels.panel(two_views, ["papers"], by_record=False)
    records = panels.panel(two_views, ["papers"])
    each = samples.block(np.arange(12))
    expected = np.sqrt((each[0, 4] ** 2 + each[1, 5] ** 2) / 2)
    assert records.block(np.array([2, 0]), np.array([5, 2]))[1, 1] == pytest.approx(expected)
    assert evaluate.evaluate(records, "box").overall().means.tolist() == [1, 1, 1]
    assert set(evaluate.evaluate(samples, "box").found.candidates) == {10}


def test_a_copy_of_the_query_is_no_match(full, tmp_path):
    files = {"copy.png": paper(0), "catalogue.csv": "file,sheet\ncopy,s0"}
    add(full, write_files(tmp_path / "in", files))
    assert len(evaluate.evaluate(panels.panel(full, ["papers"]), "sheet").found.ranks[0]) == 2


def test_the_order_of_likeness_brings_each_sheets_captures_together(full):
    _, heatmap = drawn(full, Order(by_likeness=True))
    sheet_of_row = (heatmap.units // 3).reshape(6, 3)
    assert (sheet_of_row == sheet_of_row[:, :1]).all()
    assert heatmap.bands.tree.shape == (17, 4, 2)


def test_a_mislabelled_sample_is_disputed_and_does_not_fit(full):
    edit.edit(full, "papers", full.listing("papers").records["p0-0"], {"sheet": "s3"})
    panel, heatmap = drawn(full, Order(field="sheet"))
    assert heatmap.bands.labels[8] == "p0-0"
    disputed = heatmap.disagreement.disputed
    rivals = {heatmap.bands.labels[sum(pair) - 8] for pair in disputed if 8 in pair}
    assert rivals >= {"p0-1", "p0-2", "p3-0", "p3-1", "p3-2"}
    assert len(rivals) <= 6  # the wrong label asks for one more close pair than there are
    assert 8 in disputed[0]
    (stray,) = heatmaps.strays(panel, heatmap, "sheet")
    assert (stray.unit, stray.nearer_value) == (0, "s0")


def test_many_items_are_shown_as_the_means_of_their_groups(full, monkeypatch):
    monkeypatch.setattr(bands, "CELLS", 10)
    panel, heatmap = drawn(full)
    assert heatmap.bands.labels[:2] == ["s0 (3)", "s1 (3)"]
    assert not heatmap.is_estimated
    between_sheets = panel.block(np.arange(3), np.arange(3, 6)).mean()
    assert heatmap.cells(heatmap.distances)[0, 1] == pytest.approx(between_sheets, rel=1e-5)
    monkeypatch.setattr(bands, "EXACT", 12)
    assert drawn(full)[1].is_estimated


@pytest.mark.parametrize(
    ("header", "first", "second", "expected"),
    [
        ("date", "1935", "1940", []),
        ("acquired", "3 May 1999", "c. 2001", []),
        ("gloss", "12.5", "40", []),
        ("date,maker", "1935,Agfa", "1940,Ilford", ["maker"]),
        ("maker,package,sheet", "Agfa,1,1", "Ilford,2,2", ["sheet", "package"]),
    ],
)
def test_a_date_or_a_measurement_is_never_taken_for_known_groups_unasked(
    ctx, tmp_path, header, first, second, expected
):
    catalogue = f"file,{header}\n0.png,{first}\n1.png,{first}\n2.png,{second}"
    add(
        ctx,
        write_files(
            tmp_path / "in", {"0.png": 0, "1.png": 1, "2.png": 2, "catalogue.csv": catalogue}
        ),
    )
    listing = ctx.listing("papers")
    assert set(known_groups.candidate_fields(listing)) == set(header.split(","))
    assert experts.implied_fields(listing) == expected


def test_later_samples_join_a_map_and_nothing_else_moves(ctx, tmp_path):
    add(ctx, sheets(tmp_path / "in", 5, 4))
    panel = panels.panel(ctx, ["papers"])
    assert maps.load(ctx, panel) is None
    places = np.column_stack([np.arange(20) // 4 * 10.0, np.arange(20) % 4])
    maps.save(ctx, panel, maps.Map(places=places, fitted=np.ones(20, bool), kept=1))
    three_papers = np.hstack([paper(1, 8), paper(3, 9), paper(1, 9)])
    add(ctx, write_files(tmp_path / "more", {"new.png": three_papers}), scale=Scale(same=True))
    later = maps.load(ctx, panels.panel(ctx, ["papers"]))
    assert (later.places[:20] == places).all()
    assert not later.fitted[20]
    assert round(later.places[20, 0] / 10) == 3
    reframe.move_window(ctx, "papers", ctx.listing("papers").samples[20].key, (0, 0))
    assert round(maps.load(ctx, panels.panel(ctx, ["papers"])).places[20, 0] / 10) == 1


def test_only_collections_of_one_frame_are_shown_together(full, tmp_path):
    add(full, write_files(tmp_path / "a", {"print.png": paper(4, 9)}), to="prints")
    add(full, write_files(tmp_path / "b", {"big.png": paper(4, 9, (256, 256))}), to="other")
    panel = panels.panel(full, ["papers", "prints"])
    assert panel.column("collection").labels == ["", "papers", "prints"]
    with pytest.raises(LaidlineError, match="equal scale and window"):
        panels.panel(full, ["papers", "other"])
