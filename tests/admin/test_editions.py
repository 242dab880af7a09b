"""Two labs pass a collection on, and both go on changing it."""

import json
import shutil

import pytest

from admin.packs import entries, pack
from laidline.domain.collection import Columns
from laidline.domain.fields import FieldSetting
from laidline.errors import ConflictError
from laidline.workflows.admin import backups, health_check
from laidline.workflows.admin.packs import pack_reader
from laidline.workflows.collections import (
    deletion,
    edit,
    field_settings,
    import_undo,
    manage,
    reframe,
)
from laidline.workflows.context import Context
from laidline.workflows.teach import team_answers
from support import ROOT, add, add_catalogue, contents, paper, undo_latest, write_files

CATALOGUE = "id,file,maker,year,lender\n1,a.png,A,1931,Zebra\n2,b.png,B,1932,Zebra"
OLD = ROOT / "tests" / "fixtures" / "two-labs"


@pytest.fixture(scope="module")
def exchanged_once(tmp_path_factory):
    root = tmp_path_factory.mktemp("labs")
    a = Context.open(root / "workspace")
    add(a, write_files(root / "in", {"a.png": 0, "b.png": 1, "catalogue.csv": CATALOGUE}))
    pack_reader.add(Context.open(root / "b"), pack(a))
    return root


@pytest.fixture
def a(ctx, exchanged_once):
    shutil.copytree(exchanged_once / "workspace", ctx.workspace.root, dirs_exist_ok=True)
    return ctx


@pytest.fixture
def b(tmp_path, exchanged_once):
    """It has added the first edition of `a`'s collection."""
    return Context.open(shutil.copytree(exchanged_once / "b", tmp_path / "b"))


def send(a, b, **wanted):
    return pack_reader.add(b, pack(a, **wanted))[1]


def column(ctx, name):
    return {id: record.fields.get(name) for id, record in ctx.listing("papers").records.items()}


def renumber(ctx, rows):
    assert not add_catalogue(ctx, f"id,file\n{rows}", columns=Columns(id="id")).refused


def set_unit(ctx, name, unit):
    field_settings.set_field(ctx, "papers", name, FieldSetting(unit=unit))


def described(file):
    return json.loads(entries(file)["collection.json"])


def test_two_papers_with_one_id_stay_two(a, b, tmp_path):
    add_catalogue(b, "id,gloss\n9,12")
    add(a, write_files(tmp_path / "in", {"9.png": 2, "catalogue.csv": "id,maker\n9,C"}))
    outcome = send(a, b)
    assert contents(b)["9"] == ("9", {"gloss": "12"})
    assert contents(b)["9.png"] == ("9 (2)", {"maker": "C"})
    assert any('"9" of this edition becomes "9 (2)"' in note for note in outcome.notes)
    renumber(a, "10,9.png")
    send(a, b)
    assert contents(b)["9.png"][0] == "10" and contents(b)["9"][1] == {"gloss": "12"}


def test_values_and_history_stay_on_their_paper_when_its_id_goes_to_another(a, b):
    add_catalogue(b, "id,gloss\n1,11\n2,22")
    edit.edit(b, "papers", b.listing("papers").records["2"], {"note": "Torn"})
    renumber(a, "101,a.png\n102,b.png")
    renumber(a, "2,a.png\n3,b.png")
    send(a, b)
    assert column(b, "gloss") == {"2": "11", "3": "22"} and contents(b)["b.png"][0] == "3"
    assert [line.what for line in manage.changes(b, "papers", "3")] == [
        'An edition changed the id "2" to "3"',
        'Changed note: "" to "Torn"',
    ]


def test_a_correction_reaches_a_record_that_lay_in_the_bin(a, b):
    deletion.delete(b, "papers", ids=["2"])
    add_catalogue(a, "id,year\n2,1952")
    send(a, b)
    assert column(b, "year") == {"1": "1931"}
    deletion.restore(b, deletion.binned(b)[0].key)
    assert column(b, "year") == {"1": "1931", "2": "1952"}
    undo_latest(b)
    assert column(b, "year") == {"1": "1931", "2": "1932"}


