import datetime
import io
import zipfile

import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from laidline.errors import TableError
from laidline.tables.formats.number_formats import shown_date, shown_number
from laidline.tables.table import read_table, sheet_names
from support import shared


def is_key(title):
    return title in ("id", "file")


def rows_of(table):
    return [list(cells.values()) for _, cells in table.rows]


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def xlsx(rows, change=lambda sheet: None):
    """A cell is a value, or a value with its number format."""
    book = openpyxl.Workbook()
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells, 1):
            value, code = cell if isinstance(cell, tuple) else (cell, "General")
            book.active.cell(row, column, value).number_format = code
    change(book.active)
    return saved(book)


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("papers")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            value, code = cell if isinstance(cell, tuple) else (cell, "General")
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
    return saved(book)


def ods(*rows):
    """Each row is the XML of its cells, or a whole row."""
    body = "".join(row if row.startswith("<t:table-row") else ods_row(row) for row in rows)
    spaces = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in "otx")
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        table = f'<t:table t:name="papers">{body}</t:table>'
        archive.writestr("content.xml", f"<o:document {spaces}>{table}</o:document>")
    return file.getvalue()


def ods_row(cells, repeated=1):
    return f'<t:table-row t:number-rows-repeated="{repeated}">{cells}</t:table-row>'


def ods_cell(text, attributes='o:value-type="string"'):
    return f"<t:table-cell {attributes}><x:p>{text}</x:p></t:table-cell>"


def replaced(workbook, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (7, "000", "007"),
        (1998.1, "0.00", "1998.10"),
        (1998.125, "0.00", "1998.13"),
        (1998.1, "0.0##", "1998.1"),
        (7, '"P-"0000', "P-0007"),
        (7, "00#", "007"),
        (7, "0###", "0007"),
        (7, "#00", "07"),
        (7, r"\P\-000\a", "P-007a"),
        (19980012, r"0000\.0000", "1998.0012"),
        (1234567, "000-00-0000", "001-23-4567"),
        (1234567, "#,##0", "1,234,567"),
        (1234.5, "#,##0.00_);(#,##0.00)", "1,234.50"),
        (-12, "0;[Red](0)", "(12)"),
        (-12, "000", "-012"),
        (0, '0;-0;"none"', "none"),
        (12, '"No. "General', "No. 12"),
        (12, "@", "12"),
        (12, "[$-407]0.0", "12.0"),
        (0.25, "0%", "25%"),
        (1.5, "# ?/?", "1 1/2"),
        (2.5, "# ?/4", "2 2/4"),
        (1500, '0,"k"', "2k"),
        (1234567, "#,##0.0,", "1,234.6"),
        (12000, "0.00E+00", "1.20E+04"),
        (5, '[<10]"A"0;"B"0', "A5"),
        (50, '[<10]"A"0;"B"0', "B50"),
        (1234567890123456, "@", "1234567890123460"),
    ],
)
def test_a_number_is_shown_as_its_format_shows_it(number, code, shown):
    assert shown_number(float(number), code) == shown


@given(
    st.floats(allow_nan=False, allow_infinity=False), st.text('0#?,.;%"\\[]<1E+/ @a', max_size=8)
)
def test_no_format_code_fails(number, code):
    assert isinstance(shown_number(number, code), str)


def test_a_date_is_shown_as_its_format_shows_it():
    moment = datetime.datetime(1998, 10, 3, 14, 5)
    codes = ("mmm-yy", "yyyy.mm", "d/m/yyyy h:mm AM/PM")
    assert [shown_date(moment, code) for code in codes] == [
        "Oct-98",
        "1998.10",
        "3/10/1998 2:05 PM",
    ]


@pytest.mark.parametrize("write", [xlsx, xls])
def test_an_id_is_the_text_shown_and_a_measurement_is_never_rounded(write):
    rows = [
        ["id", "thickness", "date"],
        [(7, '"P-"000'), (0.256, '0.0" mm"'), (12936, "d/m/yy")],
        [(36069, "yyyy-mm"), (0.2, "0.00"), (12936, "yyyy")],
    ]
    assert rows_of(read_table(write(rows), is_key).as_shown(["id", None])) == [
        ["P-007", "0.256", "1935-06-01"],
        ["1998-10", "0.20", "1935"],
    ]


@pytest.mark.parametrize(
    "data",
    [
        xlsx([["id", "date"], ["a", (1935, "yyyy-mm-dd")]]),
        xls([["id", "date"], ["a", (1935, "m/d/yy")]]),
        ods(
            ods_cell("id") + ods_cell("date"),
            ods_cell("a") + ods_cell("18.04.05", 'o:value-type="date" o:date-value="1905-04-18"'),
        ),
    ],
    ids=["xlsx", "xls", "ods"],
)
def test_a_year_in_a_date_cell_is_named_and_left_undated(data):
    table = read_table(data, is_key)
    assert rows_of(table) == [["a", ""]]
    assert "B2 (1935 or 1905-04-18)" in table.notes[0]


def test_an_ods_workbook_with_repeats_merges_comments_and_links():
    empty = '<t:table-cell t:number-columns-repeated="16000"/>'
    maker = (
        '<t:table-cell t:number-rows-spanned="2"><o:annotation><x:p>ask</x:p></o:annotation>'
        '<x:p>Lumière<x:s x:c="2"/><x:span>fils</x:span></x:p><x:p>Lyon</x:p></t:table-cell>'
    )
    data = ods(
        ods_cell("id") + ods_cell("maker") + ods_cell("file") + empty,
        ods_cell("P-007", 'o:value-type="float" o:value="7"')
        + maker
        + ods_cell('<x:a x:href="../a.png">see</x:a>'),
        ods_cell("1998.10", 'o:value-type="float" o:value="1998.1"') + "<t:covered-table-cell/>",
        ods_row(empty, repeated=1_048_000),
    )
    table = read_table(data, is_key).as_shown(["id"])
    assert table.links == {"file": {2: "a.png"}}
    assert rows_of(table) == [
        ["P-007", "Lumière  fils\nLyon", "see"],
        ["1998.10", "Lumière  fils\nLyon", ""],
    ]


