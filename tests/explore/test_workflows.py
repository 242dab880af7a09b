import numpy as np
import pytest

from laidline.domain.geometry import Scale
from laidline.errors import LaidlineError
from laidline.tables.write import csv_bytes
from laidline.workflows.collections import edit, reframe
from laidline.workflows.collections.export import catalogue_rows
from laidline.workflows.explore import compare, evaluate, heatmaps, maps
from laidline.workflows.explore.heatmaps import Expert, Order
from laidline.workflows.measuring import known_groups, panels
from support import add, add_catalogue, paper, sheets, write_files


def drawn(ctx, order=None, expert=None):
    panel = panels.panel(ctx, ["papers"])
    return panel, heatmaps.heatmap(
        ctx, panel, np.arange(len(panel)), expert or Expert(["sheet"]), order or Order(), "sheet"
    )


def test_records_with_views_are_one_item_at_the_root_mean_square(ctx, tmp_path):
    files = {
        f"{id}_{view}.png": paper(2 * (n // 2) + side, n)
        for n, id in enumerate("abcd")
        for side, view in enumerate(("rr", "vr"))
    }
    add(ctx, write_files(tmp_path / "in", {**files, "catalogue.csv": "id,box\na,1\nb,1\nc,2\nd,2"}))
    samples, records = (panels.panel(ctx, ["papers"], by_record=flag) for flag in (False, True))
    each = samples.block(np.arange(8))
    assert records.block(np.arange(4))[0, 2] == pytest.approx(
        np.sqrt((each[0, 4] ** 2 + each[1, 5] ** 2) / 2)
    )
    assert compare.pair(records, [records.units[at].samples[1].key for at in (0, 1)]) == (
        records.block(np.arange(4))[0, 1],
        1,
        1,
    )
    assert evaluate.evaluate(records, "box").overall().means.tolist() == [1, 1, 1]
    assert set(evaluate.evaluate(samples, "box").found.candidates) == {6}


def test_a_copy_of_the_query_is_no_match(full, six_sheets, tmp_path):
    add(
        full,
        write_files(
            tmp_path / "in", {"copy.png": paper(0), "catalogue.csv": "file,sheet\ncopy,s0"}
        ),
    )
    assert len(evaluate.evaluate(panels.panel(full, ["papers"]), "sheet").found.ranks[0]) == 2


def test_clusters_find_the_sheets_and_never_pass_for_known_groups(full):
    panel, heatmap = drawn(full, Order(clusters=6))
    assert heatmap.borders == [3, 6, 9, 12, 15] and not heatmap.disagreement.disputed
    with pytest.raises(LaidlineError, match="holds what people entered"):
        heatmaps.save_clusters(full, panel, heatmap, "Sheet")
    heatmaps.save_clusters(full, panel, heatmap, "cluster")
    edit.edit(full, "papers", full.listing("papers").records["p0-0"], {"cluster": "mine"})
    assert "cluster" not in known_groups.candidate_fields(full.listing("papers"))
    with pytest.raises(LaidlineError, match="was computed"):
        evaluate.evaluate(panels.panel(full, ["papers"]), "Cluster")
    with pytest.raises(LaidlineError, match="was computed"):
        drawn(full, expert=Expert(["cluster"]))


def test_a_computed_field_stays_computed_through_an_export(full):
    heatmaps.save_clusters(full, *drawn(full, Order(clusters=6)), "cluster")

    exported = csv_bytes(catalogue_rows(full.listing("papers")))
    for name in ("papers", "elsewhere"):
        add_catalogue(full, exported, to=name)
        assert (full.collection(name).fields[-1], full.collection(name).computed) == (
            "cluster",
            ("cluster",),
        )


def test_a_mislabelled_sample_is_disputed_and_does_not_fit(full):
    edit.edit(full, "papers", full.listing("papers").records["p0-0"], {"sheet": "s3"})
    panel, heatmap = drawn(full, Order("sheet"))
    assert heatmap.labels[8] == "p0-0" and all(
        8 in pair for pair in heatmap.disagreement.disputed[:3]
    )
    assert heatmaps.misfits(panel, heatmap, "sheet")[0][:2] == (0, "s0")


def test_many_items_are_shown_as_the_means_of_their_groups(full, monkeypatch):
    monkeypatch.setattr(heatmaps, "CELLS", 10)
    panel, heatmap = drawn(full)
    assert heatmap.labels[:2] == ["s0 (3)", "s1 (3)"] and not heatmap.estimated
    assert heatmap.computed[0, 1] == pytest.approx(
        panel.block(np.arange(3), np.arange(3, 6)).mean()
    )
    monkeypatch.setattr(heatmaps, "EXACT", 12)
    assert drawn(full)[1].estimated


def test_later_samples_join_a_map_and_nothing_else_moves(ctx, tmp_path):
    add(ctx, sheets(tmp_path / "in", 5, 4))
    panel = panels.panel(ctx, ["papers"])
    assert maps.load(ctx, panel) is None
    places = np.column_stack([np.arange(20) // 4 * 10.0, np.arange(20) % 4])
    maps.save(ctx, panel, maps.Map(places, np.arange(20) // 4 + 1, np.ones(20, bool), 1))
    add(
        ctx,
        write_files(
            tmp_path / "more", {"new.png": np.hstack([paper(1, 8), paper(3, 9), paper(1, 9)])}
        ),
        scale=Scale(same=True),
    )
    later = maps.load(ctx, panels.panel(ctx, ["papers"]))
    assert (later.places[:20] == places).all() and not later.fitted[20]
    assert (round(later.places[20, 0] / 10), later.clusters[20]) == (3, 4)
    reframe.move_window(ctx, "papers", ctx.listing("papers").samples[20].key, (0, 0))
    assert maps.load(ctx, panels.panel(ctx, ["papers"])).clusters[20] == 2


def test_only_collections_of_one_frame_are_shown_together(full, tmp_path):
    add(full, write_files(tmp_path / "a", {"print.png": paper(4, 9)}), to="prints")
    add(full, write_files(tmp_path / "b", {"big.png": paper(4, 9, (256, 256))}), to="other")
    panel = panels.panel(full, ["papers", "prints"])
    assert set(compare.ranking(panel, 18).top(3)) == {12, 13, 14} and panel.column(
        "collection"
    ).labels == ["", "papers", "prints"]
    with pytest.raises(LaidlineError, match="equal scale and window"):
        panels.panel(full, ["papers", "other"])
