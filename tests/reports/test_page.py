import re

import pytest
from playwright.sync_api import expect

from apps import finish_jobs, press, tables, text
from laidline.domain.question import Question
from laidline.workflows.collections import deletion, edit, manage
from laidline.workflows.identify import examinations
from laidline.workflows.identify.examinations import Asked
from printed import pdf_text, word_text
from serving import settled, upload
from support import add, paper, write_files

NOTES = "Your notes, kept apart from the measurements"


@pytest.fixture
def twins(calibrated, examine):
    """The keys of two examinations with one title, saved at one moment."""
    keys = []
    for notes in ("The first.", "The second."):
        made, sheet = examine(calibrated, title="Print", notes=notes)
        asked = Asked(question=Question())
        keys.append(examinations.save(calibrated, made, asked, captures=sheet, sender="a tab"))
    return keys


def test_the_bin_takes_the_one_that_is_shown_of_two_with_one_title(page, calibrated, twins):
    first, second = twins
    app = page("examinations")
    assert len(set(app.selectbox("url.e").options)) == 2
    app.selectbox("url.e").select(first).run()
    assert "The first." in text(app)
    press(app, "Move to the bin")
    assert [entry.key for entry in examinations.every(calibrated)] == [second]
    assert f"no. {first}" in deletion.binned(calibrated)[0].label
    assert "not here" in text(page("examinations", e=str(first)))


def test_same_results_is_said_only_of_that_examination_and_only_while_it_holds(
    page, calibrated, twins
):
    first, second = twins
    app = press(page("examinations", e=str(first)), "Run it again")
    finish_jobs(calibrated)
    assert "same results today" in text(app.run())
    assert "same results" not in text(page("examinations", e=str(second)))
    edit.edit(calibrated, "papers", calibrated.listing("papers").records["p2-0"], {"date": "1999"})
    assert "same results" not in text(app.run())


def test_a_study_is_started_with_its_particulars_and_shown_as_one_table(page, calibrated, tmp_path):
    prints = write_files(tmp_path / "prints", {"a.png": paper(2, 9), "b.png": 27})
    add(calibrated, prints, to="prints")
    app = page("examinations")
    app.text_input("report.institution").input("Museum")
    app.checkbox[0].check()
    press(app, "Search every sheet")
    finish_jobs(calibrated)
    (entry,) = examinations.every(calibrated)
    assert examinations.load(calibrated, entry.key).particulars.institution == "Museum"
    header, *rows = tables(page("examinations"))[0]
    verdicts = {row[0]: row[header.index("Verdict")] for row in rows}
    assert verdicts["a"] == "Match" != verdicts["b"]


def test_notes_reach_the_file_at_once_and_stay_with_their_sheet(full, site, tab, tmp_path):
    files = write_files(tmp_path, {"one.png": paper(1, 9), "two.png": paper(2, 9)})
    page = tab(site)
    page.get_by_role("link", name="Search").first.click()

    def report_on(name, closest):
        page.keyboard.press("Escape")
        expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
        for remove in settled(page).get_by_test_id("stFileChipDeleteBtn").all():
            remove.click()
        upload(page, files / name)
        expect(
            page.locator(".card .title").filter(has_text=re.compile(r"^p\d")).first
        ).to_contain_text(closest)
        settled(page).get_by_role("button", name="Report").click()
        return page.get_by_label(NOTES)

    def downloaded(label):
        with page.expect_download() as download:
            page.get_by_test_id("stPopoverBody").get_by_role("button", name=label).click()
        return download.value.path().read_bytes()

    notes = report_on("one.png", "p1-")
    page.get_by_label("Institution").fill("Museum of Paper")
    notes.press_sequentially("Typed at the last moment")
    assert "Typed at the last moment" in pdf_text(downloaded("PDF"))
    notes.fill("Typed at the last moment, and more")
    assert "moment, and more" in word_text(downloaded("Word"))

    notes.fill("Left by Escape")
    page.keyboard.press("Escape")
    settled(page).get_by_role("button", name="Test a claim").click()
    page.get_by_label("Claimed date").fill("1912")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Claimed date, 1912")).to_be_visible()
    expect(report_on("two.png", "p2-")).to_have_value("")
    expect(page.get_by_text("Claimed date, 1912")).to_have_count(0)
    expect(page.get_by_label("Institution")).to_have_value("Museum of Paper")
    page.reload()
    expect(report_on("one.png", "p1-")).to_have_value("Left by Escape")
    expect(page.get_by_text("Claimed date, 1912")).to_have_count(0)

    page.get_by_role("button", name="Save it under Reports").dblclick()
    expect(page.get_by_role("button", name="Run it again")).to_be_visible()
    settled(page).get_by_role("button", name="Figures").click()
    assert b"<svg" in downloaded("SVG")
    assert len(examinations.every(full)) == 1


def test_a_study_offers_real_references_before_the_demo(page, ctx):
    manage.create(ctx, "demo sheets", simulated=True)
    manage.create(ctx, "papers")
    manage.create(ctx, "loans")
    manage.create(ctx, "demo prints", simulated=True)
    app = page("examinations")
    (prints,) = [box for box in app.selectbox if box.label == "The prints"]
    assert (prints.value, app.multiselect[0].value) == ("loans", ["papers"])
    assert prints.select("demo prints").run().multiselect[0].value == ["demo sheets"]
