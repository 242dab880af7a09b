"""Rows to CSV and xlsx. Any text can be written, and no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from laidline.errors import TableError
from laidline.tables.formulas import guarded
from laidline.tables.sheet import MAX_COLUMNS, cell_name

Rows: TypeAlias = Iterable[Sequence[object]]

XLSX_CELL_CHARACTERS = 32_767
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=[xX][0-9A-Fa-f]{4})")
"""What XML cannot hold or would change, and an underscore that would read as an escape."""


def csv_bytes(rows: Rows) -> bytes:
    """Return the rows as CSV, in UTF-8 with the mark that Excel needs in order to read it so."""
    text = io.StringIO(newline="")
    writer = csv.writer(text)
    for row in rows:
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in row])
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _escaped(text: str) -> str:
    """Return text as xlsx stores it, where `_x0007_` stands for the character of that number."""
    text = text.encode(errors="replace").decode()
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _check_fits_xlsx(rows: list[list[object]]) -> None:
    for number, row in enumerate(rows, 1):
        if len(row) > MAX_COLUMNS:
            raise TableError(f"xlsx holds {MAX_COLUMNS:,} columns at most. Export CSV instead.")
        for column, value in enumerate(row, 1):
            if isinstance(value, str) and len(value) > XLSX_CELL_CHARACTERS:
                raise TableError(
                    f"Cell {cell_name((number, column))} is longer than the "
                    f"{XLSX_CELL_CHARACTERS:,} characters that xlsx holds. Export CSV instead."
                )


def xlsx_bytes(rows: Rows) -> bytes:
    """Return the rows as a workbook of one sheet, with every string in a cell of text."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import WriteOnlyCell

    stored = [[_escaped(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    _check_fits_xlsx(stored)
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Laidline")

    def cell_for(value: object) -> Any:
        if not isinstance(value, str):
            return value
        if not value:
            return None
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        cell.number_format = "@"
        return cell

    for row in stored:
        sheet.append([cell_for(value) for value in row])
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()
