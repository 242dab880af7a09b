"""Read CSV and its like: text with a comma, semicolon, tab or bar between the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from laidline.errors import TableError
from laidline.tables import marks
from laidline.tables.formats import encodings, quotation_marks
from laidline.tables.formulas import unguarded
from laidline.tables.sheet import (
    MAX_CELL_CHARACTERS,
    MAX_COLUMNS,
    Sheet,
    check_shape,
    overlong_cell,
)

_SAMPLE_BYTES = 1_000_000
_SAMPLE_LINES = 2000
_FIELD_CHARACTERS = 10_000_000
"""How far `csv` may read into one cell: past our limit, so that an open quote is told from it."""
_MARKUP = re.compile(
    rb"\s*(?:MIME-Version:|<[!?]|<(?:html|head|meta|style|body|div|table|link|title|h\d|p|br)\b)",
    re.IGNORECASE,
)
"""How the files begin that web sites offer as `.xls`."""


def _lines(text: bytes, separator: str) -> Iterator[str]:
    for line in io.TextIOWrapper(io.BytesIO(text), "utf-8", errors="replace", newline=""):
        if len(line) > _FIELD_CHARACTERS and line.count(separator) > MAX_COLUMNS:
            check_shape(1, line.count(separator))  # before `csv` makes a list of them all
        yield line


def _separator(text: bytes) -> str:
    """Return the separator that splits most rows alike. A comma loses ties: it is a decimal too."""
    sample = b"".join(text[:_SAMPLE_BYTES].splitlines(keepends=True)[:_SAMPLE_LINES])

    def rows_alike(separator: str) -> int:
        lines = _lines(quotation_marks.as_csv(sample, separator), separator)
        rows = islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), 200)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    best = max("\t;|,", key=rows_alike)
    return best if rows_alike(best) else ","


def _rows(text: bytes, separator: str, *, exact: bool) -> Iterator[list[str]]:
    lines = _lines(text, separator)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=not exact, strict=True)
    rows_read = 0
    lines_read = 0
    try:
        for row in reader:
            rows_read += 1
            lines_read = reader.line_num
            yield row
    except csv.Error as error:
        if "field limit" in str(error) and reader.line_num == lines_read + 1:
            raise overlong_cell(rows_read + 1) from error
        raise TableError(
            f"row {rows_read + 1} has a quotation mark that is not closed where its cell ends. "
            "Mend that cell, or save the table as xlsx."
        ) from error


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Prose has no tabs, but it has commas, so those must be just as many as whole rows have."""
    breaks = cell.count("\n") or cell.count("\r")
    if not breaks or separator not in cell:
        return False
    return separator == "\t" or cell.count(separator) == breaks * (width - 1)


def _filled_width(rows: Iterator[list[str]]) -> int:
    """Return how many columns hold anything. A table past a limit is refused, with nothing kept."""
    width = 0
    for number, row in enumerate(rows, 1):
        if any(row[width:]):
            width = max(place for place, cell in enumerate(row, 1) if cell)
        if any(row):
            check_shape(number, width)
    return width


def read(data: bytes, encoding: str | None = None) -> Sheet:
    """Return the one sheet of a text file."""
    check_shape(max(data.count(b"\n"), data.count(b"\r")))
    csv.field_size_limit(_FIELD_CHARACTERS)
    text, doubt = encodings.as_utf8(data, encoding)
    if _MARKUP.match(text):
        raise TableError(
            "the file is a web page (HTML) or XML, whatever its name says. Open it in Excel or "
            "LibreOffice, and save it as xlsx."
        )
    first_line = next(_lines(text[:_SAMPLE_BYTES], ","), "")
    exact = marks.ID_MARK in first_line
    if not exact:
        if b"\0" in text:
            raise TableError(encodings.NOT_A_TABLE)
        text = text.rstrip(b"\x1a")
    stated = re.fullmatch(r"sep=(.)\r?\n", first_line, re.IGNORECASE)
    if stated:
        text = text[len(first_line.encode()) :]
    separator = stated[1] if stated else _separator(first_line.encode() if exact else text)
    if not exact:
        text = quotation_marks.as_csv(text, separator)

    width = _filled_width(_rows(text, separator, exact=exact))
    sheet = Sheet(width=width, doubt=doubt)
    for number, row in enumerate(_rows(text, separator, exact=exact), 1):
        if max(map(len, row), default=0) > MAX_CELL_CHARACTERS:
            raise overlong_cell(number)
        sheet.grid.append([unguarded(cell) for cell in row[:width]])
        if not exact and any(_holds_rows(cell, separator, width) for cell in row):
            sheet.unsure_rows.append(number)
    return sheet
