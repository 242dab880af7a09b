"""A CSV, TSV or xlsx file as sheets of text cells. Nothing is turned into a number."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from itertools import islice
from typing import Any, TypeAlias

from charset_normalizer import from_bytes

from laidline.domain.text import tidy
from laidline.errors import TableError
from laidline.tables.formulas import unguarded

Grid: TypeAlias = list[list[str]]
"""Row n of the spreadsheet is at index n - 1."""

MAX_BYTES = 200_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 50_000_000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise TableError(f"the table is over the limit of {MAX_BYTES // 10**6} MB. Split it.")


def _check_shape(rows: int, columns: int = 1) -> None:
    if rows > MAX_ROWS + 1:
        raise TableError(f"the table is over the limit of {MAX_ROWS:,} rows. Split it.")
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise TableError(
            f"the table is over the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells."
        )


def _rows(text: str, separator: str, *, strict: bool = False) -> Any:
    stream = io.StringIO(text, newline="")
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(text: str) -> str:
    """The separator that splits the most rows alike. A comma loses ties: it is also a decimal."""

    def merit(separator: str) -> int:
        rows = islice(_rows(text[:100_000], separator), 200)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    best = max("\t;|,", key=merit)
    return best if merit(best) else ","


def _text_grid(data: bytes) -> Grid:
    _check_shape(max(data.count(b"\n"), data.count(b"\r")))
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100)
    # Nearly any bytes are valid Windows-1252, so that reading comes last.
    decoded = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if decoded is None or "\0" in (text := str(decoded)):
        raise TableError("the file is not a table. Save it as CSV (UTF-8) or as xlsx.")
    stated = re.match(r"sep=(.)\r?\n", text, re.IGNORECASE)
    text = text[stated.end() :] if stated else text.rstrip("\x1a")
    separator = stated[1] if stated else _separator(text)
    # A space after a closing quote is harmless, and strict reading would stop at it.
    text = re.sub(rf'("(?:[^"]|"")*+")(?: +(?=[{re.escape(separator)}\r\n]|$))?', r"\1", text)
    grid: Grid = []
    try:
        for row in _rows(text, separator, strict=True):
            grid.append([unguarded(tidy(cell)) for cell in row])
    except csv.Error as error:
        raise TableError(
            f"row {len(grid) + 1} has a quotation mark that is not closed where its cell ends. "
            "Mend that cell, or save the table as xlsx."
        ) from error
    return grid


def _shown(value: object, number_format: str) -> str:
    """A cell as Excel shows it, so that `007` and `1998.10` keep their zeros."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        if number_format.lower() == "yyyy":
            return str(value.year)
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        if zeros := re.fullmatch(r"(0+)(?:\.(0+))?", number_format):
            decimals = len(zeros[2] or "")
            padded = f"{value:0{len(number_format)}.{decimals}f}"
            if float(padded) == value:  # pad, but never round away what was typed
                return padded
        return f"{value:.15g}"
    return tidy(str(value))


def _workbook_grids(data: bytes) -> dict[str, Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError) as error:
        raise TableError("the file is not a whole xlsx workbook. Save it as xlsx again.") from error
    grids = {}
    for sheet in (s for s in workbook.worksheets if s.sheet_state == "visible"):
        # Only the cells that exist: formatting often reaches a million empty rows.
        cells = {
            at: text for at, c in sheet._cells.items() if (text := _shown(c.value, c.number_format))
        }
        height, width = (max((at[axis] for at in cells), default=0) for axis in (0, 1))
        _check_shape(height, width)
        grid = [[""] * width for _ in range(height)]
        for (row, column), text in cells.items():
            grid[row - 1][column - 1] = text
        for merged in sheet.merged_cells.ranges:  # one maker written across several rows
            if text := cells.get((merged.min_row, merged.min_col), ""):
                for line in grid[merged.min_row : merged.max_row]:
                    line[merged.min_col - 1] = text
        grids[sheet.title] = grid
    return grids


def read_grids(data: bytes) -> dict[str, Grid]:
    """Each sheet that holds anything, by name. A text file is one sheet without a name."""
    check_bytes(len(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError("the file is an old or password-protected workbook. Save it as xlsx.")
    grids = _workbook_grids(data) if data.startswith(b"PK\x03\x04") else {"": _text_grid(data)}
    filled = {name: grid for name, grid in grids.items() if any(map(any, grid))}
    if not filled:
        raise TableError("the table is empty.")
    return filled