def test_a_small_file_that_unfolds_past_the_limits_is_refused():
    wide = ods_cell("x", 't:number-columns-repeated="1000"')
    with pytest.raises(TableError, match="50,000,000 cells"):
        read_table(ods(ods_row(wide, repeated=900_000)), is_key)
    with pytest.raises(TableError, match="1,000,000 rows"):
        read_table(xlsx([["id"]], lambda sheet: sheet.cell(1_048_576, 1, "x")), is_key)


def test_a_column_merged_to_the_foot_of_the_sheet_adds_no_rows():
    data = xlsx([["id", "maker"], ["1", "A"], ["2"]], lambda sheet: sheet.merge_cells("B2:B3"))
    table = read_table(replaced(data, b"B2:B3", b"B2:B1048576"), is_key)
    assert rows_of(table) == [["1", "A"], ["2", "A"]]


def test_line_breaks_are_line_breaks_and_a_magnification_is_no_escape():
    data = xlsx([["id", "note"], ["scan_x1000_a", "torn_x000D_\nmended_x000D_\n"]])
    assert rows_of(read_table(data, is_key)) == [["scan_x1000_a", "torn\nmended"]]


def test_links_give_their_targets():
    def link(sheet):
        sheet["A2"].hyperlink = "file:///C:/scans/a%20b.tif"

    table = read_table(xlsx([["file"], ["see"], ['=HYPERLINK("c.tif","look")']], link), is_key)
    assert rows_of(table) == [["see"], ["look"]]
    assert table.links == {"file": {2: "file:///C:/scans/a%20b.tif", 3: "c.tif"}}
    assert "A3 were never calculated" in table.notes[0]


def test_a_link_that_a_formula_strings_together_gives_its_target():
    first = '<f t="shared" si="0" ref="A2:A3">HYPERLINK($C$2&amp;B2&amp;".tif","open")</f>'
    data = xlsx([["file", "id", "folder"], ["=1", "a", "scans/"], ["=2", 17]])
    for number, formula in ((1, first), (2, '<f t="shared" si="0"/>')):
        data = replaced(
            data, f"><f>{number}</f><v></v>".encode(), f' t="str">{formula}<v>open</v>'.encode()
        )
    assert read_table(data, is_key).links == {"file": {2: "scans/a.tif", 3: "scans/17.tif"}}

    link = ods_cell("open", """t:formula='of:=HYPERLINK([.B2]&amp;".tif";"open")'""")
    data = ods(ods_cell("file") + ods_cell("id"), link + ods_cell("a"))
    assert read_table(data, is_key).links == {"file": {2: "a.tif"}}


@pytest.mark.parametrize("workbook", [xlsx, xls])
def test_days_before_1900_and_lengths_of_time_are_read_as_they_are_shown(workbook):
    cells = [(-3646, "dd/mm/yyyy"), (1.25, "[h]:mm"), (90 / 86_400, "mm:ss")]
    table = read_table(workbook([["id", "exposure", "wash"], cells]), is_key)
    assert rows_of(table) == [["1890-01-05", "30:00", "01:30"]]


def test_formulas_without_results_are_refused_and_those_with_results_are_read():
    data = xlsx([["id", "year"], ["a", "=1900+35"]])
    for uncalculated in (data, replaced(data, b"<v></v>", b"<v>0</v>")):
        with pytest.raises(TableError, match="formulas in B2 were never calculated"):
            read_table(uncalculated, is_key)
    calculated = replaced(data, b"<v></v>", b"<v>1935</v>")
    assert rows_of(read_table(calculated, is_key)) == [["a", "1935"]]


def test_the_sheet_that_fits_is_read_though_the_notes_name_its_columns():
    book = openpyxl.Workbook()
    book.active.title = "Read me"
    book.active.append(["id", "the accession number"])
    book.active.append(["file", "the image"])
    for name in ("papers", "old"):
        sheet = book.create_sheet(name)
        sheet.append(["id", "maker"])
        sheet.append(["1", name])
    book["old"].sheet_state = "hidden"
    assert sheet_names(saved(book), is_key) == ["papers", "Read me"]
    assert rows_of(read_table(saved(book), is_key)) == [["1", "papers"]]
    assert sheet_names(b"id\n1", is_key) == []


WHOLE = [write([["id", "date"], [(7, "000"), (12936, "d/m/yy")]]) for write in (xlsx, xls)]


@settings(max_examples=60)
@given(st.sampled_from(WHOLE), st.integers(8, 4000), st.binary(min_size=1, max_size=3))
def test_a_damaged_workbook_is_read_or_refused_with_a_message(whole, at, noise):
    try:
        assert read_table(whole[:at] + noise + whole[at + len(noise) :], is_key).header
    except TableError as error:
        assert error.cause.endswith(".")


@pytest.mark.parametrize(
    "name", ["libreoffice.ods", "excel-97.xls", "formulas-never-calculated.xlsx"]
)
def test_workbooks_as_they_are_saved(name):
    clean = read_table(shared("saved/tables/clean.csv").read_bytes(), is_key)
    assert read_table(shared(f"saved/tables/{name}").read_bytes(), is_key).rows == clean.rows