def test_a_correction_arrives_once_the_spreadsheet_that_hid_it_is_undone(a, b):
    add_catalogue(b, "id,year\n2,1940")
    add_catalogue(a, "id,year,maker\n2,1952,Z")
    outcome = send(a, b)
    assert (column(b, "year")["2"], column(b, "maker")["2"]) == ("1940", "Z")
    assert outcome.notes[0].endswith('was given here: "1940". The edition says "1952".')
    import_undo.undo(b, "papers", import_undo.undoable(b, "papers")[1].key)
    assert (column(b, "year")["2"], column(b, "maker")["2"]) == ("1952", "Z")


def test_an_edition_overwrites_what_was_changed_here_only_on_request(a, b):
    edit.edit(b, "papers", b.listing("papers").records["1"], {"year": "1941", "maker": "Mine"})
    add_catalogue(a, "id,year\n1,1951")
    pack_reader.add(b, pack(a), overwrite_edits=True)
    assert (column(b, "year")["1"], column(b, "maker")["1"]) == ("1951", "Mine")
    undo_latest(b)
    assert column(b, "year")["1"] == "1941"


def test_an_image_moves_with_an_edition_but_nothing_else_of_its_record_does(a, b):
    add_catalogue(b, "id,gloss\n1,11\n2,22")
    add_catalogue(a, "id,file\n2,a.png\n1,b.png", move_images=True)
    send(a, b)
    assert (contents(b)["a.png"][0], contents(b)["a.png"][1]["gloss"]) == ("2", "22")
    undo_latest(b)
    assert (contents(b)["a.png"][0], contents(b)["b.png"][0]) == ("1", "2")


def test_records_that_the_other_lab_joins_are_joined_here_and_part_again(a, b, tmp_path):
    add_catalogue(a, "id,maker\n3,C")
    add(a, write_files(tmp_path / "in", {"c.png": 2}))
    send(a, b)
    edit.edit(b, "papers", b.listing("papers").records["c"], {"note": "Torn"})
    add_catalogue(b, "id,gloss\n3,33")
    apart = contents(b)
    renumber(a, "3,c.png")
    send(a, b)
    assert contents(b)["c.png"] == ("3", {"maker": "C", "gloss": "33", "note": "Torn"})
    undo_latest(b)
    assert contents(b) == apart


def test_a_field_that_an_edition_does_not_carry_stays_with_its_role(a, b):
    edit.edit(a, "papers", a.listing("papers").records["1"], {"maker": ""})
    outcome = send(a, b, fields=["maker"])
    assert contents(b)["a.png"][1] == {"year": "1931", "lender": "Zebra"}
    assert b.collection("papers").columns.date == "year"
    assert 'does not carry "year" and "lender"' in outcome.notes[1]


def test_values_in_two_units_never_share_a_field(a, b):
    add_catalogue(a, "id,thickness\n1,0.2")
    set_unit(a, "thickness", "cm")
    send(a, b)
    add_catalogue(a, "id,thickness\n1,2")
    set_unit(a, "thickness", "mm")
    send(a, b)
    assert (column(b, "thickness")["1"], b.listing("papers").setting("thickness").unit) == (
        "2",
        "mm",
    )

    add_catalogue(b, "id,thickness\n2,3")
    with pytest.raises(ConflictError, match='"2" got a value in mm'):
        import_undo.undo(b, "papers", import_undo.undoable(b, "papers")[1].key)
    set_unit(a, "thickness", "µm")
    for value in ("2000", "2100"):
        add_catalogue(a, f"id,thickness\n1,{value}")
        send(a, b)
        assert column(b, "thickness") == {"1": "2", "2": "3"}
        assert column(b, "thickness (µm)") == {"1": value, "2": None}
    units = [b.listing("papers").setting(name).unit for name in ("thickness", "thickness (µm)")]
    assert units == ["mm", "µm"]


