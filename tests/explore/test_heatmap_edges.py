import numpy as np
import pytest

from catalogues import listing_of
from laidline.analysis.judged import ends_of_scale
from laidline.domain.judgements import Task
from laidline.figures import matrices
from laidline.workflows.explore import bands, edges
from laidline.workflows.explore.bands import Order
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.measuring.rulers import MeasurementRuler


def panel_of(makers, **more):
    """Each maker's papers have a thickness of their own."""
    thickness = 0.1 + 0.01 * makers + np.random.default_rng(0).normal(0, 1e-4, len(makers))
    listing = listing_of({**more, "maker": [f"m{n}" for n in makers], "thickness": thickness})
    return Panel(listings=[listing], ruler=MeasurementRuler(listing), by_record=True)


def rows_of(panel, **order):
    return bands.bands(panel, np.arange(len(panel)), Order(**order))


def names(rows):
    return [stretch.name for stretch in rows.edge.stretches]


@pytest.mark.parametrize("count", [12, 31, 240, 700])
def test_names_never_overlap_and_stand_by_their_own_rows(count):
    makers = np.random.default_rng(count).geometric(0.05, count)
    rows = rows_of(panel_of(makers), field="maker")
    middles = [stretch.middle for stretch in rows.edge.stretches]
    assert len(middles) >= 12
    assert np.diff(middles).min() >= len(rows.labels) / matrices.MOST_NAMES
    for middle, name in zip(middles, names(rows), strict=True):
        assert name.split()[0] in {f"m{n}" for n in makers[rows.members[int(middle)]]}


def test_where_the_sheets_are_too_many_to_name_their_makers_are_named():
    panel = panel_of(np.arange(120) // 30, sheet=[f"s{n // 3}" for n in range(120)])
    assert names(rows_of(panel, group="sheet")) == ["m0", "m1", "m2", "m3"]
    assert bands.has_own_order(panel.listings[0], "sheet")


def test_more_papers_than_a_tree_can_join_are_put_in_order_of_likeness(monkeypatch):
    monkeypatch.setattr(bands, "EXACT", 100)
    makers = np.random.default_rng(0).integers(0, 6, 600)
    panel = panel_of(makers)
    assert not bands.has_own_order(panel.listings[0], "maker")
    rows = rows_of(panel, by_likeness=True, group="maker")
    units = np.concatenate(rows.members)
    assert sorted(units) == list(range(600))
    assert np.count_nonzero(np.diff(makers[units])) == 5
    assert sorted(names(rows)) == [f"m{n}" for n in range(6)]


def test_a_branch_is_named_by_the_first_field_that_sets_it_apart_and_a_code_by_its_field():
    makers = np.arange(200) // 50
    brands = np.array(["Velox", "Indiatone", "Cyko", "Brovira"])[makers]
    brands[::5] = ""
    panel = panel_of(makers, brand=brands)
    units = np.arange(200)
    assert edges._family_name(panel, units[:50], units, ["brand", "maker"]) == "mostly Velox"
    assert edges._family_name(panel, units[:50], units, ["maker", "brand"]) == "maker m0"
    assert edges._family_name(panel, units[::10], units, ["maker"]).startswith("like ")


@pytest.mark.parametrize(
    ("task", "words"),
    [
        (Task.SIMILARITY, ["9 alike", "5", "1 unlike"]),
        (Task.DISTANCE, ["0 alike", "4.5", "9 unlike"]),
    ],
)
def test_the_key_of_judgements_is_in_the_judges_numbers_and_dark_is_alike(task, words):
    ends = ends_of_scale(np.array([1.0, 4, 9]), task)
    pane = matrices.judged_pane("", np.array([[0.0, 1], [1, 0]]), "", *ends)
    assert pane.key.words == words
    assert pane.pixels()[0, :, 0].tolist() == [0, 255]
