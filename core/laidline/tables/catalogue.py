"""A table read as a catalogue: which column plays which part."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, replace

from laidline.domain.collection import Columns
from laidline.domain.column_names import named
from laidline.domain.filenames import has_image_suffix
from laidline.domain.text import counted, find
from laidline.domain.years import is_unreadable
from laidline.errors import TableError
from laidline.tables.table import Table, read_table

COMPUTED = " (computed)"
"""Ends the title of a field that an algorithm filled, so that the mark survives an export."""


@dataclass(frozen=True)
class Catalogue:
    name: str
    table: Table
    columns: Columns

    @property
    def fields(self) -> dict[str, str]:
        """Each field's name, by its column's title."""
        keys = (self.columns.id, self.columns.file, self.columns.view)
        return {
            title: title.removesuffix(COMPUTED) for title in self.table.header if title not in keys
        }

    @property
    def notes(self) -> list[str]:
        dates = (
            (number, cells.get(self.columns.date or "", "")) for number, cells in self.table.rows
        )
        odd = [f'"{date}" (row {number})' for number, date in dates if is_unreadable(date)]
        some = ", ".join(odd[:5]) + ", …" * (len(odd) > 5)
        return [f"{counted(len(odd), 'date')} kept as text but not understood: {some}."] * bool(odd)


def _guess(part: str, table: Table, free: list[str]) -> str:
    candidates = named(part, free)
    if part == "file":  # whatever its name, a column of image names is the file column
        sample = [cells for _, cells in table.rows[:200]]
        filled = {name: [cells[name] for cells in sample if cells[name]] for name in free}
        names = [n for n in free if sum(map(has_image_suffix, filled[n])) > len(filled[n]) / 2]
        candidates = [name for name in candidates if name in names] + names + candidates
    return next(iter(candidates), "")


def _columns(table: Table, stated: Columns, remembered: Columns) -> Columns:
    chosen = {part: table.column(name) if name else name for part, name in vars(stated).items()}
    for part in ("id", "file", "view", "approximate", "date"):
        if chosen[part] is None:
            free = [name for name in table.header if name not in chosen.values()]
            chosen[part] = find(getattr(remembered, part) or "", free) or _guess(part, table, free)
    return Columns(**chosen)


def read_catalogue(
    name: str,
    read: Callable[[], bytes],
    stated: Columns,
    remembered: Columns,
    sheet: str | None = None,
) -> Catalogue:
    """Parts that are not stated go to the columns that played them before, else are guessed."""
    known = [column for column in (*astuple(stated), remembered.id) if column]

    def is_key(cell: str) -> bool:
        return bool(cell and (named("id", [cell]) or named("file", [cell]) or find(cell, known)))

    try:
        table = read_table(read(), is_key, sheet)
        columns = _columns(table, stated, remembered)
    except TableError as error:
        raise error.about(name) from error
    if columns.id and not columns.file:
        ids = [cells[columns.id] for _, cells in table.rows]
        if ids and all(map(has_image_suffix, ids)):
            columns = replace(columns, file=columns.id)
    return Catalogue(name, table, columns)
