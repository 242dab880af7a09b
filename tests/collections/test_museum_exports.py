"""A first and a last year through all that follows an import, and files that must be named."""

from dataclasses import replace

import pytest

from admin.packs import pack
from apps import press, tables, text
from laidline.domain.collection import Columns
from laidline.domain.fields import FieldSetting
from laidline.domain.listing import Listing
from laidline.store import collections
from laidline.tables.write import csv_bytes
from laidline.workflows.admin.packs import pack_reader
from laidline.workflows.collections import date_change, export
from laidline.workflows.collections.adding import request
from laidline.workflows.context import Context
from laidline.workflows.identify import particulars
from laidline.workflows.measuring import properties
from laidline.workflows.prints import print_records
from support import add, add_catalogue, contents, shared, undo_latest, write_files

WORDS = (
    "id,Artist Begin Date,DateEnd,Dated,DateBegin\n"
    'a,1861,1931,"1931, printed 1974",1931\nb,1861,1922,,1918\nc,1870,1912,Meiji,1868\nd,1870,0,,0'
)
BY_WORDS = {"a": "1974", "b": "1918 to 1922", "c": "1868 to 1912", "d": None}
YEARS = "id,Artist Begin Date,Object Begin Date,Object End Date\na,1861,1918,1922"


def dates(ctx, name="papers"):
    listing = ctx.listing(name)
    read = {id: listing.years_of(record) for id, record in listing.records.items()}
    return {id: years and years.words for id, years in read.items()}


def as_released(ctx, content, date):
    """Store a catalogue with the roles that an earlier release gave it."""
    add_catalogue(ctx, content)
    with ctx.workspace.writing() as db:
        collections.update(db, 1, columns=Columns(id="id", date=date))


def test_the_notes_name_the_columns_and_the_rows_where_years_stand_in(ctx):
    stood_in, columns = add_catalogue(ctx, WORDS).notes
    assert dates(ctx) == BY_WORDS
    assert '"Meiji" as 1868 to 1912 (row 4).' in stood_in
    assert '"Dated", or else "DateBegin" and "DateEnd"' in columns
    assert properties.eligible_fields(ctx.listing("papers")) == ["Artist Begin Date"]
    (correction, half) = sorted(add_catalogue(ctx, "id,DateBegin\nd,1940").notes, reverse=True)
    assert "corrects" in correction and "1940 (row 2)" in half
    undo_latest(ctx)
    assert dates(ctx) == BY_WORDS


def test_a_printing_in_a_column_that_was_not_taken_is_named(ctx):
    notes = add_catalogue(ctx, "id,Date Begin,Date End,Date notes\na,1931,1931,printed 1974").notes
    assert '"Date notes" says "printed 1974"' in notes[-1]


def test_rivals_leave_the_papers_undated_until_one_is_named(ctx, cli, tmp_path):
    file = write_files(tmp_path, {"c.csv": "id,Date,Print date\na,1931,1974"}) / "c.csv"
    (note,) = cli("add", file, "-c", "papers")[1]["notes"]
    assert '"Date" and "Print date" could each' in note and "--date-column" in note
    assert dates(ctx) == {"a": None}
    cli("add", file, "--date-column", "print date")
    assert dates(ctx) == {"a": "1974"}


@pytest.mark.parametrize(("content", "first"), [(WORDS, "DateBegin"), (YEARS, "Object Begin Date")])
def test_an_export_and_a_pack_keep_the_dates_and_a_withheld_year_gives_no_wrong_one(
    ctx, tmp_path, content, first
):
    add_catalogue(ctx, content)
    wanted = dates(ctx)
    listing = ctx.listing("papers")
    add_catalogue(ctx, csv_bytes(export.catalogue_rows(listing)), to="copy")
    away = Context.open(tmp_path / "away")
    pack_reader.add(away, pack(ctx), "whole")
    assert dates(ctx, "copy") == dates(away, "whole") == wanted
    sent = [name for name in listing.collection.fields if "End" not in name]
    assert first in sent
    edition = pack(ctx, "b.laidline", fields=sent)
    pack_reader.add(away, edition, "whole")
    assert dates(away, "whole") == wanted
    pack_reader.add(ctx, edition, "part")
    assert set(dates(ctx, "part").values()) <= {"1974", None}


def test_chosen_years_survive_an_export(ctx):
    add_catalogue(ctx, "id,date,p,q\na,1800,1918,1922")
    date_change.set_columns(ctx, "papers", Columns(first_year="p", last_year="q"))
    add_catalogue(ctx, csv_bytes(export.catalogue_rows(ctx.listing("papers"))), to="copy")
    assert dates(ctx, "copy") == {"a": "1918 to 1922"}


