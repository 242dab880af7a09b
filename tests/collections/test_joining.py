import pytest

from laidline.domain.collection import Columns
from laidline.domain.records import Claim
from laidline.tables.catalogue import read_catalogue
from laidline.tables.image_rows import Seeker, join


def read(data, sheet=None, **columns):
    return read_catalogue("c.csv", lambda: data, Columns(**columns), Columns(), sheet)


def test_columns_are_guessed_only_from_plain_signs():
    found = read(b"Accession No.,Scan,Side,Year,Circa\n1,a.TIF,rr,1935,1").columns
    assert found == Columns("Accession No.", "Scan", "Side", "Year", "Circa")
    assert read(b"file,sheet,name\na.png,1,x").columns.id == ""
    assert read(b"Nr,maker\n1,x", id="nr").columns.id == "Nr"


def joined(cells, files, by_id=False):
    wanted = [
        Seeker(cell, Claim("" if by_id else cell, "", row)) for row, cell in enumerate(cells, 2)
    ]
    joins = join(wanted, files)
    return {file: row.id for file, row in joins.rows.items()}, joins.problems


@pytest.mark.parametrize(
    "cell", ["box/É1.tif", "é1.TIF", "É1", "box\\É1", "C:\\scans\\Box\\É1.tif", "E\u03011.tif"]
)
def test_a_file_is_found_however_it_is_written(cell):
    assert joined([cell], ["box/É1.tif", "box/É10.tif"]) == ({"box/É1.tif": cell}, [])


def test_ids_find_their_views_and_nothing_else():
    files = ["17a_rr.tif", "17a_VT.tif", "17_2.tif", "7.png", "1998.10.tif", "10.tif"]
    found, _ = joined(["17a", "17", "007", "1998.10", "1998/10"], files, by_id=True)
    assert found == {"17a_rr.tif": "17a", "17a_VT.tif": "17a", "1998.10.tif": "1998.10"}


def test_an_ambiguous_join_is_named_with_its_row():
    found, problems = joined(["x", "a.png"], ["1/a.png", "2/a.png"])
    assert not found and 'row 3: "a.png" could be 1/a.png or 2/a.png' in problems[0]
    found, problems = joined(["1/a.png", "2/a.png"], ["a.png"])
    assert not found and "rows 2 and 3" in problems[0]
