"""Read a column of text as numbers, where it has only one reading."""

import math
import re
from collections.abc import Sequence
from unicodedata import normalize

_PLAIN = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,2})?")
_THOUSANDS = {
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"),
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"),
}


def _decimal_marks(cell: str) -> set[str]:
    """The decimal mark that a cell proves: `0,25` proves a comma, and `1,250` nothing."""
    for thousands, decimal in ((",", "."), (".", ",")):
        if _THOUSANDS[thousands].fullmatch(cell):
            return set() if _PLAIN.fullmatch(cell) else {decimal}
    return set(cell) & {".", ","} if _PLAIN.fullmatch(cell) else set()


def numbers(cells: Sequence[str]) -> list[float]:
    """NaN where a cell is not a number, or could be either of two (`1,250` with no other clue)."""
    cells = [
        re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", normalize("NFKC", cell).replace("−", "-"))
        for cell in cells
    ]
    marks: set[str] = set().union(*map(_decimal_marks, cells))

    def number(cell: str) -> float:
        for thousands, decimal in ((",", "."), (".", ",")):
            if _THOUSANDS[thousands].fullmatch(cell):
                if marks == {decimal} or not _PLAIN.fullmatch(cell):
                    return float(cell.replace(thousands, "").replace(",", "."))
                if thousands == "," and marks != {","}:
                    return math.nan
        return float(cell.replace(",", ".")) if _PLAIN.fullmatch(cell) else math.nan

    return [number(cell) for cell in cells]
