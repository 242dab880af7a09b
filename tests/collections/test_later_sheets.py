"""A later spreadsheet or folder only adds to a collection, or corrects it."""

import shutil

import pytest

import released
from laidline.domain.collection import Columns
from laidline.errors import Remedy
from laidline.tables.write import csv_bytes
from laidline.workflows.collections import date_change, edit, export, manage
from laidline.workflows.collections.adding import request, write
from laidline.workflows.context import Context
from support import add, add_catalogue, contents, encoded, paper, write_files

CATALOGUE = (
    "id,file,maker,date\n"
    "3,1.png,Agfa,1930\n"
    "1,2.png,Kodak,1940\n"
    "17A,x_rr.png,Ilford,1950\n"
    "17A,x_vr.png,Ilford,1950\n"
    "9,later.png,Gevaert,1960\n"
)
HOMES = {"1.png": "3", "2.png": "1", "x_rr.png": "17A", "x_vr.png": "17A"}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A folder with a catalogue, and a workspace that it was added to."""
    root = tmp_path_factory.mktemp("first")
    images = {file: number for number, file in enumerate(HOMES)}
    folder = write_files(root / "box", {**images, "catalogue.csv": CATALOGUE})
    add(Context.open(root / "workspace"), folder)
    return root


@pytest.fixture
def box(first, tmp_path):
    return Context.open(shutil.copytree(first / "workspace", tmp_path / "copy"))


def sheet(ctx, text, name="second.csv", to="papers", **options):
    batch = request.Batch(catalogue=request.Incoming(name, text.encode()))
    return write.add(ctx, to, [batch], request.Options(**options))


def homes(ctx, name="papers"):
    return {sample.file: sample.record for sample in ctx.listing(name).samples}


def fields(ctx, name="papers"):
    return {id: dict(record.fields) for id, record in ctx.listing(name).records.items()}


@pytest.mark.parametrize(
    "text",
    [
        "id,gloss\n1,10\n3,30\n17a,17",
        "file,gloss\n2.png,10\n1.png,30\nx_rr.png,17",
        "ID,File,gloss\n1,1.png,30\n2,2.png,10\n3,x_rr.png,17",
        "ID,File,Maker,gloss\n1,2.png,Kodak,10\n2,1.png,Agfa,30\n3,x_rr.png,Ilford,17",
        "ID,File,gloss\nG-4,1.png,30\nG-7,2.png,10\nG-9,x_vr.png,17",
        "id,gloss\n1.png,30\n2.png,10\nx_rr.png,17",
        "id,file,gloss\n3,1.png,30\n1,2.png,10\n17a,x_rr.png,17",
        "id,file,gloss\n3,1.png,30\n1,2.png,10\n71A,x_rr.png,17",
        "id,file,view,maker,date,gloss\n3,,,,,30\n1,,,,,10\n17A,,,,,17",
        "File,gloss\nfile:///C:/box/1.png,30\nC:\\box\\2.PNG,10\nhttps://a.example/x_rr.png?v=1,17",
    ],
)
def test_a_sheet_of_measurements_adds_its_column_and_nothing_else(box, text):
    wanted = fields(box)
    for id, gloss in {"1": "10", "3": "30", "17A": "17"}.items():
        wanted[id]["gloss"] = gloss
    assert not sheet(box, text).refused
    assert sheet(box, text, name="a copy.csv").records == 0
    listing = box.listing("papers")
    assert fields(box) == wanted and homes(box) == HOMES
    assert [sample.view for sample in listing.samples_of["17A"]] == ["rr", "vr"]
    columns = listing.collection.columns
    assert (columns.id, columns.file, columns.date) == ("id", "file", "date")


def test_a_folder_with_only_a_catalogue_describes_the_images_that_are_in(ctx, tmp_path):
    add(ctx, write_files(tmp_path / "images", {"a.png": 0, "b_rr.png": 1, "b_vr.png": 2}))
    add(ctx, write_files(tmp_path / "later", {"catalogue.csv": "id,thickness\na,0.2\nb,0.3"}))
    assert contents(ctx) == {
        "a.png": ("a", {"thickness": "0.2"}),
        "b_rr.png": ("b", {"thickness": "0.3"}),
        "b_vr.png": ("b", {"thickness": "0.3"}),
    }


def test_repeat_captures_join_their_records_and_the_first_images_stay(box, tmp_path):
    before = fields(box)
    table = "id,file,maker,date\n3,again.png,,\n1,1.png,Kodak,1940"
    files = {"again.png": 7, "1.png": 8, "catalogue.csv": table}
    assert not add(box, write_files(tmp_path / "repeats", files)).refused
    assert homes(box) == HOMES | {"again.png": "3", "repeats/1.png": "1"}
    assert fields(box) == before


def test_an_image_may_be_given_to_a_record_and_no_catalogue_takes_it_away(box, first):
    before = box.collection("papers")
    repeat = request.Incoming("Studio/1.png", encoded(paper(7)), record="3")
    write.add(box, "papers", [request.Batch([repeat])], request.Options(rig="Studio"))
    assert add(box, first / "box").records == 0
    assert homes(box) == HOMES | {"Studio/1.png": "3"}
    assert box.collection("papers").columns == before.columns


def test_a_second_box_that_numbers_other_papers_alike_is_kept_apart(box, tmp_path):
    files = {"new.png": 7, "catalogue.csv": "id,file,maker,date\n1,new.png,Mimosa,1910"}
    (refusal,) = add(box, write_files(tmp_path / "other", files)).refused
    assert "another paper" in refusal.reason
    assert homes(box) == HOMES | {"new.png": "new"} and fields(box)["1"]["maker"] == "Kodak"


def test_an_image_changes_its_record_only_on_request(box, cli, tmp_path):
    swapped = CATALOGUE.replace("3,1.png", "3,2.png").replace("1,2.png", "1,1.png")
    before = fields(box)
    outcome = sheet(box, swapped)
    assert [each.remedy for each in outcome.refused] == [Remedy.MOVE_IMAGES] * 2
    path = write_files(tmp_path, {"swapped.csv": swapped}) / "swapped.csv"
    command = ("add", path, "--workspace", box.workspace.root)
    status, answer, said = cli(*command)
    assert status == 1 and "--move-images" in answer["refused"][0]["reason"] in said
    assert '1.png leaves "3" for "1".' in cli(*command, "--move-images", "--dry-run")[1]["notes"]
    assert homes(box) == HOMES
    assert cli(*command, "--move-images")[0] == 0
    assert homes(box) == HOMES | {"1.png": "1", "2.png": "3"} and fields(box) == before


def test_a_column_takes_the_role_of_the_date_only_on_request(box):
    outcome = sheet(box, "id,Date measured,Year,side\n3,2024-05-01,1931,recto")
    assert list(outcome.remedies.values()) == [Remedy.CHOOSE_DATE_COLUMN]
    listing = box.listing("papers")
    assert listing.years_of(listing.records["3"]).first == 1930
    assert listing.by_file["1.png"].view == "" and fields(box)["3"]["side"] == "recto"
    outcome = sheet(box, "id,Year\n3,1931", columns=Columns(date="year"))
    assert 'now read from "Year"' in outcome.notes[0]
    date_change.set_columns(box, "papers", Columns())
    sheet(box, "id,dated\n3,1932")
    assert box.collection("papers").columns.date == ""


def test_the_day_of_a_measurement_never_dates_an_undated_collection(ctx):
    add_catalogue(ctx, "id,Scan date\n1,2023-01-01")
    sheet(ctx, "id,Date measured,Gloss date\n1,2024-05-01,2024-05-02")
    assert ctx.collection("papers").columns.date is None
    sheet(ctx, "id,Date of manufacture\n1,1930")
    assert ctx.collection("papers").columns.date == "Date of manufacture"


@pytest.mark.parametrize("text", ["id,gloss\n9,5", "ID,File,gloss\n1,later.png,5"])
def test_a_row_keeps_waiting_for_its_file(box, tmp_path, text):
    sheet(box, text)
    add(box, write_files(tmp_path / "late", {"later.png": 7}))
    assert contents(box)["later.png"] == ("9", {"maker": "Gevaert", "date": "1960", "gloss": "5"})


def test_the_collections_own_export_changes_nothing_and_edits_stay_protected(box):
    edit.edit(box, "papers", box.listing("papers").records["3"], {"maker": "Mine", "note": "torn"})
    before = box.listing("papers")
    outcome = add_catalogue(box, csv_bytes(export.catalogue_rows(before)))
    assert outcome.records == 0 and not outcome.notes and box.listing("papers") is before
    assert "Kept the edit" in sheet(box, CATALOGUE).notes[0]
    assert fields(box)["3"]["maker"] == "Mine"


def test_a_corrected_id_takes_the_whole_record_along(box):
    edit.edit(box, "papers", box.listing("papers").records["17A"], {"maker": "Mine"})
    sheet(box, "id,gloss\n17A,17")
    sheet(box, CATALOGUE.replace("17A", "18").replace("9,later", "90,later"))
    assert list(fields(box)) == ["3", "1", "18", "90"]
    assert contents(box)["x_vr.png"] == ("18", {"maker": "Mine", "date": "1950", "gloss": "17"})
    assert any("Mine" in entry.what for entry in manage.changes(box, "papers", "18"))


def test_an_id_can_be_corrected_in_the_export(ctx):
    add_catalogue(ctx, "Accession no,file,maker\nA1,a.png,Agfa\nA2,b.png,Kodak")
    rows = export.catalogue_rows(ctx.listing("papers"))
    rows[1][0] = "A7"
    add_catalogue(ctx, csv_bytes(rows))
    assert fields(ctx) == {"A7": {"maker": "Agfa"}, "A2": {"maker": "Kodak"}}


def test_an_id_that_lost_its_zeros_still_means_its_record(ctx):
    add_catalogue(ctx, "id,file\n007,a.png\n1998.10,b.png\n5,c.png")
    sheet(ctx, "id,file,gloss\n7,a.png,1\n1998.1,b.png,2\n5,c.png,3")
    assert fields(ctx) == {"007": {"gloss": "1"}, "1998.10": {"gloss": "2"}, "5": {"gloss": "3"}}


def test_adding_the_first_folder_again_does_not_undo_a_correction(box, first):
    assert '"Agfa" to "Ansco"' in sheet(box, "id,maker\n3,Ansco").notes[0]
    assert "Kept the later correction" in add(box, first / "box").notes[0]
    assert fields(box)["3"]["maker"] == "Ansco"


def test_only_the_sheet_that_gave_a_value_can_take_it_back(ctx):
    sheet(ctx, "id,maker,note\n1,Agfa,torn", name="first.csv")
    sheet(ctx, "id,maker,note\n1,,", name="other.csv")
    assert fields(ctx)["1"] == {"maker": "Agfa", "note": "torn"}
    sheet(ctx, "id,maker,note\n1,Agfa,", name="first.csv")
    assert fields(ctx)["1"] == {"maker": "Agfa"}


def test_a_sheet_may_name_its_records_by_another_field(ctx):
    add_catalogue(ctx, "id,accession no\n1,A-1\n2,A-2")
    (refusal,) = sheet(ctx, "Accession No,gloss\na-2,20\nA-3,30").refused
    assert 'no record has "A-3"' in refusal.reason
    assert fields(ctx) == {
        "1": {"accession no": "A-1"},
        "2": {"accession no": "A-2", "gloss": "20"},
    }


def test_records_named_after_files_keep_their_ids_until_real_ones_come(ctx, tmp_path):
    files = {"1.png": 0, "2.png": 1, "catalogue.csv": "file,maker\n1.png,A\n2.png,B"}
    add(ctx, write_files(tmp_path / "in", files))
    sheet(ctx, "ID,File,gloss\n1,2.png,20\n2,1.png,10")
    assert homes(ctx) == {"1.png": "1", "2.png": "2"}
    sheet(ctx, "id,file\n2,1.png\n77,2.png", name="ids.csv", columns=Columns(id="id"))
    assert contents(ctx) == {
        "1.png": ("2", {"maker": "A", "gloss": "10"}),
        "2.png": ("77", {"maker": "B", "gloss": "20"}),
    }


def test_a_workspace_of_the_release_takes_later_sheets(tmp_path):
    ctx = Context.open(released.unpack(tmp_path))
    listing = ctx.listing(ctx.collections()[0].name)
    name = listing.collection.name
    wanted = fields(ctx, name)

    def add_sheet(file, rows):
        batch = request.Batch(catalogue=request.Incoming(file, "\n".join(rows).encode()))
        assert not write.add(ctx, name, [batch], request.Options(), simulated=True).refused

    rows = ["ID,File,Date measured"]
    for number, (id, samples) in enumerate(listing.samples_of.items(), 1):
        rows.append(f"{number},{samples[0].file},2024")
        wanted[id]["Date measured"] = "2024"
    add_sheet("measured.csv", rows)
    add_sheet("correction.csv", ["id,date", "1998.10,1925"])
    add_sheet("catalogue.csv", ["id,date", "1998.10,1922-23"])  # as the release was told
    wanted["1998.10"]["date"] = "1925"
    assert fields(ctx, name) == wanted
    assert homes(ctx, name) == {sample.file: sample.record for sample in listing.samples}
    assert ctx.collection(name).columns.date == listing.collection.columns.date


@pytest.mark.parametrize(
    "text",
    [
        "id,Date,gloss\n3,2024-03-05,30\n1,2024-03-06 14:05,10",
        "id,maker,date,gloss\n3,Agfa,5 March 2024,30",
        "File,DATE,gloss\n1.png,5.3.24,30",
    ],
)
def test_a_day_of_measuring_under_the_plain_title_leaves_the_papers_date(box, text):
    outcome = sheet(box, text)
    assert "holds recent days" in outcome.notes[0]
    after = fields(box)
    assert [after["3"]["date"], after["1"]["date"]] == ["1930", "1940"]
    (kept,) = (name for name in after["3"] if name.endswith("(second.csv)"))
    assert after["3"][kept] in text
    assert sheet(box, text).records == 0


def test_a_day_of_measuring_does_not_become_the_date_of_undated_papers(ctx):
    sheet(ctx, "id,maker\n1,Agfa", "first.csv")
    sheet(ctx, "id,Date,gloss\n1,2024-03-05,30")
    assert not ctx.collection("papers").columns.date
    sheet(ctx, "id,date\n1,1930", "third.csv")
    assert ctx.collection("papers").columns.date == "date"
    assert fields(ctx)["1"]["Date (second.csv)"] == "2024-03-05"


@pytest.mark.parametrize(
    ("text", "id", "options"),
    [
        ("id,date\n3,2004-03-05", "3", {}),
        ("id,maker,date\nnew,Epson,2004-03-05", "new", {}),
        ("id,Date,gloss\n3,2004-03-05,30", "3", {"columns": Columns(date="Date")}),
    ],
)
def test_a_paper_may_still_be_dated_to_a_recent_day(box, text, id, options):
    sheet(box, text, **options)
    assert fields(box)[id]["date"] == "2004-03-05"


@pytest.mark.parametrize(
    "text",
    [
        "ID,Sample,gloss\n1,3,30\n2,1,10",
        "ID,Paper no.,gloss\n1,3,30\n2,17a,17",
        "Sample,gloss\n3,30",
    ],
)
def test_the_column_that_holds_the_records_ids_beats_a_count_of_the_rows(box, text):
    before = list(fields(box))
    sheet(box, text)
    assert list(fields(box)) == before
    assert fields(box)["3"]["gloss"] == "30"
    assert box.collection("papers").columns.id == "id"


def test_a_measurement_that_happens_to_equal_ids_is_no_key(box):
    sheet(box, "id,plies\n1,3")
    assert fields(box)["1"]["plies"] == "3"


@pytest.mark.parametrize("text", ["id,Ca,Fe\n3,1,2", "id,date,Ca\n3,1930,1\n1,1940,0.4"])
def test_calcium_does_not_make_a_date_approximate(box, text):
    sheet(box, text)
    assert not box.collection("papers").columns.approximate


def test_a_new_image_that_joins_a_record_with_images_is_named(box, tmp_path):
    folder = write_files(tmp_path / "more", {"y.png": 7, "catalogue.csv": "id,file\n1,y.png"})
    assert 'y.png joins "1"' in add(box, folder).notes[0]
