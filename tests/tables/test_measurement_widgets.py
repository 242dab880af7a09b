from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from apps import press, tables, text
from catalogues import as_csv, history
from laidline.domain.actors import Actor, Role
from laidline.domain.fields import FieldSetting
from laidline.errors import LaidlineError, NotAllowedError
from laidline.workflows.collections.field_settings import set_field
from support import add_catalogue


@pytest.fixture
def measured(ctx):
    add_catalogue(ctx, as_csv(history(60)))
    return ctx


def box(app, label):
    (found,) = [each for each in app.text_input if each.label == label]
    return found


def settings_script():
    from laidline.workflows.context import Context
    from laidline_dashboard.widgets.collections import field_settings

    ctx = Context.open()
    field_settings.show(ctx, ctx.listing("papers"))


def test_a_field_gets_a_label_a_unit_and_a_tolerance(measured):
    app = AppTest.from_function(settings_script, default_timeout=60).run()
    for label, typed in (("Label", "Caliper"), ("Unit", "mm"), ("Tolerance", "0,02")):
        box(app, label).set_value(typed)
    press(app, "Save field")
    assert tables(app)[0][1] == ["thickness", "Caliper", "Measurement", "mm", "0.02"]

    app.selectbox(key="url.field").set_value("gloss").run()
    assert box(app, "Label").value == ""
    box(app, "Tolerance").set_value("wide")
    assert "one number above zero" in text(press(app, "Save field"))
    assert measured.collection("papers").field_settings == {
        "thickness": FieldSetting(label="Caliper", unit="mm", tolerance=0.02)
    }


def test_what_a_blank_means_is_shown_and_can_be_changed(ctx):
    add_catalogue(ctx, as_csv({"backprint": ["K11", "", ""]}))
    app = AppTest.from_function(settings_script, default_timeout=60).run()
    assert tables(app)[0][1][2] == "Marks; a blank means none"
    app.checkbox[1].uncheck()
    assert tables(press(app, "Save field"))[0][1][2] == "Category; a blank says nothing"


def test_a_refused_setting_changes_nothing(measured):
    with pytest.raises(LaidlineError, match='Another field is called "Gloss"'):
        set_field(measured, "papers", "thickness", FieldSetting(label="Gloss"))
    viewer = replace(measured, actor=Actor("viewer", Role.VIEWER))
    with pytest.raises(NotAllowedError):
        set_field(viewer, "papers", "thickness", FieldSetting(hidden=True))
    assert not measured.collection("papers").field_settings


def search_script():
    from laidline.workflows.context import Context
    from laidline.workflows.measuring import measurements
    from laidline_dashboard.widgets.identify import agreement, measurement_boxes

    listing = Context.open().listing("papers")
    stored = {"thickness": "0.25", "gloss": "30"}
    values = stored | measurement_boxes.boxes(listing, stored)
    query = measurements.read_query(listing, values)
    neighbour = ("r0", measurements.agreements(listing, query, listing.records["r0"]))
    agreement.agreement_table(query, [neighbour], "one")


def test_typed_values_stand_over_stored_ones_until_they_are_cleared(measured):
    app = AppTest.from_function(search_script, default_timeout=60).run()
    box(app, "gloss").set_value("-").run()
    assert app.selectbox(key="url.m.resin").options == ["no", "yes"]
    app.selectbox(key="url.m.resin").set_value("no").run()
    assert tables(app)[0] == [
        ["Paper", "thickness", "resin"],
        ["This paper", "0.25", "no"],
        ["r0", "✗\xa00.102", "✓\xa00"],
    ]
    assert tables(press(app, "Clear"))[0][1] == ["This paper", "0.25", "30"]


def test_a_few_boxes_show_with_their_range_and_one_with_a_value_never_hides(page, ctx):
    cells = history(60)
    add_catalogue(ctx, as_csv({f"noise {n}": cells["gloss"] + n for n in range(5)} | cells))

    def boxes(app):
        return [each.key[6:] for each in app.text_input if each.key.startswith("url.m.")]

    app = page("search")
    assert boxes(app)[0] == "thickness" and "gloss" not in boxes(app)
    assert f"{cells['thickness'].min()} to {cells['thickness'].max()}" in text(app)
    app.toggle(key="url.all_fields").set_value(True).run()
    assert len(boxes(app)) == 8
    app.query_params["m.gloss"] = "not yet a number"
    assert boxes(app.toggle(key="url.all_fields").set_value(False).run())[-1] == "gloss"
