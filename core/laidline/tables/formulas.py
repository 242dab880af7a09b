"""Keep CSV cells from running as formulas, in a way that reading undoes exactly."""

import re

_RISKY = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def guarded(cell: str) -> str:
    """Return a cell with an apostrophe in front, if a spreadsheet would run it as a formula."""
    if _RISKY.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def unguarded(cell: str) -> str:
    """Return a cell without the apostrophe that `guarded` gave it."""
    if cell.startswith("'") and _RISKY.match(cell):
        return cell[1:]
    return cell
