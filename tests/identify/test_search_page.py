from apps import cards, finish_jobs, press, text
from support import contents, encoded, paper


def test_search_takes_several_uploads_and_keeps_none_unasked(page, full):
    app = page("search", **{"f.is.maker": "Maker A"})
    app.file_uploader[0].upload("a.png", encoded(paper(2, 9))).upload("bad.png", b"text")
    app.file_uploader[0].upload("wide.png", encoded(paper(4, 9, (192, 256)))).run()
    assert "bad.png: the file is not a TIFF" in text(app) and "same magnification" in text(app)
    press(app, "Yes, the same scale")
    assert [cards(app, f"matches.{n}")[0]["title"][:2] for n in (0, 1)] == ["p2", "p4"]
    assert {card["lines"][0] for card in cards(app, "matches.0")} == {"Maker A"}
    assert len(list(full.workspace.files.stored())) == 3 * 18
    press(app, "Keep them")
    assert list(contents(full, "Prints under study")) == ["a.png", "wide.png"]


def test_a_methods_vectors_are_computed_as_a_job_on_first_use(page, full):
    app = page("search", m="triplet", source="Example")
    assert r"Measuring papers with Second opinion \(triplet\)" in app.get("progress")[0].text
    finish_jobs(full)
    assert cards(app.run(), "matches.0")[0]["title"].startswith("p0")
