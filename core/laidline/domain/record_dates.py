"""A record's date, from its words or else from its first and last year."""

import re
from collections.abc import Mapping
from typing import TypeAlias

from laidline.domain.collection import Columns
from laidline.domain.text import stated
from laidline.domain.years import Years, is_unreadable, years

Cells: TypeAlias = Mapping[str, str]
"""A row by its columns' titles, or a record by its fields."""

FIRST_LAB_YEAR = 2000
_REAL_YEARS = range(1001, 2099)
"""Databases fill a year that is not known with one outside these, such as 0, 1000 or 9999."""
_ZERO_DAYS = ("1899-12-30", "1899-12-31", "1753-01-01")
"""What an empty day becomes in Access, Excel and SQL Server."""
_NOTHING = re.compile(r"[\W0]*")
YEAR_ALONE = re.compile(r"\d\W?\d{3}(?:[.,]0+)?")
_DAY_WITH_SHORT_YEAR = re.compile(r"\d\d?[./-]\d\d?[./-][0-3]\d")


def year_in(cell: str) -> Years | None:
    """Return the years in a cell for a first or a last year, unless it holds a filler."""
    found = years(cell)
    if found is None or cell.startswith(_ZERO_DAYS):
        return None
    return found if (found.first or found.last) in _REAL_YEARS else None


def is_blank(cell: str) -> bool:
    """Return whether a cell holds nothing, or only zeros and punctuation."""
    return bool(_NOTHING.fullmatch(cell))


def is_recent_day(text: str) -> bool:
    """Return whether a date is of this century, and names more than the year."""
    read = years(text)
    if read is None:
        return bool(_DAY_WITH_SHORT_YEAR.fullmatch(text))
    is_recent = read.first == read.last and (read.first or 0) >= FIRST_LAB_YEAR
    return is_recent and not YEAR_ALONE.fullmatch(text)


def ends_in(cells: Cells, columns: Columns) -> tuple[str, str]:
    """Return the cells of the first and the last year."""
    return cells.get(columns.first_year or "", ""), cells.get(columns.last_year or "", "")


def _span(first_cell: str, last_cell: str) -> str:
    """Return a first and a last year as one date. Cataloguers leave the last out for one year."""
    first, last = year_in(first_cell), year_in(last_cell)
    if first is None:
        return Years(None, last.last).words if last and last.last else ""
    if last is None and is_blank(last_cell):
        return first_cell
    if last is None or last.last is None:
        return Years(first.first, None).words if first.first else ""
    if (first.first or 0) > last.last:
        return ""
    return Years(first.first, max(first.last or 0, last.last)).words


def _typed(cells: Cells, columns: Columns) -> str:
    """The words win wherever they can be read, since only they say "printed 1974"."""
    words = cells.get(columns.words, "")
    if not columns.first_year or years(words):
        return words
    return _span(*ends_in(cells, columns)) or words


def years_in(cells: Cells, columns: Columns) -> Years | None:
    """Return the years that a record's date allows, or None if it has none."""
    return years(_typed(cells, columns), cells.get(columns.approximate or "", ""))


def date_in(cells: Cells, columns: Columns) -> str:
    """Return a record's date as one text that gives the same years, with any "circa" in it."""
    text = _typed(cells, columns)
    own = years_in(cells, columns)
    mark = cells.get(columns.approximate or "", "")
    spellings = (text, f"c. {text}", f"{text} (circa)", f"{mark} {text}")
    return next((each for each in spellings if years(each) == own), text)


def reading_of(cells: Cells, columns: Columns) -> str:
    """Return in words how a record's date is read, such as `1930 to 1940` or `undated`."""
    found = years_in(cells, columns)
    if found:
        return found.words
    return "not understood" if is_unreadable(unread_in(cells, columns)) else "undated"


def unread_in(cells: Cells, columns: Columns) -> str:
    """Return what an undated record has in place of a date, with the fillers left out."""
    ends = [end for end in ends_in(cells, columns) if not is_blank(end) and stated(end)]
    return cells.get(columns.words, "") or " to ".join(ends)