def test_an_edition_is_previewed_listed_and_undone_as_any_import(a, b, cli, tmp_path):
    add_catalogue(a, "id,year,gloss\n1,1951,8")
    deletion.delete(a, "papers", ids=["2"])
    add(a, write_files(tmp_path / "in", {"a.png": paper(0, 1), "c.png": 2}), replace_namesakes=True)
    reframe.set_frame(a, "papers", 6.5)
    file = pack(a, credit="Lab A")
    there = ("--workspace", b.workspace.root)
    before = b.listing("papers")
    stamp = b.workspace.stamp()
    status, rehearsed, _ = cli("add", file, "--dry-run", *there)
    assert (status, rehearsed["added"], rehearsed["records"]) == (0, 2, 2)
    assert 'It corrects 1 value: "year" of "1" from "1931" to "1951".' in rehearsed["notes"]
    assert b.workspace.stamp() == stamp
    assert cli("add", file, *there)[1] == rehearsed
    assert contents(b) == contents(a)

    assert cli("imports", *there)[1][0]["what"].startswith('"papers", as packed on')
    assert cli("undo-import", *there)[0] == 0
    after = b.listing("papers")
    assert after.samples == before.samples
    assert contents(b) == {s.file: (r.id, r.fields) for r, s in before.items}
    for setting in ("fields", "frame", "edition"):
        assert getattr(after.collection, setting) == getattr(before.collection, setting)
    assert cli("add", file, *there)[1] == rehearsed
    assert contents(b) == contents(a)
    assert health_check.check(b) == health_check.Checkup(samples=2)


def test_a_first_edition_comes_back_from_the_bin_and_still_takes_later_ones(a, b):
    before = b.collection("papers")
    undo_latest(b)
    assert contents(b) == {} and b.collection("papers").edition is None
    deletion.restore(b, deletion.binned(b)[0].key)
    restored = b.collection("papers")
    assert (restored.edition, restored.columns) == (before.edition, before.columns)
    add_catalogue(a, "id,year\n2,1952")
    send(a, b)
    assert contents(b) == contents(a)


def test_a_number_for_twins_never_outlives_its_edition(a, b, tmp_path):
    add_catalogue(a, "id,sheet\n1,x\n2,x\n3,y\n4,y")
    send(a, b, fields=["year"])
    edit.edit(b, "papers", b.listing("papers").records["1"], {"note": "Mine"})
    deletion.delete(a, "papers", ids=["1", "2"])
    send(a, b)
    assert column(b, "Known paper") == {"1": None, "3": "1", "4": "1"}


def test_what_was_withheld_stays_withheld_and_so_does_a_new_field(a, cli, tmp_path):
    out = tmp_path / "out.laidline"
    assert cli("pack", "--out", out, "--field", "year")[1]["fields"] == ["year"]
    add_catalogue(a, "id,price\n1,100")
    _, receipt, _ = cli("pack", "--out", out)
    assert receipt["fields"] == ["year"] and b"Zebra" not in entries(out)["collection.json"]
    assert receipt["notes"] == [
        "Withheld: maker and lender.",
        "New, and withheld until chosen: price.",
    ]
    assert len(cli("pack", "--out", out, "--all-fields")[1]["fields"]) == 4
    assert len(cli("pack", "--out", out)[1]["fields"]) == 4


def test_credits_and_licences_accumulate(a, b, tmp_path):
    send(a, b, credit="Lab A", licence="CC BY 4.0")
    pack(b, credit="Lab B", licence="CC BY 4.0")
    send(a, b)
    again = described(pack(b, "b.laidline"))
    assert (again["credit"], again["licence"]) == ("Lab A; Lab B", "CC BY 4.0")
    assert again["series"] != described(pack(a))["series"]
    c = Context.open(tmp_path / "c")
    send(b, c)
    third = described(pack(c, credit="Lab C", licence="No sale"))
    assert (third["credit"], third["licence"]) == ("Lab A; Lab B; Lab C", "CC BY 4.0; No sale")


def test_a_pack_takes_the_collection_s_new_name_unless_it_was_given_a_title(a):
    manage.rename(a, "papers", "Ours")
    assert described(pack(a, collection="Ours"))["title"] == "Ours"
    pack(a, collection="Ours", title="For lab B")
    assert described(pack(a, collection="Ours"))["title"] == "For lab B"


def test_what_was_typed_comes_back_with_a_first_edition_that_is_added_again(a, b):
    edit.edit(b, "papers", b.listing("papers").records["1"], {"year": "1951", "note": "Torn"})
    add_catalogue(a, "id,year\n1,1951")
    send(a, b)
    before = contents(b)
    deletion.delete(b, "papers", ids=["1"])
    undo_latest(b)
    undo_latest(b)
    send(a, b)
    assert contents(b) == before


