"""Find the sheet, the header and the rows in a spreadsheet that was laid out for people."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias, TypeVar

from laidline.domain.text import find, first_few, folded, tidy, unused, words
from laidline.errors import Remedy, TableError
from laidline.tables import marks
from laidline.tables.formats.encodings import Doubt
from laidline.tables.grid import is_workbook, read_sheets
from laidline.tables.sheet import Grid, Place, Sheet, cell_name

T = TypeVar("T")
IsKey: TypeAlias = Callable[[str], bool]
"""Says whether a title is that of a column which this kind of table usually has."""
ByColumn: TypeAlias = Mapping[str, Mapping[int, str]]
"""Some cells' texts, by their column's title and then by their row's number."""

HEADER_SEARCH_ROWS = 50
_RULED_LINE = re.compile(r"[-=_*`]{2,}")
_TOTALS = ("total", "totals", "grand total", "sum")
_SHEETS_OF_NOTES = frozenset(
    {"read me", "readme", "about", "info", "instructions", "notes", "help", "legend", "key"}
)


@dataclass(frozen=True)
class Table:
    """The rows under a header, as text."""

    header: list[str]
    rows: list[tuple[int, dict[str, str]]]
    """Each row's number in the spreadsheet, and its cells by column."""
    problems: list[str]
    """Rows that were left out, and why."""
    notes: list[str] = field(default_factory=list)
    """What the user should know about single cells."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """The column of each role, if a marked export states them. It then states all there are."""
    shown: ByColumn = field(default_factory=dict)
    """What numbers and dates are shown as, where that is not their text in `rows`."""
    links: ByColumn = field(default_factory=dict)
    """The target of each cell that is a link."""
    doubt: Doubt | None = None
    """Set if the file is text that is not Unicode."""

    def column(self, name: str) -> str:
        """Return the title that `name` means, whatever its letter case."""
        found = find(name, self.header)
        if found is None:
            raise TableError(f'there is no column "{name}". It has: {", ".join(self.header)}.')
        return found

    def as_shown(self, columns: Iterable[str | None]) -> "Table":
        """Return the table with these columns as their number formats show them, as ids need."""
        changes = {name: self.shown[name] for name in self.shown.keys() & set(columns)}
        if not changes:
            return self
        rows = []
        for number, cells in self.rows:
            changed = {name: texts[number] for name, texts in changes.items() if number in texts}
            rows.append((number, cells | changed))
        return replace(self, rows=rows)


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _header_at(grid: Grid, is_key: IsKey) -> int:
    """Return the index of the widest row that names a key column, else of the first wide row."""
    if marks.is_marked(grid[0]):
        return 0
    first_filled = next(at for at, row in enumerate(grid) if any(row))
    top = grid[: first_filled + HEADER_SEARCH_ROWS]
    widths = [_filled(row) for row in top]
    # The widest, because a line such as `Catalogue,2024` may stand above the header.
    for at in sorted(range(len(top)), key=lambda at: -widths[at]):
        if any(map(is_key, top[at])):
            return at
    return next(at for at, width in enumerate(widths) if width > max(widths) / 2)


def _without_furniture(
    body: list[tuple[int, list[str]]], titles: list[str]
) -> list[tuple[int, list[str]]]:
    """Return the rows without ruled lines, repeats of the header and a closing row of totals."""
    header = [folded(title) for title in titles]

    def is_furniture(row: list[str]) -> bool:
        if _RULED_LINE.match(row[0]):
            return bool(_RULED_LINE.fullmatch("".join(row)))
        return folded(row[0]) == header[0] and [folded(cell) for cell in row] == header

    body = [(number, row) for number, row in body if not is_furniture(row)]
    if body:
        first_words = next(filter(None, body[-1][1]))
        if folded(first_words).rstrip(":") in _TOTALS:
            return body[:-1]
    return body


def _column_names(titles: list[str], rows: list[list[str]]) -> dict[int, str]:
    """Return a name of its own for each column that has a title or a cell, by its index."""
    names = {}
    taken: set[str] = set()
    spellings: dict[str, str] = {}
    for at, title in enumerate(titles):
        if title or any(at < len(row) and row[at] for row in rows):
            wanted = " ".join(title.split()) or f"column {at + 1}"
            names[at] = unused(spellings.setdefault(folded(wanted), wanted), taken)
            taken.add(names[at])
    return names


def _by_column(texts: Mapping[Place, str], names: Mapping[int, str]) -> ByColumn:
    columns: dict[str, dict[int, str]] = {}
    for (row, column), text in texts.items():
        if text and column - 1 in names:
            columns.setdefault(names[column - 1], {})[row] = tidy(text)
    return columns


def _notes(sheet: Sheet, header_row: int) -> list[str]:
    """Return what must be said about single cells. Formulas without a result are refused."""
    uncalculated = [place for place in sheet.uncalculated if place[0] >= header_row]
    unknown = [cell_name(place) for place in uncalculated if not sheet.text_at(place)]
    if unknown:
        raise TableError(
            f"the formulas in {first_few(unknown)} were never calculated, so they have no values. "
            "Open the workbook in Excel or LibreOffice, and save it again."
        )
    notes = []
    if uncalculated:
        cells = first_few([cell_name(place) for place in uncalculated])
        notes.append(
            f"The formulas in {cells} were never calculated. They only make links, "
            "so their own text was used."
        )
    unclear = [f"{cell_name(at)} ({both})" for at, both in sheet.years_in_date_cells.items()]
    if unclear:
        notes.append(
            f"Left undated: {first_few(unclear)}. A year that is typed into a cell formatted as a "
            "date becomes a day, so either may be meant. Format it as text, and type it again."
        )
    if sheet.unsure_rows:
        notes.append(
            f"In row {first_few([str(row) for row in sheet.unsure_rows])}, quotation marks join "
            "several lines into one cell. If those are rows, take the marks out."
        )
    return notes


def _table(sheet: Sheet, is_key: IsKey) -> Table:
    header_at = _header_at(sheet.grid, is_key)
    titles = sheet.grid[header_at]
    numbered = enumerate(sheet.grid[header_at + 1 :], header_at + 2)
    body = [(number, row) for number, row in numbered if any(row)]
    role_at = {}
    if marks.is_marked(titles):
        role_at = {marks.unmarked(title)[1]: at for at, title in enumerate(titles)}
        titles = [marks.unmarked(title)[0] for title in titles]
    else:
        body = _without_furniture(body, titles)
    names = _column_names(titles, [row for _, row in body])

    rows = []
    problems = []
    for number, row in body:
        if any(row[len(titles) :]):
            problems.append(
                f"row {number} has more cells than the header, so it was left out. "
                "Put quotation marks round any cell that holds the separator."
            )
        else:
            cells = {name: row[at] if at < len(row) else "" for at, name in names.items()}
            rows.append((number, cells))
    return Table(
        header=list(names.values()),
        rows=rows,
        problems=problems,
        notes=_notes(sheet, header_at + 1),
        roles={role: names[at] for role, at in role_at.items() if role},
        shown=_by_column(sheet.shown, names),
        links=_by_column(sheet.links, names),
        doubt=sheet.doubt,
    )


def _fit(name: str, sheet: Sheet, is_key: IsKey) -> tuple[bool, ...]:
    """Return a sort key that is greatest for the sheet most like the table that is wanted."""
    header_at = _header_at(sheet.grid, is_key)
    titles = sheet.grid[header_at]
    has_key = marks.is_marked(titles) or any(map(is_key, titles))
    has_rows = any(map(any, sheet.grid[header_at + 1 :]))
    is_notes = words(name) in _SHEETS_OF_NOTES
    return has_key, has_rows, not is_notes, _filled(titles) > 1


def _best_sheet(sheets: Mapping[str, T], chosen: str | None, fit: Callable[[str], object]) -> T:
    """Return the chosen sheet, or the only one that fits best. `sheets` has the best first."""
    names = ", ".join(sheets)
    if chosen:
        found = find(chosen, sheets)
        if found is None:
            raise TableError(f'there is no sheet "{chosen}". It has: {names}.')
        return sheets[found]
    best, *others = sheets
    if others and fit(others[0]) == fit(best):
        raise TableError(f"the workbook has several sheets ({names}).", Remedy.CHOOSE_SHEET)
    return sheets[best]


def pick_sheet(grids: dict[str, Grid], sheet: str | None, fits: Callable[[Grid], bool]) -> Grid:
    """Return the named sheet, or the only one that fits. It is never one of several."""
    ordered = dict(sorted(grids.items(), key=lambda entry: not fits(entry[1])))
    return _best_sheet(ordered, sheet, lambda name: fits(grids[name]))


def _best_first(data: bytes, is_key: IsKey, encoding: str | None) -> dict[str, Sheet]:
    sheets = read_sheets(data, encoding)
    if len(sheets) == 1:
        return sheets
    names = sorted(sheets, key=lambda name: _fit(name, sheets[name], is_key), reverse=True)
    return {name: sheets[name] for name in names}


def sheet_names(data: bytes, is_key: IsKey) -> list[str]:
    """Return a workbook's sheets, the one that fits best first. A text file has none."""
    return list(_best_first(data, is_key, None)) if is_workbook(data) else []


def read_table(
    data: bytes, is_key: IsKey, sheet: str | None = None, encoding: str | None = None
) -> Table:
    """Return the table in a spreadsheet file: that of the named sheet, or of the one that fits."""
    sheets = _best_first(data, is_key, encoding)
    return _table(_best_sheet(sheets, sheet, lambda name: _fit(name, sheets[name], is_key)), is_key)
