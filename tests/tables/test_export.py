import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from laidline.domain.collection import Collection, Columns
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.errors import TableError
from laidline.tables.table import read_table
from laidline.tables.write import csv_bytes, xlsx_bytes
from laidline.workflows.collections.export import catalogue_rows
from support import add_catalogue, contents

AWKWARD = " \t\r\n\0\x07\x1a\x85\xa0\u200b\ufeff\ufffe\u0308='\",;a"
awkward_text = st.lists(st.sampled_from([*AWKWARD, "_x000D_", "Total"]), max_size=5).map("".join)


def listing_of(records, fields, **columns):
    collection = Collection(1, "papers", columns=Columns(**columns), fields=fields)
    return Listing(collection, records, [])


@settings(max_examples=40)
@given(st.dictionaries(awkward_text.filter(bool), awkward_text, min_size=1, max_size=3))
def test_any_text_is_exported_and_read_back_to_the_letter(notes):
    records = [Record(id, {"note": note}) for id, note in notes.items()]
    rows = catalogue_rows(listing_of(records, ("note",)))
    for write in (csv_bytes, xlsx_bytes):
        table = read_table(write(rows), lambda title: title == "id")
        assert {cells["id"]: cells["note"] for _, cells in table.rows} == notes


def test_an_ordinary_export_has_plain_titles():
    listing = listing_of([Record("7", {"year": "1935"})], ("year",), date="year")
    assert catalogue_rows(listing) == [["id", "file", "view", "year"], ["7", "", "", "1935"]]


@pytest.mark.parametrize("write", [csv_bytes, xlsx_bytes])
@pytest.mark.parametrize("date", ["made", ""])
def test_an_export_imports_again_with_its_roles_and_its_spaces(ctx, write, date):
    fields = {"id": "9", "date": "2019", "made": "1935", "scan": "old.tif"}
    listing = listing_of([Record(" 17a ", fields)], tuple(fields), id="code", date=date)
    add_catalogue(ctx, write(catalogue_rows(listing)))
    assert contents(ctx) == {" 17a ": (" 17a ", fields)}
    assert (ctx.collection("papers").columns.date or "") == date


def test_a_name_that_is_not_unicode_is_written():
    rows = [["M\udcfcn.png"]]
    assert csv_bytes(rows).decode("utf-8-sig") == "M?n.png\r\n"
    assert openpyxl.load_workbook(io.BytesIO(xlsx_bytes(rows))).active["A1"].value == "M?n.png"


def test_a_cell_too_long_for_excel_is_named_and_never_cut():
    with pytest.raises(TableError, match=r"Cell B1 is longer .* Export CSV"):
        xlsx_bytes([["id", "x" * 40_000]])


@pytest.mark.parametrize(
    ("typed", "found"), [("Lumiere", "1"), ("LUMIÈRE", "1"), ("kobenhavn", "2"), ("Gévaert", "3")]
)
def test_text_search_ignores_accents(typed, found):
    makers = {"1": "Lumière", "2": "København", "3": "Gevaert"}
    listing = listing_of([Record(id, {"maker": name}) for id, name in makers.items()], ("maker",))
    passing = listing.passing(Filters(typed))
    assert [id for id, passes in zip(makers, passing, strict=True) if passes] == [found]
