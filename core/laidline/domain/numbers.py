"""Read a column of text as numbers, where it has only one reading."""

import math
import re
from collections.abc import Sequence
from unicodedata import normalize

_PLAIN = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,2})?")
_GROUPED = {
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"),
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"),
}
"""A number with marks between its thousands, by that mark."""
_DECIMAL_MARK_BESIDE = {",": ".", ".": ","}
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}\b)")


def _decimal_marks(cell: str) -> set[str]:
    """Return the decimal mark that a cell proves: `0,25` proves a comma, and `1,250` nothing."""
    is_plain = _PLAIN.fullmatch(cell)
    for thousands, grouped in _GROUPED.items():
        if grouped.fullmatch(cell):
            return set() if is_plain else {_DECIMAL_MARK_BESIDE[thousands]}
    return set(cell) & {".", ","} if is_plain else set()


def _number(cell: str, decimal_marks: set[str]) -> float:
    is_plain = _PLAIN.fullmatch(cell)
    for thousands, grouped in _GROUPED.items():
        if grouped.fullmatch(cell):
            if not is_plain or decimal_marks == {_DECIMAL_MARK_BESIDE[thousands]}:
                return float(cell.replace(thousands, "").replace(",", "."))
            if thousands == "," and decimal_marks != {","}:
                return math.nan
    return float(cell.replace(",", ".")) if is_plain else math.nan


def numbers(cells: Sequence[str]) -> list[float]:
    """Return each cell's number: NaN if it is none, or could be two (`1,250`, with no clue)."""
    cells = [normalize("NFKC", cell).replace("−", "-") for cell in cells]
    cells = [_SPACE_IN_THOUSANDS.sub("", cell) for cell in cells]
    decimal_marks = {mark for cell in cells for mark in _decimal_marks(cell)}
    return [_number(cell, decimal_marks) for cell in cells]
