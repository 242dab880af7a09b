"""Rows to CSV and xlsx. No cell runs as a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from laidline.tables.formulas import guarded

Rows: TypeAlias = Iterable[Sequence[object]]


def csv_bytes(rows: Rows) -> bytes:
    """UTF-8 with the mark that Excel needs in order to read it as such."""
    text = io.StringIO(newline="")
    csv.writer(text).writerows([guarded(c) if isinstance(c, str) else c for c in r] for r in rows)
    return text.getvalue().encode("utf-8-sig")


def xlsx_bytes(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Laidline")

    def cell(value: object) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        text.data_type, text.number_format = "s", "@"
        return text

    for row in rows:
        sheet.append([cell(value) for value in row])
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()
