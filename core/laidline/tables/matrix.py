"""Read a square matrix of scores, with labels or without, from a spreadsheet or a .mat file."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from laidline.domain.arrays import Floats
from laidline.domain.numbers import numbers
from laidline.domain.text import folded
from laidline.errors import TableError
from laidline.tables import matlab
from laidline.tables.formats.encodings import Doubt
from laidline.tables.grid import Grid, read_sheets
from laidline.tables.sheet import Sheet
from laidline.tables.table import pick_sheet

MAX_SIDE = 2000
BLANKS = ("", "-", "–", "na", "n/a", "#n/a", "nan", "none", "null", "?")


@dataclass(frozen=True, kw_only=True)
class Matrix:
    """Scores between every two of some samples."""

    values: Floats
    """(n, n), with NaN where nobody judged the pair."""
    labels: list[str] | None
    corner: str = ""
    """The text where the labels meet, which may say what the scores are."""
    doubt: Doubt | None = None


def scores(cells: list[str], rows: list[int]) -> list[float]:
    """Return cells as numbers, with NaN for a blank. `rows` numbers each cell's row, for errors."""
    distinct = list(dict.fromkeys(cells))
    value_of = dict(zip(distinct, numbers(distinct), strict=True))
    for cell in distinct:
        if np.isnan(value_of[cell]) and folded(cell) not in BLANKS:
            row = rows[cells.index(cell)]
            raise TableError(
                f'row {row}: "{cell}" is not clearly a number. Mend it, or leave it blank.'
            )
    return [value_of[cell] for cell in cells]


def _is_text(cells: list[str]) -> bool:
    """Tell whether most of the filled cells are not numbers."""
    filled = [cell for cell in cells if folded(cell) not in BLANKS]
    return bool(filled) and bool(np.isnan(numbers(filled)).mean() > 0.5)


def _is_title(row: list[str]) -> bool:
    return sum(map(bool, row)) == 1 and _is_text(row)


def _extent(grid: Grid) -> tuple[list[int], range]:
    """Return the numbers of the matrix's rows and columns: no title, empty rows or margins."""
    row_numbers = [number for number, row in enumerate(grid, 1) if any(row)]
    while len(row_numbers) > 2 and _is_title(grid[row_numbers[0] - 1]):
        row_numbers.pop(0)
    rows = [grid[number - 1] for number in row_numbers]
    used = {number for row in rows for number, cell in enumerate(row, 1) if cell}
    columns = range(min(used), max(used) + 1)
    if max(len(rows), len(columns)) > MAX_SIDE + 1:
        raise TableError(f"the matrix is over the limit of {MAX_SIDE:,} samples.")
    return row_numbers, columns


def _is_labelled_both_ways(top: list[str], side: list[str]) -> bool:
    """Tell whether a square's first row and column are labels.

    Labels may be numbers too. Then one end of the row is empty, and the rest of it holds the
    column's numbers, each once.
    """
    if _is_text(top[:1]) or _is_text(top):
        return True
    if top[0] and top[-1]:
        return False
    labels = top[1:] if top[-1] else top[:-1]
    return set(labels) == set(side[1:]) and len(set(labels)) == len(labels)


def _labels(
    body: Grid, across: list[str], down: list[str]
) -> tuple[list[str] | None, list[str] | None]:
    """Return the labels across the top and those down the side. Either may be missing.

    `across` and `down` are the body's first row and column as their number formats show them.
    """
    top = body[0]
    side = [row[0] for row in body]
    if len(side) == len(top):
        if not _is_labelled_both_ways(top, side):
            return None, None
        has_no_corner = not top[-1] and all(top[:-1])  # as R writes it
        return across[:-1] if has_no_corner else across[1:], down[1:]
    if len(side) == len(top) + 1 and not _is_text(side[1:]):
        return across, None
    if len(top) == len(side) + 1 and not _is_text(top[1:]):
        return None, down
    raise TableError(
        f"the matrix is not square: it has {len(side)} rows and {len(top)} columns, labels "
        "included."
    )


def _column_order(across: list[str], down: list[str]) -> list[int]:
    """Return the columns in the order of the rows. An exact label goes before a loose one."""
    exactly = {label: place for place, label in enumerate(across)}
    loosely = {folded(label): place for place, label in enumerate(across)}
    for label in down:
        if folded(label) not in loosely:
            raise TableError(f'"{label}" labels a row but no column. Give both the same labels.')
    return [exactly.get(label, loosely[folded(label)]) for label in down]


def _from_sheet(sheet: Sheet) -> Matrix:
    row_numbers, columns = _extent(sheet.grid)
    body = [[sheet.text_at((row, column)) for column in columns] for row in row_numbers]

    def shown(row: int, column: int) -> str:
        return sheet.shown.get((row, column), sheet.text_at((row, column)))

    across, down = _labels(
        body,
        across=[shown(row_numbers[0], column) for column in columns],
        down=[shown(row, columns[0]) for row in row_numbers],
    )
    first_row = 0 if across is None else 1
    first_column = 0 if down is None else 1
    size = len(body) - first_row
    cells = [cell for row in body[first_row:] for cell in row[first_column:]]
    row_of_cell = np.repeat(row_numbers[first_row:], size).tolist()
    values = np.reshape(scores(cells, row_of_cell), (size, size))
    if not (across and down):
        return Matrix(values=values, labels=across or down)
    corner = "" if body[0][0] in across else body[0][0]
    return Matrix(values=values[:, _column_order(across, down)], labels=down, corner=corner)


def _is_mostly_numbers(grid: Grid) -> bool:
    """Tell a matrix from a sheet of notes, by the last of its rows that holds anything."""
    last_row = next(row for row in reversed(grid) if any(row))
    return len(grid) > 2 and len(last_row) > 2 and not _is_text(last_row[1:])


def read_matrix(data: bytes, sheet: str | None = None, encoding: str | None = None) -> Matrix:
    """Return the matrix in a file. Its labels may stand across the top, down the side, or both."""
    if data.startswith(matlab.SIGNATURE):
        values, labels = matlab.read_matlab(data, MAX_SIDE)
        matrix = Matrix(values=values, labels=labels)
    else:
        sheets = read_sheets(data, encoding)
        grids = {name: each.grid for name, each in sheets.items()}
        grid = pick_sheet(grids, sheet, _is_mostly_numbers)
        chosen = next(each for each in sheets.values() if each.grid is grid)
        matrix = replace(_from_sheet(chosen), doubt=chosen.doubt)
    for label, count in Counter(matrix.labels or ()).items():
        if count > 1 or not label:
            raise TableError(
                f'the label "{label}" is blank or stands twice. Give each sample its own.'
            )
    return matrix
