"""Find the header and the rows in a sheet that was laid out for people."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from laidline.domain.text import find, folded, unused
from laidline.errors import Remedy, TableError
from laidline.tables.grid import Grid, read_grids

HEADER_SEARCH_ROWS = 50
_TOTALS = ("total", "totals", "grand total", "sum")


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[tuple[int, dict[str, str]]]
    """Each row's number in the spreadsheet, and its cells by column."""
    problems: list[str]
    """Rows that were left out, and why."""

    def column(self, name: str) -> str:
        if (found := find(name, self.header)) is None:
            raise TableError(f'there is no column "{name}". It has: {", ".join(self.header)}.')
        return found


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _header_at(grid: Grid, is_key: Callable[[str], bool]) -> int:
    """The first wide row that names a key column, else the first wide row. Titles are narrow."""
    top = grid[: next(i for i, row in enumerate(grid) if any(row)) + HEADER_SEARCH_ROWS]
    widest = max(map(_filled, top))
    keyed = [i for i, row in enumerate(top) if any(map(is_key, row))]
    if keyed:  # a line such as `Catalogue,2024` above the header is not the header
        return max(keyed, key=lambda i: (_filled(top[i]) > widest / 2, _filled(top[i]), -i))
    return next(i for i, row in enumerate(top) if _filled(row) > widest / 2)


def _table(grid: Grid, is_key: Callable[[str], bool]) -> Table:
    at = _header_at(grid, is_key)
    titles = grid[at]
    repeated = [folded(title) for title in titles]
    body = [
        (number, row)
        for number, row in enumerate(grid[at + 1 :], at + 2)
        if any(row) and not (folded(row[0]) == repeated[0] and list(map(folded, row)) == repeated)
    ]
    if body and folded(next(filter(None, body[-1][1]))).rstrip(":") in _TOTALS:
        body.pop()
    names: dict[int, str] = {}
    for place, title in enumerate(titles):
        if title or any(place < len(row) and row[place] for _, row in body):
            title = " ".join(title.split()) or f"column {place + 1}"
            names[place] = unused(find(title, names.values()) or title, names.values())
    rows, problems = [], []
    for number, row in body:
        if any(row[len(titles) :]):
            problems.append(
                f"row {number} has more cells than the header, so it was left out. "
                "Put quotation marks round any cell that holds the separator."
            )
        else:
            cells = {name: row[place] if place < len(row) else "" for place, name in names.items()}
            rows.append((number, cells))
    return Table(list(names.values()), rows, problems)


def pick_sheet(grids: dict[str, Grid], sheet: str | None, fits: Callable[[Grid], bool]) -> Grid:
    """The named sheet, or the only one that fits. Never one of several."""
    names = ", ".join(grids)
    if sheet:
        if (found := find(sheet, grids)) is None:
            raise TableError(f'there is no sheet "{sheet}". It has: {names}.')
        return grids[found]
    fitting = [grid for grid in grids.values() if fits(grid)] or list(grids.values())
    if len(fitting) > 1:
        raise TableError(f"the workbook has several sheets ({names}).", Remedy.CHOOSE_SHEET)
    return fitting[0]


def read_table(data: bytes, is_key: Callable[[str], bool], sheet: str | None = None) -> Table:
    """`is_key` knows the names of the columns that this kind of table usually has."""

    def fits(grid: Grid) -> bool:
        return any(map(is_key, grid[_header_at(grid, is_key)]))

    return _table(pick_sheet(read_grids(data), sheet, fits), is_key)
