"""A selection that reaches into two collections is tagged and saved whole."""

from apps import press, text
from laidline.workflows.collections import selections
from support import add, contents


def test_a_selection_across_two_collections(page, full, six_sheets):
    add(full, six_sheets / "p0-0.png", six_sheets / "p1-0.png", to="prints")
    keys = [full.listing(name).samples[0].key for name in ("papers", "prints")]
    app = page("browse", c="papers", **{"only.keys": ".".join(map(str, keys))})
    assert "Selected: 1 in papers, 1 in prints" in text(app)
    for button in ("Add tag", "Save selection"):
        (field,) = [each for each in app.text_input if each.label == "Tag or name"]
        field.set_value("glossy")
        press(app, button)
    for name in ("papers", "prints"):
        assert contents(full, name)["p0-0.png"][1]["tags"] == "glossy"
        assert selections.saved(full, name)["glossy"] == set(keys)
    press(app, "Move 1 image of prints to the bin")
    assert list(contents(full, "prints")) == ["p1-0.png"]
    assert len(full.listing("papers").samples) == 18
