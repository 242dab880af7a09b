import csv
import datetime
import io
import math
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from laidline.domain.collection import Columns
from laidline.domain.numbers import numbers
from laidline.domain.text import tidy
from laidline.errors import TableError
from laidline.tables import sheet as limits
from laidline.tables.catalogue import read_catalogue
from laidline.tables.write import csv_bytes, xlsx_bytes

ROWS = [
    ["ID", "Maker", "Gloss"],
    ["007", "Lumière, Lyon", "0,25"],
    ["1998.10", "Müller – Söhne", "1,5"],
    ["17a", "", "3"],
]


def text(rows, separator=",", ending="\r\n"):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=ending).writerows(rows)
    return file.getvalue()


def read(data, sheet=None, encoding=None, **columns):
    return read_catalogue("c.csv", lambda: data, Columns(**columns), Columns(), sheet, (), encoding)


def cells(data, encoding=None):
    table = read(data, encoding=encoding).table
    return [table.header, *(list(row.values()) for _, row in table.rows)]


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, "id")
    return file.getvalue()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, fill in sheets.items():
        fill(book.create_sheet(name))
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_any_separator_and_encoding(separator, encoding):
    assert cells(text(ROWS, separator).encode(encoding)) == ROWS


@pytest.mark.parametrize(
    "untidy",
    [
        "Reference papers;;\n;;\n" + text(ROWS, ";"),
        "Catalogue\n\n" + text(ROWS),
        "sep=;\n" + text(ROWS, ";"),
        text([row for line in ROWS for row in (line, [], ["", "", ""])]),
        text([[f" {cell}\xa0 " for cell in row] for row in ROWS], ";"),
        text([["", *row, "", ""] for row in ROWS]),
        text([*ROWS[:2], ROWS[0], *ROWS[2:]]),
        text(ROWS, ending="\r"),
        "\n".join(" , ".join(f'"{cell}"' for cell in row) for row in ROWS),
    ],
)
def test_an_untidy_table_reads_as_the_clean_one(untidy):
    assert cells(untidy.encode()) == ROWS


@given(st.text("−×µé€Ж✓½°", min_size=1, max_size=4), st.sampled_from(["utf-8", "utf-16"]))
def test_a_few_odd_characters_are_never_taken_for_another_encoding(odd, encoding):
    assert cells(f"id,x\n1,{odd}5".encode(encoding))[1] == ["1", f"{odd}5"]


def test_a_workbook_reads_as_excel_shows_it():
    def fill(sheet):
        for row in (
            ["Papers"],
            [],
            ["id", "date", "maker"],
            [7, 1935, "A"],
            [1998.1, datetime.date(1940, 5, 1)],
        ):
            sheet.append(row)
        sheet["A4"].number_format, sheet["A5"].number_format = "000", "0.00"
        sheet.merge_cells("C4:C5")

    data = workbook(notes=lambda sheet: sheet.append(["kept by hand"]), papers=fill)
    assert cells(data)[1:] == [["007", "1935", "A"], ["1998.10", "1940-05-01", "A"]]
    assert [number for number, _ in read(data).table.rows] == [4, 5]


def test_one_of_several_sheets_is_never_picked_silently():
    data = workbook(a=lambda s: s.append(["id", "x"]), b=lambda s: s.append(["id", "y"]))
    with pytest.raises(TableError, match=r"several sheets \(a, b\)"):
        read(data)
    assert list(read(data, "B").fields) == ["y"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'id,size\n1,"8 x 10\n2,big\n', "row 2 has a quotation mark"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "not a table"),
        (b"PK\x03\x04 cut short", "not a whole xlsx"),
        (b"\xef\xbb\xbf\n<!DOCTYPE html><table><tr><td>id", "web page .* save it as xlsx"),
        (b'<?xml version="1.0"?><Workbook/>', "XML, .* save it as xlsx"),
        (zipped("papers/list.csv"), "Unpack it first"),
        ("id,maker\n1,Lumière".encode("mac-roman"), "encoding .* mac-roman"),
        (b"\xd0\xcf\x11\xe0", "damaged or has a password"),
        (b"id\n" * (limits.MAX_ROWS + 2), "1,000,000 rows"),
        (b"c," * 17_000 + b"\n1", "16,384 columns"),
        (b"c," * 10_000 + b"\n1" * 5_001, "50,000,000 cells"),
        (b"id,note\n1," + b"x" * 140_000, "row 2 has a cell that is too long"),
        (b'id,note\n1,"' + b"x\n" * 70_000 + b'"', "row 2 has a cell that is too long"),
        (b"id,note\n1," + b"x" * 10_000_001, "row 2 has a cell that is too long"),
        (b'id,note\n1,"open\n' + b"2,closed\n" * 20_000, "row 2 has a quotation mark"),
    ],
    ids=range(16),
)
def test_a_refusal_names_the_file_and_the_cause(data, cause):
    with pytest.raises(TableError, match=f"c.csv: .*{cause}"):
        read(data)


TYPED = ['"', '"', '"Velox" glossy', '"open', '8 x 10"', 'a "b" c', "Agfa, Berlin", "1935", ""]


