"""Spreadsheets and images as they are really saved, through `add`."""

import csv
import io

import openpyxl
import pytest

from laidline.workflows.measuring import spaces
from support import add, add_catalogue, contents, paper, shared, write_files


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_a_workbook_under_another_name_is_offered_and_its_links_find_their_images(
    ctx, cli, tmp_path
):
    book = workbook(About=[["Read me"]], Papers=[["id", "Scan"], ["1", "open"], ["2", "open"]])
    book["Papers"]["B2"].hyperlink = "file:///C:/My%20scans/first%20sheet.png"
    book["Papers"]["B3"].hyperlink = "second%20sheet.png"
    files = {"first sheet.png": 0, "second sheet.png": 1, "Our papers.xlsx": saved(book)}
    folder = write_files(tmp_path / "in", files)
    status, answer, _ = cli("add", folder, "-c", "papers")
    assert status == 0 and "Our papers.xlsx was not read" in answer["notes"][0]
    assert "--catalogue" in answer["notes"][0]
    assert cli("add", folder, "--catalogue", folder / "Our papers.xlsx")[1]["notes"] == []
    assert contents(ctx) == {"first sheet.png": ("1", {}), "second sheet.png": ("2", {})}


def test_list_gives_each_dates_years(ctx, cli):
    outcome = add_catalogue(ctx, 'id,date\n1,"1931, printed 1974"\n2,before 1940\n3,n.d.\n4,12936')
    assert "day numbers" in outcome.notes[0]
    assert [row["years"] for row in cli("list")[1]] == [[1974, 1974], [None, 1939], None, None]


@pytest.mark.parametrize(
    "name",
    ["libreoffice.ods", "excel-97.xls", "year-in-date-cell.xlsx", "formulas-never-calculated.xlsx"],
)
def test_real_workbooks_give_the_records_of_the_clean_table(ctx, name):
    folder = shared("saved/tables")
    outcome = add(ctx, *sorted(folder.glob("*.png")), folder / name)
    with (folder / "clean.csv").open(encoding="utf-8") as file:
        wanted = {row.pop("file"): (row.pop("id"), row) for row in csv.DictReader(file)}
    if name.startswith("year"):
        del wanted["a.png"][1]["date"]
        assert "1935" in outcome.notes[0]
    assert contents(ctx) == wanted and not outcome.refused


def test_every_real_image_is_the_reference_picture(ctx, tmp_path):
    folder = shared("saved/images")
    outcome = add(ctx, folder)
    assert not outcome.refused and outcome.added == len(list(folder.iterdir()))
    frame = ctx.collection("papers").frame
    assert frame.um_per_px == pytest.approx(26)
    others = {f"other {n}.png": paper(n, shape=(frame.height, frame.width)) for n in range(3)}
    add(ctx, write_files(tmp_path / "others", others))
    space = spaces.space(ctx, "papers")
    listing = space.listing
    distances = space.rows([listing.position(listing.by_file["reference.png"].key)])[0]
    assert distances[:-3].max() < distances[-3:].min() / 4
