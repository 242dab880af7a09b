"""A final report has a number and an opinion, and never changes."""

from datetime import date

import pytest

from apps import press, text
from laidline.domain.fields import FieldSetting
from laidline.domain.question import Question
from laidline.errors import LaidlineError, NotAllowedError, NotFoundError
from laidline.workflows.admin import backups
from laidline.workflows.collections import deletion, edit
from laidline.workflows.collections.field_settings import set_field
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations, particulars, rerun, search, signature
from laidline.workflows.prints import work
from printed import pdf_pages

YEAR = date.today().year


def saved(ctx, id="1998.1", **tried):
    prints = ctx.listing("box")
    stored = (prints, prints.records[id])
    question = Question(**tried)
    finding = search.finding_by_measurements(ctx.listing("papers"), question, stored)
    made = examinations.examination(ctx, [finding], particulars=particulars.of_object(*stored))
    asked = examinations.Asked(question=question, prints_key=prints.collection.key)
    return examinations.save(ctx, made, asked, sender="a")


def test_page_one_has_the_number_the_opinion_and_a_line_to_sign_once_it_is_final(
    box, cli, tmp_path
):
    def first_page(*more):
        command = ["report", "--measured", "thickness=0.3", "--accession", "7", "--examiner", "E"]
        status, answer, _ = cli(*command, "--out", tmp_path / "r.pdf", *more)
        assert status == 0
        return answer["number"], pdf_pages((tmp_path / "r.pdf").read_bytes())[0]

    number, draft = first_page("--opinion", "It is later.")
    assert number is None and "unsigned" in draft and "It is later." in draft
    assert "Signed" not in draft and not examinations.every(box)
    number, final = first_page("--opinion", "It is later.", "--final")
    assert number == f"{YEAR}-001" and f"No. {number}" in final and "Signed ___" in final
    assert final.index("What was found") < final.index("The examiner's opinion")
    assert f"It replaces No. {YEAR}-001" in first_page("--opinion", "Much later.", "--final")[1]
    refused = cli("report", "--measured", "gloss=3", "--out", tmp_path / "x.pdf", "--final")
    assert refused[0] == 1 and "needs the examiner's opinion" in refused[2]
    assert len(examinations.every(box)) == 2


def test_a_final_report_never_changes_and_only_one_on_the_same_print_replaces_it(box, tmp_path):
    key = saved(box)
    first = signature.make_final(box, key, "Later.", "E")
    content = signature.file_of(box, first.key, ".pdf")
    assert signature.make_final(box, key, "Later.", "E") == first
    assert signature.make_final(box, saved(box, "1998.2"), "Sound.", "E").replaces == ""
    edit.edit(box, "box", box.listing("box").records["1998.1"], {"Date": "1975"})
    third = signature.make_final(box, saved(box), "Sound after all.", "E")
    assert (third.number, third.replaces) == (f"{YEAR}-003", first.number)
    with pytest.raises(LaidlineError, match="has a final report"):
        examinations.delete(box, key)
    deletion.delete_collection(box, "papers")
    deletion.empty_bin(box)
    backups.restore_folder(tmp_path / "new", backups.backup(box, tmp_path / "b.zip").file)
    assert signature.file_of(Context.open(tmp_path / "new"), first.key, ".pdf") == content


def test_who_may_sign_and_who_gets_the_file(box, viewer, limited):
    key = saved(box)
    with pytest.raises(NotAllowedError):
        signature.make_final(viewer, key, "Mine.", "V")
    report = signature.make_final(box, key, "Later.", "E")
    set_field(box, "box", "lender", FieldSetting(hidden=True))  # which the report does not show
    assert signature.file_of(viewer, report.key, ".docx")
    set_field(box, "papers", "gloss", FieldSetting(hidden=True))
    with pytest.raises(NotAllowedError, match="since been hidden"):
        signature.file_of(viewer, report.key, ".docx")
    assert signature.file_of(box, report.key, ".docx")
    with pytest.raises(NotFoundError):
        signature.file_of(limited, report.key, ".docx")
    prints = limited.listing("box")
    assert not work.findings_on(limited, prints, prints.records["1998.1"]) + work.recent(limited, 5)


def test_running_it_again_follows_the_record_but_keeps_what_was_only_tried(box):
    from_record, tried = saved(box), saved(box, claimed_date="1910", measured={"thickness": "0.33"})
    assert rerun.changes(box, from_record) == []
    cells = {"Date": "1975", "circa": "", "thickness": "0.36"}
    edit.edit(box, "box", box.listing("box").records["1998.1"], cells)
    changes = " ".join(rerun.changes(box, from_record))
    assert 'is now "Claimed date, 1975: supported' in changes and "thickness 0.36" in changes
    assert rerun.changes(box, tried) == []


def test_reports_are_found_by_number_artist_examiner_and_outcome(box, page):
    keys = [saved(box), saved(box, "1998.2")]
    signature.make_final(box, keys[1], "Sound.", "Müller")

    def found(**filters):
        app = page("examinations", **filters)
        return [each.value for each in app.selectbox if each.key == "url.e"]

    assert found(q="1998.1") == found(q="hands") == found(outcome="Date not supported") == [keys[0]]
    assert found(q="muller") == found(q=f"{YEAR}-001") == [keys[1]]
    assert found(q="muller", outcome="Date not supported") == []
    assert f"Final report {YEAR}-001 on 1998.2" in text(page("home"))


def test_an_opinion_is_written_on_a_saved_examination(box, page):
    key = saved(box)
    app = page("examinations", e=str(key))
    assert "needs the examiner's opinion" in text(press(app, "Make it final"))
    app.text_area(key=f"report.opinion.examination.{key}").set_value("*Not* of 1925.")
    shown = text(press(app, "Make it final"))
    assert f"Report {YEAR}-001" in shown and signature.every(box)[0].opinion == "*Not* of 1925."
