"""Read a square matrix of scores, with labels or without, from CSV, xlsx or .mat."""

import io
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.domain.numbers import numbers
from laidline.domain.text import folded, tidy
from laidline.errors import TableError
from laidline.tables.grid import Grid, read_grids
from laidline.tables.table import pick_sheet

MAX_SIDE = 2000
BLANKS = ("", "-", "–", "na", "n/a", "#n/a", "nan", "none", "null", "?")


@dataclass(frozen=True)
class Matrix:
    values: NDArray[np.float64]
    """NaN where nobody judged the pair."""
    labels: list[str] | None


def scores(cells: list[str], rows: list[int]) -> list[float]:
    """Numbers, NaN for a blank, and an error for anything else."""
    distinct = list(dict.fromkeys(cells))
    value_of = dict(zip(distinct, numbers(distinct), strict=True))
    for cell in distinct:
        if np.isnan(value_of[cell]) and folded(cell) not in BLANKS:
            raise TableError(
                f'row {rows[cells.index(cell)]}: "{cell}" is not clearly a number. Mend it, '
                "or leave it blank."
            )
    return [value_of[cell] for cell in cells]


def _check_side(side: int) -> None:
    if side > MAX_SIDE + 1:
        raise TableError(f"the matrix is over the limit of {MAX_SIDE:,} samples.")


def _is_text(cells: list[str]) -> bool:
    filled = [cell for cell in cells if folded(cell) not in BLANKS]
    return bool(filled) and bool(np.isnan(numbers(filled)).mean() > 0.5)


def _body(grid: Grid) -> tuple[list[int], Grid]:
    """Without empty rows, empty margins or a title, and with each row's number."""
    rows = [(number, row) for number, row in enumerate(grid, 1) if any(row)]
    while len(rows) > 2 and sum(map(bool, rows[0][1])) == 1 and _is_text(rows[0][1]):
        rows.pop(0)
    used = [place for _, row in rows for place, cell in enumerate(row) if cell]
    left, right = min(used), max(used) + 1
    _check_side(max(len(rows), right - left))
    return [n for n, _ in rows], [[*row, *[""] * (right - len(row))][left:right] for _, row in rows]


def _labelled_both_ways(top: list[str], side: list[str]) -> bool:
    """Labels may be numbers too. Then the corner is empty, and none of them repeats."""
    if _is_text(top[:1]) or _is_text(top):
        return True
    edge = top[1:] if top[-1] else top[:-1]
    return not (top[0] and top[-1]) and set(edge) == set(side[1:]) and len(set(edge)) == len(edge)


def _from_grid(grid: Grid) -> Matrix:
    at, body = _body(grid)
    height, width, top, side = len(body), len(body[0]), body[0], [row[0] for row in body]
    across = down = None
    if height == width and _labelled_both_ways(top, side):
        across, down = top[1:], side[1:]
        if not top[-1] and all(top[:-1]):  # as R writes it, with no cell in the corner
            across = top[:-1]
    elif height == width + 1 and not _is_text(side[1:]):
        across = top
    elif width == height + 1 and not _is_text(top[1:]):
        down = side
    elif height != width:
        raise TableError(
            f"the matrix is not square: it has {height} rows and {width} columns, labels included."
        )
    first_row, first_column = int(across is not None), int(down is not None)
    cells = [cell for row in body[first_row:] for cell in row[first_column:]]
    size = height - first_row
    values = np.reshape(scores(cells, np.repeat(at[first_row:], size).tolist()), (size, size))
    if across and down:
        columns = {folded(label): place for place, label in enumerate(across)}
        if odd := [label for label in down if folded(label) not in columns]:
            raise TableError(f'"{odd[0]}" labels a row but no column. Give both the same labels.')
        values = values[:, [columns[folded(label)] for label in down]]
    return Matrix(values, down or across)


def _name(value: Any) -> str:
    while isinstance(value, np.ndarray | np.void):
        value = value["name"] if value.dtype.names else value.ravel()[0]
    return tidy(f"{value:g}" if isinstance(value, float) else str(value))


def _from_mat(data: bytes) -> Matrix:
    from scipy.io import loadmat, whosmat
    from scipy.io.matlab import MatReadError

    try:
        shapes = {
            name: shape
            for name, shape, kind in whosmat(io.BytesIO(data))
            if kind not in ("cell", "char")
        }
        square = [
            name for name, shape in shapes.items() if len(shape) == 2 and shape[0] == shape[1] > 1
        ]
        if "D" not in square and len(square) != 1:
            raise TableError("the file must hold one square matrix, or one that is called D.")
        name = "D" if "D" in square else square[0]
        _check_side(shapes[name][0])
        held = loadmat(io.BytesIO(data), variable_names=[name, "fnames"])
        labels = [_name(value) for value in held["fnames"].ravel()] if "fnames" in held else None
        values = np.asarray(held[name], np.float64)
    except (MatReadError, ValueError, TypeError, IndexError, OSError, NotImplementedError) as error:
        raise TableError("the .mat file cannot be read. Save it again with -v7.") from error
    if labels is not None and len(labels) != len(values):
        raise TableError(f"fnames has {len(labels)} names, and the matrix {len(values)} rows.")
    return Matrix(np.where(np.isfinite(values), values, np.nan), labels)


def read_matrix(data: bytes, sheet: str | None = None) -> Matrix:
    if data.startswith(b"MATLAB"):
        matrix = _from_mat(data)
    else:
        matrix = _from_grid(pick_sheet(read_grids(data), sheet, lambda grid: len(grid) > 2))
    counts = Counter(matrix.labels or ())
    if odd := [label for label, count in counts.items() if count > 1 or not label]:
        raise TableError(
            f'the label "{odd[0]}" is blank or stands twice. Give each sample its own.'
        )
    return matrix
