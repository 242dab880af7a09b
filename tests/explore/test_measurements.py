"""Map, Heatmaps and Evaluate on a collection that has measurements and no image."""

import numpy as np
import pytest

from apps import cards, press, tables, text
from catalogues import as_csv
from laidline.analysis import retrieval
from laidline.errors import LaidlineError
from laidline.workflows.collections import edit
from laidline.workflows.explore import evaluate
from laidline.workflows.measuring import measurements, panels
from support import add_catalogue
from walls import wall_data, wall_table


@pytest.fixture
def measured_only(ctx):
    """Four packages of three sheets, and first of all a record on which nothing was measured."""
    packages = np.arange(12) // 3
    columns = {
        "package": ["box 0", *(f"box {number}" for number in packages)],
        "thickness": ["", *(0.1 + 0.1 * packages + 0.002 * np.arange(12)).round(3)],
        "gloss": ["", *(5 + 20 * packages)],
    }
    add_catalogue(ctx, as_csv(columns))
    return ctx


def test_the_panel_has_the_distances_of_a_search_by_measurements(measured_only):
    panel = panels.panel(measured_only, ["papers"])
    listing = panel.listings[0]
    assert [unit.label for unit in panel.units] == [f"r{number}" for number in range(1, 13)]
    values = measurements.stored_values(listing, listing, listing.records["r5"])
    searched = measurements.distances(listing, measurements.read_query(listing, values))
    assert panel.block(np.array([4]))[0] == pytest.approx(searched[1:])
    with pytest.raises(LaidlineError, match="one of the measurements"):
        evaluate.evaluate(panel, "gloss")


def test_a_paper_without_an_image_shows_what_a_search_with_it_lists(page, measured_only):
    own, *closest = cards(page("sample", c="papers", r="r5"), "neighbours")
    assert own["title"] == "r5" and {card["title"] for card in closest[:2]} == {"r4", "r6"}
    listed = cards(page("search", source="Sample", home="papers", r="r5"), "matches.0")
    assert (closest[0]["title"], closest[0]["figure"]) == (listed[0]["title"], listed[0]["figure"])


def test_scoring_reports_its_progress_and_stays_cancelled(page, measured_only, monkeypatch):
    monkeypatch.setattr(retrieval, "BLOCK_CELLS", 60)
    steps = []
    panel = panels.panel(measured_only, ["papers"])
    evaluate.evaluate(panel, "package", progress=lambda _, *step: steps.append(step))
    assert steps == [(0, 12), (5, 12), (10, 12)]
    app = page("evaluate")
    app.session_state["evaluate.cancelled"] = {"c": ["papers"]}
    assert not tables(app.run())
    assert tables(press(app, "Score them after all"))


def test_a_changed_measurement_changes_only_that_records_identity(measured_only):
    before = panels.panel(measured_only, ["papers"]).identities
    record = measured_only.listing("papers").records["r3"]
    edit.edit(measured_only, "papers", record, {"gloss": "80"})
    after = panels.panel(measured_only, ["papers"]).identities
    assert np.flatnonzero(np.array(before) != after).tolist() == [2]


def test_every_page_and_the_command_work_without_an_image(page, cli, measured_only):
    app = page("map", colour="package", open="rr5")
    table = wall_table(measured_only, app)
    (package,) = [field for field in table["fields"] if field["name"] == "package"]
    boxes = np.array(package["labels"])[package["codes"]]
    assert np.flatnonzero(boxes == "box 1").tolist() == [3, 4, 5]
    assert np.shape(table["glyphs"]["petals"]) == (12 * 2,)
    assert {card["title"] for card in wall_data(app)["opened"]["closest"][:2]} == {"r4", "r6"}
    assert wall_data(app)["left_out"] == "Not shown: 1 record without measurements."
    assert "agrees with the catalogue on all 66 pairs" in text(page("heatmaps"))
    assert tables(page("evaluate"))[0][1][:4] == ["measurements", "all", "12", "100.0% (100–100)"]
    assert "compare images, and this collection has none" in text(page("compare"))
    (scores,) = cli("evaluate", "--group-by", "package")[1]
    assert (scores["method"], scores["queries"], scores["map"]) == ("measurements", 12, 1)
