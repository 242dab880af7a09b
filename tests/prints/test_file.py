"""A print's file, and a question that stays with its print."""

import io
import zipfile

import pytest
from PIL import Image

from apps import press, text
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.errors import LaidlineError, NotAllowedError
from laidline.workflows.collections import deletion
from laidline.workflows.identify import drafts, particulars
from laidline.workflows.prints import entries, print_records
from support import add, add_catalogue, encoded, paper, sheets


def stored(ctx, id="1998.1", name="box"):
    prints = ctx.listing(name)
    return prints, prints.records[id]


def said(ctx, id="1998.1"):
    return [(each.who, each.words) for each in entries.of_print(ctx, *stored(ctx, id))]


def test_comments_and_attachments_stay_with_their_print_through_the_bin(box, colleague, viewer):
    entries.comment(colleague, *stored(box), "See the verso.")
    entries.attach(box, *stored(box), "C:\\scans\\letter.html", b"<script>1</script>")
    expected = [("A colleague", "See the verso."), (box.actor.name, "letter.html")]
    assert said(viewer) == expected and said(box, "1998.2") == []
    letter = entries.every(box)[1]
    assert entries.content_of(viewer, letter.key) == b"<script>1</script>"
    assert entries.previews_of(box, [letter]) == {letter.key: b""}
    entries.delete(box, letter.key, "1998.1")
    deletion.delete(box, "box", ids=["1998.1"])
    for entry in deletion.binned(box)[::-1]:
        deletion.restore(box, entry.key)
    assert said(box) == expected
    deletion.delete(box, "box", ids=["1998.1"])
    deletion.empty_bin(box)
    add_catalogue(box, "Object No\n1998.1", to="box")
    assert entries.every(box) == []


def test_what_is_refused_stores_nothing(box, viewer):
    with pytest.raises(NotAllowedError):
        entries.comment(viewer, *stored(box), "Mine.")
    with pytest.raises(LaidlineError, match="limit of 25 MB"):
        entries.attach(box, *stored(box), "film.mov", bytes(25_000_001))
    drafts.keep(viewer, 1, "subject", {"notes": "Mine."})
    assert not entries.every(box) and not box.workspace.fetch("SELECT * FROM drafts")


def test_a_pictures_preview_is_drawn_afresh(box):
    file = io.BytesIO()
    Image.new("RGB", (960, 480), "red").save(file, "PNG")
    entries.attach(box, *stored(box), "verso.png", file.getvalue() + b"<script>")
    (preview,) = entries.previews_of(box, entries.every(box)).values()
    assert Image.open(io.BytesIO(preview)).size == (480, 240) and b"<script>" not in preview


def test_a_pack_has_the_kind_but_nothing_of_the_file(box, cli, tmp_path):
    entries.comment(box, *stored(box), "A private doubt")
    entries.attach(box, *stored(box), "private.txt", b"A private letter")
    assert cli("pack", "--out", tmp_path / "box.laidline", "-c", "box")[0] == 0
    with zipfile.ZipFile(tmp_path / "box.laidline") as pack:
        assert not any(b"private" in pack.read(name) for name in pack.namelist())
    assert cli("add", tmp_path / "box.laidline", "-c", "copy")[0] == 0
    assert box.collection("copy").of_prints


def test_claims_and_measurements_are_recorded_in_the_prints_own_terms(box):
    add_catalogue(box, "id,Thickness (µm)\na,200\nb,", to="other", prints=True)
    references = box.listing("papers")
    print_records.set_measurement(box, *stored(box, "b", "other"), references, "thickness", "0,25")
    print_records.set_claims(box, *stored(box, "b", "other"), "c. 1930", "Elm")
    prints, record = stored(box, "b", "other")
    assert record.fields["Thickness (µm)"] == "250"
    assert particulars.claims_of(prints, record, [references]) == ("c. 1930", "Elm")
    with pytest.raises(LaidlineError, match="not clearly a date"):
        print_records.set_claims(box, prints, record, "old", None)
    print_records.set_claims(box, *stored(box), "1926", None)
    assert box.listing("box").years_of(stored(box)[1]).words == "1926"


def test_an_upload_is_kept_as_a_print_or_added_to_one_and_overwrites_nothing(ctx, tmp_path):
    add(ctx, sheets(tmp_path / "in", 3, 1))
    add_catalogue(ctx, "id,gloss\np0-0,10\np1-0,30")
    references = ctx.listing("papers")

    def keep(id, number, **typed):
        image = print_records.Upload("image.png", encoded(paper(number, 9)), Scale())
        return print_records.keep_search(ctx, "mine", id, [image], references, Question(**typed))

    keep("1998.1", 0, claimed_date="1925", measured={"gloss": "12"})
    keep("1998.2", 1)
    _, differing = keep(
        "1998.1", 2, claimed_date="1960", claimed_maker="Elm", measured={"gloss": "9"}
    )
    prints, record = stored(ctx, "1998.1", "mine")
    assert prints.collection.of_prints and differing == ["gloss", "date"]
    assert record.fields == {"gloss": "12", "claimed date": "1925", "paper maker": "Elm"}
    assert {id: len(own) for id, own in prints.samples_of.items()} == {"1998.1": 2, "1998.2": 1}
    with pytest.raises(LaidlineError, match=r"kept already, with the print 1998\.2"):
        keep("1998.3", 1)
    with pytest.raises(LaidlineError, match="holds references"):
        print_records.keep_search(ctx, "papers", "x", [], references, Question())
    assert list(ctx.listing("mine").records) == ["1998.1", "1998.2"]


def test_nothing_typed_about_one_print_shows_on_another(box, page):
    app = page("search", source="Sample", home="box", r="1998.1")
    assert "Claimed date, c. 1925: not supported" in text(app)
    app.text_input(key="url.claimed_date").set_value("1975").run()
    app.text_input(key="url.m.gloss").set_value("44").run()
    notes = next(each for each in app.text_area if "notes" in each.label)
    assert "Claimed date, 1975" in text(notes.set_value("On the first.").run())
    shown = text(app.selectbox(key="url.r").set_value("1998.2").run())
    assert "Claimed date, 1925" in shown and [
        each.value for each in app.text_input if each.label == "gloss"
    ] == [""]
    assert [each.value for each in app.text_area] == ["", ""]
    reloaded = page("search", source="Sample", home="box", r="1998.1")
    assert "On the first." in [each.value for each in reloaded.text_area]
    assert stored(box)[1].fields["Date"] == "1925"


def test_the_page_holds_the_file(box, page):
    app = page("print", c="box", r="1998.2")
    app.text_area[0].set_value("<b>Thin</b>")
    press(app, "Add the comment")
    next(each for each in app.selectbox if each.label == "Add a measurement").set_value(
        "gloss"
    ).run()
    next(each for each in app.text_input if each.label == "Its value").set_value("12")
    press(app, "Save the value")
    record = stored(box, "1998.2")[1]
    assert record.fields["gloss"] == "12" and said(box, "1998.2") == [
        (box.actor.name, "<b>Thin</b>")
    ]
    assert "<b>Thin</b>" in text(page("print", p=record.key))
    assert "<b>Thin</b>" not in text(page("print", c="box", r="1998.1"))
    assert "not here" in text(page("print", c="box", r="nothing"))
