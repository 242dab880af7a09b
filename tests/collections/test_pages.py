from apps import cards, finish_jobs, press, text
from support import contents


def test_a_sample_shows_its_neighbours_and_a_missing_one_says_so(page, full):
    app = page("sample", c="papers", r="p1-0")
    assert {card["title"] for card in cards(app, "neighbours")[:2]} == {"p1-1", "p1-2"}
    assert "not in this collection" in text(page("sample", c="papers", s="999"))


def test_a_guessed_column_can_be_corrected_before_anything_is_written(page, full):
    app = page("collections")
    app.file_uploader[1].upload("c.csv", b"Nr;Scan;note\n7;p0-0.png;torn").run()
    next(box for box in app.selectbox if box.label == "Id column").select("Nr").run()
    assert contents(full)["p0-0.png"][0] == "p0-0"
    press(app, "Add to the collection")
    finish_jobs(full)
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
