from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import released
from laidline.domain.actors import Actor, Role
from laidline.domain.examination import Particulars
from laidline.domain.fields import FieldSetting
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.errors import NotFoundError
from laidline.reports.files import report_file
from laidline.store import collections
from laidline.workflows.collections import deletion, edit, manage
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations, particulars, rerun
from laidline.workflows.identify.examinations import Asked
from laidline.workflows.measuring import captures
from printed import pdf_text, word_text
from support import add, encoded, paper, write_files


@pytest.fixture
def save(calibrated, examine):
    def saved(question=None, sheet=None, sender="a tab", **words):
        question = question or Question()
        made, sheet = examine(calibrated, question, sheet, **words)
        asked = Asked(question=question)
        return examinations.save(calibrated, made, asked, captures=sheet, sender=sender)

    return saved


def change(ctx, id, **fields):
    edit.edit(ctx, "papers", ctx.listing("papers").records[id], fields)


def test_it_stays_as_it_was_and_a_rerun_says_what_changed(calibrated, save, tmp_path):
    key = save(notes="Seen in daylight.")
    before = examinations.load(calibrated, key)
    assert rerun.changes(calibrated, key) == []
    change(calibrated, "p2-0", date="1999")
    add(calibrated, write_files(tmp_path / "in", {"later.png": paper(2, 8)}))
    assert examinations.load(Context.open(), key) == before
    changes = rerun.changes(calibrated, key)
    assert "q.png: later is new among the closest" in changes
    assert 'q.png: date of p2-0 was "1920" and is now "1999"' in changes


def test_a_rerun_tells_of_a_claim_whose_outcome_changed_though_the_closest_did_not(
    calibrated, save
):
    key = save(Question(count=1, claimed_maker="Maker B"))
    (finding,) = examinations.load(calibrated, key).findings
    assert finding.claims[0].words == "unlikely, but not ruled out"
    for id in {"p2-0", "p2-1", "p2-2"} - {finding.matches[0].id}:
        change(calibrated, id, maker="Maker B")
    assert finding.claims[0].headline in rerun.changes(calibrated, key)[0]


@pytest.mark.parametrize("scale", [Scale(same=True), Scale(24.0)])
@pytest.mark.parametrize("stored", [False, True])
def test_an_image_of_another_size_runs_again(calibrated, save, tmp_path, scale, stored):
    pixels = paper(2, 9, (256, 300))
    references = calibrated.listing("papers")
    if stored:
        add(calibrated, write_files(tmp_path / "in", {"a.png": pixels}), to="prints")
        sheet = captures.sheet_of(calibrated, references, calibrated.listing("prints"), "a", scale)
    else:
        sheet = [captures.capture(references, "a.png", encoded(pixels), scale)]
    assert rerun.changes(calibrated, save(sheet=sheet)) == []


def test_two_places_in_one_upload_each_keep_their_window(calibrated, save):
    file = encoded(paper(2, 9, (192, 400)))
    references = calibrated.listing("papers")
    places = [(96, 96), (300, 96)]
    sheet = [captures.capture(references, "a.png", file, Scale(same=True), at) for at in places]
    assert rerun.changes(calibrated, save(sheet=sheet)) == []


def test_it_outlives_a_rename_and_the_deletion_of_its_references(calibrated, save):
    key = save()
    manage.rename(calibrated, "papers", "renamed")
    assert rerun.changes(calibrated, key) == []
    deletion.delete_collection(calibrated, "renamed")
    deletion.empty_bin(calibrated)
    assert "has been deleted" in rerun.changes(calibrated, key)[0]
    assert "p2-0" in word_text(report_file(examinations.load(calibrated, key), ".docx"))


def test_a_double_click_saves_once_and_another_tab_or_other_notes_save_anew(calibrated, examine):
    made, sheet = examine(calibrated)

    def save(made, sender="a tab"):
        asked = Asked(question=Question())
        return examinations.save(calibrated, made, asked, captures=sheet, sender=sender)

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(save, [made, replace(made, time="2030-01-01T00:00:00+00:00")])
    assert first == second
    assert len({first, save(made, "another tab"), save(replace(made, notes="More."))}) == 3
    examinations.delete(calibrated, first)
    assert save(made) != first
    assert len({examinations.label_of(entry) for entry in examinations.every(calibrated)}) == 3


def test_a_field_that_is_hidden_later_leaves_the_saved_report_but_is_not_lost(calibrated, save):
    key = save()

    references = calibrated.collection("papers")

    def text_with(settings):
        with calibrated.workspace.writing() as db:
            collections.update(db, references.key, field_settings=settings)
        return word_text(report_file(examinations.load(calibrated, key), ".docx"))

    assert "Maker A" not in text_with({"maker": FieldSetting(hidden=True)})
    assert "Maker A" in text_with({})


def test_a_link_that_lacks_the_prints_sees_no_examination_of_them(calibrated, save, tmp_path):
    add(calibrated, write_files(tmp_path / "in", {"a.png": paper(2, 9)}), to="prints")
    references = calibrated.listing("papers")
    sheet = captures.sheet_of(
        calibrated, references, calibrated.listing("prints"), "a", Scale(same=True)
    )
    of_a_print = save(sheet=sheet)
    of_an_upload = save()
    limited = Actor("Guest", Role.VIEWER, frozenset({references.collection.key}))
    guest = Context(calibrated.workspace, limited)
    assert [entry.key for entry in examinations.every(guest)] == [of_an_upload]
    with pytest.raises(NotFoundError):
        rerun.changes(guest, of_a_print)


def test_each_person_has_their_own_examiner_and_starts_with_the_owners_institution(ctx):
    colleague = Context(ctx.workspace, Actor("Colleague", Role.EDITOR))
    viewer = Context(ctx.workspace, Actor("Visitor", Role.VIEWER))
    own = Particulars(institution="Museum", examiner="The owner")
    particulars.remember(ctx, replace(own, artist="Not remembered"))
    assert particulars.remembered(colleague) == replace(own, examiner="Colleague")
    particulars.remember(colleague, Particulars(institution="Another", examiner="C."))
    particulars.remember(viewer, Particulars(institution="Elsewhere"))
    assert particulars.remembered(ctx) == own
    assert particulars.remembered(colleague).institution == "Another"
    assert particulars.remembered(viewer).institution == "Museum"


def test_what_the_release_saved_still_prints_and_runs_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ctx = Context.open(released.unpack(tmp_path))
    for entry in examinations.every(ctx):
        saved = examinations.load(ctx, entry.key)
        for text in (pdf_text(report_file(saved, ".pdf")), word_text(report_file(saved, ".docx"))):
            for said in released.ANSWERS["examinations"][entry.title]:
                assert said["sentence"] in text
                assert all(id in text for id, _ in said["matches"])
        assert not [line for line in rerun.changes(ctx, entry.key) if "cannot be run" in line]