@given(
    st.lists(st.lists(st.sampled_from(TYPED), min_size=3, max_size=3), min_size=1, max_size=6),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(0, 3),
)
def test_tab_separated_text_reads_the_same_with_quoting_and_without(typed, ending, id_at):
    rows = [["a", "b", "c"], *typed]
    rows = [[*row[:id_at], str(n or "id"), *row[id_at:]] for n, row in enumerate(rows)]
    assert cells(ending.join(map("\t".join, rows)).encode()) == rows
    assert cells(text(rows, "\t", ending).encode()) == rows


@pytest.mark.parametrize("separator", ",;\t")
def test_ditto_marks_and_a_cell_of_two_lines_can_share_a_file(separator):
    data = 'id|maker|date\n1|"Agfa\nBerlin"|1935\n2|"|1940\n3|"|1950\n4|"|1960'
    assert cells(data.replace("|", separator).encode())[1:] == [
        ["1", "Agfa\nBerlin", "1935"],
        ["2", '"', "1940"],
        ["3", '"', "1950"],
        ["4", '"', "1960"],
    ]


def test_ditto_marks_in_lines_that_lack_their_blank_cells():
    assert cells(b'id\tmaker\tdate\n2\t"\n3\t"\t1950')[1:] == [["2", '"', ""], ["3", '"', "1950"]]


def test_a_quoted_cell_keeps_its_tabs_and_is_named_if_it_could_be_rows():
    rows = [["id", "note", "date"], ["1", "a\tb", "1935"], ["2", "a\tb\nc", "1940"]]
    data = text(rows, "\t").encode()
    assert cells(data) == rows and "In row 3, quotation marks" in read(data).table.notes[0]


@pytest.mark.parametrize(
    ("encoding", "maker"), [("mac-roman", "Müller"), ("windows-1250", "Łódź"), ("cp1251", "Фото")]
)
def test_a_file_that_is_not_unicode_shows_its_accents_and_can_be_named(encoding, maker):
    data = f"id,maker\n1,Agfa\n2,{maker}".encode(encoding)
    garbled = maker.encode(encoding).decode("cp1252")
    assert f'windows-1252, which gives "{garbled}"' in read(data).table.doubt.sentence
    assert cells(data, encoding)[2] == ["2", maker]
    assert read(f"id,maker\n2,{maker}".encode()).table.doubt is None
    with pytest.raises(TableError, match="line 3 has a character that is not in"):
        read(data, encoding="utf-8")
    with pytest.raises(TableError, match='"zlib" is not an encoding'):
        read(data, encoding="zlib")


def test_records_between_two_stray_marks_are_named_and_prose_is_not():
    assert "In row 2" in read(b'id,title,date\n1,"Velox,1935\n2,8x10",1950').table.notes[0]
    assert not read(b'id,title,date\n1,"Velox,\nglossy",1950').table.notes


def test_a_ruled_line_is_no_record():
    assert cells(b"id\tdate\n--\t----\n--1\t1935\n```")[1:] == [["--1", "1935"]]


def test_a_total_is_no_record():
    assert cells(b"id,gloss\n1,12\n2,13\nTotal,25") == [["id", "gloss"], ["1", "12"], ["2", "13"]]


def test_a_row_with_too_many_cells_is_named():
    table = read(b"id,maker\n1,Smith, Jones\n2,Brown\n").table
    assert table.rows == [(3, {"id": "2", "maker": "Brown"})] and "row 2" in table.problems[0]


cell = st.text(st.sampled_from("=+-@'\" ,;\t\n|aé07."), max_size=6).map(tidy)


@given(st.lists(st.tuples(cell, cell), max_size=5))
def test_written_cells_read_back_and_none_is_a_formula(pairs):
    rows = [["id", "a", "b"], *([str(n), *pair] for n, pair in enumerate(pairs))]
    assert cells(csv_bytes(rows)) == cells(xlsx_bytes(rows)) == rows
    for row in csv.reader(io.StringIO(csv_bytes(rows).decode("utf-8-sig"))):
        assert all(
            not c.startswith(tuple("=+-@")) or math.isfinite(numbers([c.replace(",", ".")])[0])
            for c in row
        )
    assert all(
        c.data_type != "f"
        for row in openpyxl.load_workbook(io.BytesIO(xlsx_bytes(rows))).active
        for c in row
    )


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["0,25", "1,250", "−3"], [0.25, 1.25, -3]),
        (["0.25", "1,250", "1,250.5"], [0.25, 1250, 1250.5]),
        (["1.250,5", "1.250", "1 250"], [1250.5, 1250, 1250]),
        (["0.25", "0,3", "43.586"], [0.25, 0.3, 43.586]),
        (["1,250", "nan", "17a"], [math.nan] * 3),
    ],
)
def test_numbers(typed, expected):
    assert numbers(typed) == pytest.approx(expected, nan_ok=True)


def test_empty_columns_do_not_count_against_the_limit():
    assert cells(b"id,x" + b"," * 17_000 + b"\n1,2") == [["id", "x"], ["1", "2"]]


def test_titles_that_differ_only_in_case_are_kept_apart():
    assert cells(b"id,Gloss,gloss,GLOSS\n1,2,3,4")[0] == ["id", "Gloss", "Gloss (2)", "Gloss (3)"]