def test_no_folder_of_a_local_path_is_packed(a):
    cells = {
        '"C:\\Users\\O\'Neil\\My scans\\a.tif"': '"a.tif"',
        "'/home/ann/scans/a.tif'": "'a.tif'",
        "“\\\\server\\scans\\a.tif”": "“a.tif”",
        "See D:/scans/a.tif": "See a.tif",
        "file:///Users/ann/a.tif": "a.tif",
        "~/scans/box/": "box/",
        "https://example.org/scans/a.tif": "https://example.org/scans/a.tif",
        "1/2/1930, matt/glossy/silk": "1/2/1930, matt/glossy/silk",
    }
    typed = {f"cell {number}": text for number, text in enumerate(cells)}
    edit.edit(a, "papers", a.listing("papers").records["1"], typed)
    packed = described(pack(a))["records"][0]["fields"]
    assert [packed[name] for name in typed] == list(cells.values())


def test_the_page_offers_no_pack_that_differs_from_what_it_shows(a, page, in_process):
    def offers(app):
        return any("Download" in element.proto.body for element in app.run().get("html"))

    def packed(app):
        next(each for each in app.button if each.label == "Pack the collection").click().run()
        return app

    app = packed(page("collections", c="papers", tab="Pass on"))
    assert offers(app)
    app.multiselect[0].unselect("lender")
    assert not offers(app)
    assert offers(packed(app))
    assert page("collections", c="papers", tab="Pass on").multiselect[0].value == ["maker", "year"]
    edit.edit(a, "papers", a.listing("papers").records["1"], {"maker": "Z"})
    assert not offers(app)


@pytest.fixture
def old_labs(ctx, tmp_path):
    """Both as release 0.2.2 left them. `tests/fixtures/write_two_labs.py` says how."""
    labs = ctx, Context.open(tmp_path / "old b")
    for lab, name in zip(labs, ("a.zip", "b.zip"), strict=True):
        backups.restore(lab, OLD / name)
    return labs


@pytest.mark.parametrize("adds_the_second", [True, False])
def test_editions_without_keys_find_their_records_and_so_does_the_next(old_labs, adds_the_second):
    a, b = old_labs
    if adds_the_second:
        pack_reader.add(b, OLD / "second.laidline")
        assert column(b, "gloss") == {"2": "11", "3": "12", "7": "17", "9": "19"}
    for entry in deletion.binned(a)[::-1]:
        deletion.restore(a, entry.key)
    renumber(a, "1,b.png")
    send(a, b, fields=["maker", "year"])
    deletion.restore(b, deletion.binned(b)[0].key)
    assert column(b, "gloss") == {"2": "11", "1": "12", "5": "15", "7": "17", "9": "19", "8": None}
    assert column(b, "year") == {**column(a, "year"), "9": None}
    assert (column(b, "year")["5"], contents(b)["c.png"][0]) == ("1955", "5")
    assert health_check.check(b) == health_check.Checkup(samples=4)


def test_a_collection_that_an_earlier_release_packed_is_asked_once(old_labs, cli, tmp_path):
    out = tmp_path / "out.laidline"
    status, _, error = cli("pack", "--out", out)
    assert status == 1 and "--all-fields" in error and not out.exists()
    cli("pack", "--out", out, "--field", "year")
    assert cli("pack", "--out", out)[1]["fields"] == ["year"]
    assert described(out)["credit"] == "Simulated lab A"


def test_an_earlier_release_s_bin_and_renumberings_go_back_whole(old_labs):
    a, _ = old_labs
    for entry in deletion.binned(a)[::-1]:
        deletion.restore(a, entry.key)
    assert list(a.listing("papers").records) == ["2", "3", "5", "7", "8"]
    assert (contents(a)["c.png"][0], contents(a)["d.png"][1]["note"]) == ("5", "Foxed")
    assert team_answers.answers(a, "papers")[0][2:4] == ("2", "3")
    for _ in range(4):
        undo_latest(a)
    assert column(a, "year") == {"1": "1931", "2": "1932", "5": "1935", "7": "1937"}
    assert team_answers.answers(a, "papers")[0][2:4] == ("1", "2")
    undo_latest(a)
    assert contents(a) == {"a.png": ("a", {"note": "Torn"}), "b.png": ("b", {}), "c.png": ("c", {})}
    assert manage.changes(a, "papers", "a")[-1].what == 'Changed note: "" to "Torn"'