def test_a_prints_years_are_its_claim_until_they_are_hidden_or_it_is_changed(ctx):
    add_catalogue(ctx, YEARS, prints=True)
    prints = ctx.listing("papers")
    record = prints.records["a"]
    assert particulars.claims_of(prints, record, [])[0] == "1918 to 1922"
    hiding = {"Object End Date": FieldSetting(hidden=True)}
    hidden = Listing(replace(prints.collection, field_settings=hiding), [record], [])
    assert particulars.claims_of(hidden, record, [])[0] == ""
    assert "1922" not in str(hidden.captions_of(record))
    print_records.set_claims(ctx, prints, record, "1931, printed 1974", None)
    assert dates(ctx) == {"a": "1974"}


def test_a_stored_date_stays_until_the_better_one_is_accepted(ctx, cli, tmp_path):
    as_released(ctx, YEARS, "Artist Begin Date")
    file = write_files(tmp_path, {"c.csv": YEARS}) / "c.csv"
    assert '"Object Begin Date" and "Object End Date"' in cli("add", file)[1]["notes"][0]
    assert "a person" in cli("list")[2]
    command = ("add", file, "--date-column", "Object Begin Date")
    assert '"a" from 1861 to 1918 to 1922' in cli(*command, "--dry-run")[1]["notes"][0]
    assert cli("dates")[1]["changes"] == [{"id": "a", "now": "1861", "afterwards": "1918 to 1922"}]
    assert dates(ctx) == {"a": "1861"}
    cli(*command)
    assert dates(ctx) == {"a": "1918 to 1922"}
    undo_latest(ctx)
    assert ctx.collection("papers").columns == Columns(id="id", date="Artist Begin Date")
    cli("dates", "--accept")
    assert dates(ctx) == {"a": "1918 to 1922"} and cli("list")[2] == ""


def test_the_settings_preview_a_better_date(ctx, page):
    as_released(ctx, WORDS, "Artist Begin Date")
    app = page("collections", tab="Settings")
    assert "would change 4 dates" in text(app) and tables(app)[0][1] == ["a", "1861", "1974"]
    press(app, "Change")
    assert dates(ctx) == BY_WORDS


def test_the_page_asks_for_the_encoding_and_between_rivals(page):
    app = page("collections")
    content = "id,maker,Date,Print date\n1,Lumière,1931,1974".encode("mac-roman")
    app.file_uploader[1].upload("c.csv", content).run()

    def choose(label, value):
        next(box for box in app.selectbox if box.label == label).select(value).run()
        return next(button for button in app.button if button.label == "Add to the collection")

    assert "encoding" in app.error[0].value
    assert choose("Encoding", "mac-roman").disabled
    assert '"Lumière"' in text(app) and "could each be" in text(app)
    assert not choose("Date column", "Print date").disabled
    assert ["1974", "1974", "1"] in tables(app)[-2]


def test_judgements_are_read_in_a_named_encoding(ctx, cli, tmp_path):
    add_catalogue(ctx, "id\nBrně\nŁódź")
    matrix = "\tBrně\tŁódź\nBrně\t1\t0.2\nŁódź\t0.2\t1".encode("cp1250")
    file = write_files(tmp_path, {"m.txt": matrix}) / "m.txt"
    command = ("judgements", "import", file, "--name", "Ann", "--kind", "similarity")
    assert "--encoding" in cli(*command)[1]["error"]
    assert cli(*command, "--encoding", "windows-1250")[1]["matched"] == 2


def test_every_file_but_litter_is_added_or_named(ctx, tmp_path):
    pictures = ["b.RAF", "deep/c.nd2", "d.unheard-of", "no suffix", "more.zip"]
    others = ["notes.txt", "other.xlsx", "report.pdf", "a.xmp", "lab.laidline"]
    litter = [".DS_Store", "Thumbs.db", "__MACOSX/._a.png", "~$other.xlsx"]
    files = dict.fromkeys([*pictures, *others, *litter], b"x")
    files |= {"a.png": 0, "catalogue.txt": "id\tmaker\r\na\tLumière".encode("utf-16")}
    outcome = add(ctx, write_files(tmp_path / "in", files))
    assert contents(ctx) == {"a.png": ("a", {"maker": "Lumière"})}
    reasons = dict(outcome.refused)
    assert sorted(reasons) == sorted(pictures)
    assert "export it as a TIFF" in reasons["b.RAF"] and "Unpack" in reasons["more.zip"]
    said = " ".join(outcome.notes)
    assert all(name in said for name in others) and not any(name in said for name in litter)
    given = request.Incoming("given.csv", b"id\na")
    uploaded = request.from_uploads([(name, b"x") for name in files], given)
    assert [file for file, _ in uploaded.refused] == pictures
    assert len(uploaded.unread_tables) == 3


def test_the_reported_exports(ctx):
    wanted = {
        "artist-dates.csv": {"P.1": "1918 to 1922"},
        "begin-end.csv": {"P.1": "1900 to 1950", "P.2": "1920 to 1939"},
        "tate-50-rows.csv": {"1035": None, "1039": "1892"},
    }
    for name, some in wanted.items():
        add(ctx, shared(f"reported/{name}"), to=name)
        assert some.items() <= dates(ctx, name).items()
