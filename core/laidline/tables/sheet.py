"""One sheet of a spreadsheet as text, and the limits on its size."""

from dataclasses import dataclass, field
from typing import TypeAlias

from laidline.errors import TableError
from laidline.tables.formats.encodings import Doubt

Grid: TypeAlias = list[list[str]]
"""Row n of the spreadsheet is at index n - 1."""
Place: TypeAlias = tuple[int, int]
"""A cell's row and column, both counted from 1."""

MAX_BYTES = 200_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 50_000_000
MAX_CELL_CHARACTERS = 131_072


def check_shape(rows: int, columns: int = 1) -> None:
    """Refuse a table that reaches past the limits. `rows` counts the header too."""
    if rows > MAX_ROWS + 1:
        raise TableError(f"the table is over the limit of {MAX_ROWS:,} rows. Split it.")
    if columns > MAX_COLUMNS:
        raise TableError(f"the table is over the limit of {MAX_COLUMNS:,} columns. Split it.")
    if (rows - 1) * columns > MAX_CELLS:
        raise TableError(f"the table is over the limit of {MAX_CELLS:,} cells. Split it.")


def overlong_cell(row: int) -> TableError:
    """Return the refusal of a row that holds too long a cell."""
    return TableError(
        f"row {row} has a cell that is too long: the limit is {MAX_CELL_CHARACTERS:,} characters. "
        "Shorten it."
    )


def cell_name(place: Place) -> str:
    """Return the name that a spreadsheet program gives a cell, such as `D2`."""
    from openpyxl.utils import get_column_letter

    row, column = place
    return f"{get_column_letter(column)}{row}"


@dataclass
class Sheet:
    """A sheet's cells, and what else its file says about some of them."""

    grid: Grid = field(default_factory=list)
    shown: dict[Place, str] = field(default_factory=dict)
    """The text that a number or a date is shown as, where that is not its text in `grid`."""
    links: dict[Place, str] = field(default_factory=dict)
    link_parts: dict[Place, list[str | Place]] = field(default_factory=dict)
    """For each link that a formula makes, the texts and the cells that it strings together."""
    years_in_date_cells: dict[Place, str] = field(default_factory=dict)
    """Cells left blank because they could be a year or a day, with both readings in words."""
    uncalculated: list[Place] = field(default_factory=list)
    """Formulas that the file holds no result for."""
    unsure_rows: list[int] = field(default_factory=list)
    """Rows with a quoted cell that has separators and line breaks, and so may be several rows."""
    doubt: Doubt | None = None
    width: int = 0

    def text_at(self, place: Place) -> str:
        """Return a cell's text, which is empty beyond the filled cells."""
        row, column = place
        if row > len(self.grid) or column > len(self.grid[row - 1]):
            return ""
        return self.grid[row - 1][column - 1]

    def put(self, place: Place, text: str) -> None:
        """Write a cell. The sheet grows only as far as its filled cells, and within the limits."""
        if not text:
            return
        row, column = place
        if len(text) > MAX_CELL_CHARACTERS:
            raise overlong_cell(row)
        if row > len(self.grid) or column > self.width:
            self.width = max(self.width, column)
            check_shape(max(row, len(self.grid)), self.width)
            self.grid.extend([] for _ in range(row - len(self.grid)))
        cells = self.grid[row - 1]
        cells.extend([""] * (column - len(cells)))
        cells[column - 1] = text

    def merge_down(self, place: Place, last_row: int) -> None:
        """Repeat a merged cell in each row beside it that holds something, as a maker's name."""
        row, column = place
        for below in range(row + 1, min(last_row, len(self.grid)) + 1):
            if self.grid[below - 1]:
                self.put((below, column), self.text_at(place))
                if place in self.shown:
                    self.shown[below, column] = self.shown[place]

    def join_links(self) -> None:
        """Work out the targets of the links that formulas make, once every cell is read."""
        for place, parts in self.link_parts.items():
            texts = [part if isinstance(part, str) else self.text_at(part) for part in parts]
            if sum(map(len, texts)) <= MAX_CELL_CHARACTERS:
                self.links[place] = "".join(texts)

    def pad(self) -> None:
        """Give every filled row the sheet's whole width, as it has on the screen."""
        for cells in filter(None, self.grid):
            cells.extend([""] * (self.width - len(cells)))
