import pytest

from apps import cards, finish_jobs, press, text
from laidline.workflows import manage
from laidline_dashboard.pages import PAGES
from support import add_catalogue, contents, encoded, paper

LISTED = [name for name, entry in PAGES.items() if entry.section is not None and name != "home"]


@pytest.mark.parametrize("name", LISTED)
def test_every_page_says_what_to_do_when_there_is_nothing(page, ctx, name):
    assert page(name).info
    manage.create(ctx, "papers")
    assert page(name).info
    add_catalogue(ctx, "id,maker\n1,A")
    assert not page(name).error


@pytest.mark.parametrize("name", LISTED)
def test_every_page_stands_a_garbled_address(page, full, name):
    garbled = dict.fromkeys(
        ["m", "s", "k", "page", "sort", "tab", "f", "f.range.date", "only", "group"], "²<"
    )
    assert not page(name, **garbled).error


def test_an_empty_workspace_gets_the_demo_and_an_example_finds_its_sheet(page, ctx):
    assert "Making a demo" in page("home").get("progress")[0].text
    finish_jobs(ctx)
    assert "120 images" in text(page("home")) and "Simulated" in text(page("home"))
    app = page("search", source="Example")
    assert "Fitted on simulations, not yet checked on your papers" in text(app)
    assert "S02" in cards(app, "query.0")[0]["title"] and "No verdict" in text(app)
    assert ctx.listing("demo").records[cards(app, "matches.0")[0]["title"]].fields["sheet"] == "S02"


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


def test_a_sample_shows_its_neighbours_and_a_missing_one_says_so(page, full):
    app = page("sample", c="papers", r="p1-0")
    assert {card["title"] for card in cards(app, "neighbours")[:2]} == {"p1-1", "p1-2"}
    assert "not in this collection" in text(page("sample", c="papers", s="999"))


def test_search_takes_several_uploads_and_keeps_none_unasked(page, full):
    app = page("search", **{"f.is.maker": "Maker A"})
    app.file_uploader[0].upload("a.png", encoded(paper(2, 9))).upload("bad.png", b"text")
    app.file_uploader[0].upload("wide.png", encoded(paper(4, 9, (192, 256)))).run()
    assert "bad.png: the file is not a TIFF" in text(app) and "same magnification" in text(app)
    press(app, "Yes, the same scale")
    assert [cards(app, f"matches.{n}")[0]["title"][:2] for n in (0, 1)] == ["p2", "p4"]
    assert {card["lines"][0] for card in cards(app, "matches.0")} == {"Maker A"}
    assert len(list(full.workspace.files.stored())) == 3 * 18
    press(app, "Save")
    assert list(contents(full, "Prints under study")) == ["a.png", "wide.png"]


def test_a_methods_vectors_are_computed_as_a_job_on_first_use(page, full):
    app = page("search", m="triplet", source="Example")
    assert "Measuring papers with triplet" in app.get("progress")[0].text
    finish_jobs(full)
    assert cards(app.run(), "matches.0")[0]["title"].startswith("p0")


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
