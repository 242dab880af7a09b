"""The menu has one place for a sitting, and each older address still opens what it did."""

from dataclasses import replace

import pytest

from apps import text
from laidline.domain.actors import Actor, Role
from laidline_dashboard import pages


@pytest.mark.parametrize(
    ("role", "testing", "judging"),
    [
        (Role.VIEWER, ["evaluate"], ["perception"]),
        (Role.EDITOR, ["evaluate", "train"], ["judge", "perception"]),
    ],
)
def test_a_sitting_has_only_the_steps_that_a_role_may_open(ctx, role, testing, judging):
    guest = replace(ctx, actor=Actor("Guest", role))
    assert pages.steps(guest, "train") == testing
    assert pages.steps(guest, "judge") == judging


def test_each_tab_of_an_older_address_opens_its_part_under_its_job(page, full):
    expected = [
        ({"tab": "Add"}, "Add", "Choose images, a catalogue, or both"),
        ({"tab": "Settings"}, "Describe", "Roles of the columns"),
        ({"tab": "Fields"}, "Describe", "Field to change"),
        ({"tab": "Check the rig"}, "Check", "Nothing that you upload here is kept"),
        ({"tab": "Check the rig", "rig_task": "Register a second rig"}, "Check", "the other rig"),
        ({"tab": "Calibrate"}, "Check", "Twins"),
        ({"tab": "Check views"}, "Check", "swapped sides"),
        ({"tab": "Export"}, "Pass on or take back", "The catalogue, with your edits"),
        ({"tab": "Pass on"}, "Pass on or take back", "One file with the records"),
        ({"tab": "History"}, "Pass on or take back", "All changes"),
        ({"tab": "Bin"}, "Pass on or take back", "The bin is empty"),
    ]
    app = page("collections")
    for parameters, job, words in expected:
        app.query_params = parameters
        shown = text(app.run()) + " ".join(box.label for box in app.selectbox)
        assert words in shown and app.session_state["job"] == job, parameters


def test_a_picker_shows_what_a_method_is_for_and_the_address_keeps_its_name(page, full):
    app = page("heatmaps")
    (box,) = [box for box in app.selectbox if box.label == "Method"]
    assert box.options[:2] == ["Everyday search (relief)", "Second opinion (triplet)"]
    assert box.set_value("hwt").run().query_params["m"] in ("hwt", ["hwt"])
