import base64
from xml.etree import ElementTree

from apps import cards, press, text
from catalogues import as_csv, history
from laidline.domain.edition import Edition
from laidline.domain.fields import FieldSetting
from laidline.store import collections
from laidline.workflows.collections.field_settings import set_field
from support import add_catalogue


def test_browse_counts_filters_and_sorts(page, full):
    app = page(
        "browse", **{"f.is.maker": "Maker A", "f.range.date": ["1915", "1950"], "reverse": "1"}
    )
    assert [card["title"] for card in cards(app, "browse")] == [
        "p4-2",
        "p4-1",
        "p4-0",
        "p2-2",
        "p2-1",
        "p2-0",
    ]
    assert app.multiselect(key="url.f.is.maker").options == ["Maker A (6)", "Maker B (6)"]
    assert "Nothing passes" in text(app.text_input(key="url.q").set_value("absent").run())
    assert len(cards(press(app, "Clear filters"), "browse")) == 18


def test_labels_hidden_fields_glyphs_and_the_credit(page, ctx):
    add_catalogue(ctx, as_csv(history(12)))
    set_field(ctx, "papers", "thickness", FieldSetting(label="Caliper", unit="mm"))
    set_field(ctx, "papers", "gloss", FieldSetting(hidden=True))
    key = ctx.collection("papers").key
    with ctx.workspace.writing() as db:
        collections.update(db, key, edition=Edition(credit="A *lab*"))
    app = page("browse", sort="resin", **{"f.range.gloss": ["0", "1"]})
    shown = cards(app, "browse")
    assert [card["badge"] for card in shown] == ["0"] * 10 + ["1"] * 2
    assert len(shown) == 12 and "A *lab*" in text(app)
    assert app.multiselect(key="url.f").options == ["date", "Caliper", "fluorescence", "resin"]
    assert [slider.label for slider in app.slider][1] == r"Caliper \(mm\)"
    glyph = ElementTree.fromstring(base64.b64decode(shown[0]["glyph"].partition(",")[2]))
    assert list(glyph.itertext()) == ["Caliper", "fluorescence"]
