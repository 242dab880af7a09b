"""Whatever has happened since, and in whatever order, the bin gives a paper back whole."""

import pytest

from laidline.domain.judgements import Judgement
from laidline.workflows.collections import deletion, edit, import_undo, manage, selections
from laidline.workflows.teach import team_answers
from support import add, add_catalogue, contents, undo_latest, write_files

ORDERS = pytest.mark.parametrize("order", [1, -1], ids=["newest first", "oldest first"])
WHOLE = {
    "a.png": ("1", {"maker": "A", "date": "1931"}),
    "b.png": ("2", {"maker": "B", "date": "1932"}),
}


@pytest.fixture
def folder(tmp_path):
    table = "id,file,maker,date\n1,a.png,A,1931\n2,b.png,B,1932"
    return write_files(tmp_path / "in", {"a.png": 0, "b.png": 1, "catalogue.csv": table})


def restore_all(ctx, order=1):
    for entry in deletion.binned(ctx)[::order]:
        deletion.restore(ctx, entry.key)


def delete_image(ctx, file):
    deletion.delete(ctx, "papers", [ctx.listing("papers").by_file[file].key])


def note(ctx, id, text):
    edit.edit(ctx, "papers", ctx.listing("papers").records[id], {"note": text})


def test_an_image_brings_its_record_back_and_the_latest_state_of_that_counts(ctx, folder):
    add(ctx, folder)
    delete_image(ctx, "b.png")
    deletion.delete(ctx, "papers", ids=["2"])
    deletion.restore(ctx, deletion.binned(ctx)[-1].key)
    assert contents(ctx) == WHOLE
    edit.edit(ctx, "papers", ctx.listing("papers").records["2"], {"maker": "Z"})
    deletion.delete(ctx, "papers", ids=["2"])
    restore_all(ctx, -1)
    assert contents(ctx) == {**WHOLE, "b.png": ("2", {"maker": "Z", "date": "1932"})}


@ORDERS
@pytest.mark.parametrize("row_is_deleted", [False, True])
def test_an_image_joins_the_row_that_came_while_it_lay_in_the_bin(
    ctx, folder, order, row_is_deleted
):
    add(ctx, folder / "b.png")
    note(ctx, "b", "Torn")
    delete_image(ctx, "b.png")
    add_catalogue(ctx, "id,file,maker\n2,b.png,B")
    if row_is_deleted:
        deletion.delete(ctx, "papers", ids=["2"])
    restore_all(ctx, order)
    assert contents(ctx) == {"b.png": ("2", {"maker": "B", "note": "Torn"})}
    assert manage.changes(ctx, "papers", "2")[-1].what == 'Changed note: "" to "Torn"'


def test_a_first_import_comes_back_dated_and_its_undoing_undates_no_other(ctx, folder):
    add(ctx, folder)
    columns = ctx.collection("papers").columns
    undo_latest(ctx)
    restore_all(ctx)
    assert contents(ctx) == WHOLE and ctx.collection("papers").columns == columns

    add(ctx, folder, to="others")
    add_catalogue(ctx, "id,date\n3,1933", to="others")
    import_undo.undo(ctx, "others", import_undo.undoable(ctx, "others")[-1].key)
    listing = ctx.listing("others")
    assert [listing.years_of(record).first for record in listing.records.values()] == [1933]


def test_a_folder_that_is_added_again_gets_back_what_was_said_about_it(ctx, folder):
    add(ctx, folder)
    note(ctx, "2", "Torn")
    selections.save(ctx, "papers", "One", [ctx.listing("papers").samples[0].key])
    team_answers.answer(ctx, "papers", [Judgement("Ann", "similarity", "1", "2", "", 0.5)])
    undo_latest(ctx)
    assert 'What was typed about "2" comes back from the bin.' in add(ctx, folder).notes
    listing = ctx.listing("papers")
    assert listing.cell(listing.items[1], "note") == "Torn"
    assert selections.saved(ctx, "papers") == {"One": {listing.samples[0].key}}
    assert team_answers.answers(ctx, "papers")[0][2:4] == ("1", "2")
    note(ctx, "2", "Mended")
    before = contents(ctx)
    restore_all(ctx)
    assert contents(ctx) == before and deletion.binned(ctx) == []


def test_a_paper_that_takes_a_deleted_one_s_id_and_file_name_inherits_nothing(
    ctx, folder, tmp_path
):
    add(ctx, folder)
    note(ctx, "2", "Torn")
    team_answers.answer(ctx, "papers", [Judgement("Ann", "similarity", "1", "2", "", 0.5)])
    deletion.delete(ctx, "papers", ids=["2"])
    add(ctx, write_files(tmp_path / "box", {"b.png": 2, "catalogue.csv": "id,file\n2,b.png"}))
    assert manage.changes(ctx, "papers", "2") == []
    assert team_answers.answers(ctx, "papers")[0].b == "2 (deleted)"
    restore_all(ctx)
    assert contents(ctx)["b.png"] == ("2", {})
    assert contents(ctx)["b (2).png"] == ("2 (2)", {**WHOLE["b.png"][1], "note": "Torn"})
    (said,) = team_answers.answers(ctx, "papers")
    assert said.b == "2 (2)"
    team_answers.undo(ctx, "papers", said)
    assert team_answers.answers(ctx, "papers") == []


def test_a_record_whose_image_was_another_paper_s_comes_back_without_it(ctx, folder):
    add(ctx, folder)
    note(ctx, "2", "Torn")
    deletion.delete(ctx, "papers", ids=["2"])
    add(ctx, write_files(folder, {"catalogue.csv": "id,file,maker\n1,a.png,A\n3,b.png,C"}))
    restore_all(ctx)
    assert contents(ctx)["b.png"] == ("3", {"maker": "C"})
    assert contents(ctx)["2"] == ("2", {**WHOLE["b.png"][1], "note": "Torn"})
