import json

import pytest

from apps import cards, press, tables, text
from laidline.jobs import control, tasks
from laidline.progress import silent
from laidline.workflows.collections import manage
from support import add, add_catalogue, contents, paper, shared, write_files


def test_a_sample_shows_its_neighbours_and_a_missing_one_says_so(page, full):
    app = page("sample", c="papers", r="p1-0")
    assert {card["title"] for card in cards(app, "neighbours")[:2]} == {"p1-1", "p1-2"}
    assert "not in this collection" in text(page("sample", c="papers", s="999"))


@pytest.mark.usefixtures("run_jobs_here")
def test_a_guessed_column_can_be_corrected_before_anything_is_written(page, full):
    app = page("collections")
    app.file_uploader[1].upload("c.csv", b"Nr;Scan;note\n7;p0-0.png;torn").run()
    next(box for box in app.selectbox if box.label == "Id column").select("Nr").run()
    assert contents(full)["p0-0.png"][0] == "p0-0"
    press(app, "Add to the collection")
    assert contents(full)["p0-0.png"] == (
        "7",
        {"note": "torn", "sheet": "s0", "maker": "Maker A", "date": "1900"},
    )


def test_tagging_and_deleting_a_selection_and_undoing_it(page, full):
    app = press(page("browse", q="s3"), "Select all 3")
    next(box for box in app.text_input if box.label == "Tag or name").set_value("foxed")
    press(app, "Add tag")
    assert len(cards(page("browse", **{"f.is.tags": "foxed"}), "browse")) == 3
    press(app, "Move 3 images to the bin")
    assert len(contents(full)) == 15
    press(page("collections", tab="Bin"), "Restore")
    assert contents(full)["p3-0.png"][1]["tags"] == "foxed"


def labelled(widgets, label):
    (widget,) = [widget for widget in widgets if widget.label.startswith(label)]
    return widget


@pytest.fixture
def run_jobs_here(ctx, monkeypatch, tmp_path):
    """Let a page's job run at once in this process, from its arguments as they are stored."""

    def start(ctx, task, _title, arguments, inputs=()):
        folder = write_files(tmp_path / "job" / "inputs", dict(zip("0123", inputs, strict=False)))
        tasks.named(task)(tasks.Run(ctx, silent, folder), **json.loads(json.dumps(arguments)))

    monkeypatch.setattr(control, "start", start)


@pytest.mark.usefixtures("run_jobs_here")
def test_the_preview_reads_dates_and_asks_before_an_image_moves_and_history_undoes_it(
    page, ctx, tmp_path
):
    table = "id,file,maker\n1,a.png,A\n2,b.png,B"
    add(ctx, write_files(tmp_path / "in", {"a.png": 0, "b.png": 1, "catalogue.csv": table}))
    before = contents(ctx)
    app = page("collections")
    app.file_uploader[1].upload("c.csv", b"id,file,maker,date\n1,b.png,A,c. 1935\n2,a.png,B,").run()
    assert 'it belongs to "2"' in tables(app)[0][1][1]
    assert tables(app)[-1][1] == ["c. 1935", "1930 to 1940", "1"]
    assert labelled(app.button, "Add to the collection").disabled
    labelled(app.checkbox, "Move images").check().run()
    assert tables(app)[0][1:] == [["b.png", "2", "1"], ["a.png", "1", "2"]]
    press(app, "Add to the collection")
    assert contents(ctx)["b.png"] == ("1", {"maker": "A", "date": "c. 1935"})
    assert "read as 1930 to 1940" in page("sample", c="papers", r="1").html[-1].value
    history = page("collections", tab="History")
    next(button for button in history.button if button.label == "Undo this import").click().run()
    assert contents(ctx) == before


@pytest.mark.usefixtures("run_jobs_here")
def test_a_new_collection_needs_a_free_name_and_is_offered_its_spreadsheet(page, ctx, tmp_path):
    manage.create(ctx, "papers")
    files = {"a.png": 0, "b.png": 1, "odd.png": paper(2, shape=(256, 256)), "list.csv": "id,n\na,1"}
    app = page("collections", new="1")
    labelled(app.get("button_group"), "Images").set_value("A path on this computer").run()
    labelled(app.text_input, "Folder").set_value(str(write_files(tmp_path / "in", files)))
    labelled(app.text_input, "Name of").set_value("Papers").run()
    assert "already a collection" in text(app)
    assert "Add to the collection" not in [button.label for button in app.button]
    labelled(app.text_input, "Name of").set_value("Prints").run()
    labelled(app.radio, "A spreadsheet").set_value("list.csv").run()
    app.number_input[0].set_value(6.5).run()
    assert "1 image of another size" in text(app)
    app.number_input[1].set_value(5.0).run()
    press(app, "Add to the collection")
    listing = ctx.listing("Prints")
    assert [listing.um_per_px(sample) for sample in listing.samples] == [6.5, 6.5, 5.0]
    assert listing.records["a"].fields == {"n": "1"} and not ctx.listing("papers").records


def test_settings_show_the_roles_and_change_the_date(page, ctx):
    add_catalogue(ctx, "Accession no,Date measured,made\n1,2024,1930")
    app = page("collections", tab="Settings")
    assert "**Id:** Accession no" in text(app)
    labelled(app.selectbox, "Date of the paper").select("made").run()
    assert ctx.collection("papers").columns.date is None
    press(app, "Change")
    assert ctx.collection("papers").columns.date == "made"


@pytest.mark.usefixtures("run_jobs_here")
@pytest.mark.parametrize("name", ["libreoffice.ods", "excel-97.xls"])
def test_real_files_can_be_uploaded(page, ctx, name):
    saved = shared("saved")
    app = page("collections")
    app.file_uploader[0].upload("b.heic", (saved / "images" / "phone.heic").read_bytes())
    app.file_uploader[1].upload(name, (saved / "tables" / name).read_bytes()).run()
    press(app, "Add to the collection")
    assert contents(ctx, "My papers")["b.heic"] == ("007", {"maker": "Gevaert", "date": "1922"})
