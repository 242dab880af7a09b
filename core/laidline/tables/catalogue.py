"""A table read as a catalogue: which column has which role."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from urllib.parse import unquote

from laidline.domain.collection import DATE_ROLES, Columns
from laidline.domain.column_names import named
from laidline.domain.date_columns import NONE, Choice, DateColumns
from laidline.domain.date_titles import date_title
from laidline.domain.filenames import has_image_suffix, path_in
from laidline.domain.records import Claim
from laidline.domain.text import find, folded
from laidline.errors import TableError
from laidline.tables.table import Table, read_table, sheet_names

COMPUTED = " (computed)"
"""Ends the title of a field that an algorithm filled, so that the mark survives an export."""
GROUP_TITLES = ("paper group (from Groups)", "paper group decided by (from Groups)")
"""An export's columns for the saved groups. They are never imported: as fields they would go out
of date, and reach packs and links that the groups are kept from."""
ROWS_SAMPLED = 200


@dataclass(frozen=True, kw_only=True)
class Row:
    """One row of a catalogue: its id, what it says of its image, and its cells by field."""

    id: str
    claim: Claim
    cells: Mapping[str, str]


@dataclass(frozen=True)
class Catalogue:
    """A table with the roles of its columns, read for a collection that has `known_fields`."""

    name: str
    table: Table
    columns: Columns
    known_fields: Sequence[str] = ()
    lab_date: str = ""
    """The column that is titled like the papers' date, but holds the days of a lab's work."""
    rivals: tuple[str, ...] = ()
    """Columns that could each be the date, so that none was taken."""

    @property
    def file_name(self) -> str:
        """Its name without a folder, under which all that it says is kept."""
        return self.name.rpartition("/")[2]

    @cached_property
    def fields(self) -> dict[str, str]:
        """Each field's name by its column's title, spelt as the collection spells it."""
        keys = (self.columns.id, self.columns.file, self.columns.view)
        spellings = {folded(name): name for name in self.known_fields}
        fields = {}
        for title in self.table.header:
            if title not in (*keys, *GROUP_TITLES):
                name = title.removesuffix(COMPUTED)
                if title == self.lab_date:
                    name = f"{title} ({self.file_name})"
                fields[title] = spellings.get(folded(name), name)
        return fields

    @property
    def computed(self) -> list[str]:
        """The fields that are marked as filled by an algorithm."""
        return [name for title, name in self.fields.items() if title.endswith(COMPUTED)]

    @cached_property
    def rows(self) -> list[Row]:
        """Every row, in the order of the table."""
        return [self._row(number, cells) for number, cells in self.table.rows]

    def _row(self, number: int, cells: Mapping[str, str]) -> Row:
        file_title = self.columns.file or ""
        link = self.table.links.get(file_title, {}).get(number, "")
        claim = Claim(
            file=_file_named(cells.get(file_title, ""), link),
            view=cells.get(self.columns.view or "", ""),
            row=number,
        )
        return Row(
            id=cells.get(self.columns.id or "", ""),
            claim=claim,
            cells={name: cells[title] for title, name in self.fields.items()},
        )


def _file_named(text: str, link: str) -> str:
    """Return the path that a cell means. Its link counts where its text is only a label."""
    path = path_in(text)
    target = path_in(link)
    if target == link:  # a relative link has no scheme, but is escaped like any address
        target = unquote(link)
    return target if has_image_suffix(target) and not has_image_suffix(path) else path


def _holds_images(table: Table, title: str) -> bool:
    links = table.links.get(title, {})
    paths = [
        _file_named(cells[title], links.get(number, ""))
        for number, cells in table.rows[:ROWS_SAMPLED]
        if cells[title]
    ]
    return sum(map(has_image_suffix, paths)) > len(paths) / 2


def _holds_flags(table: Table, title: str) -> bool:
    """Return whether a column may say yes or no: it holds no number but 0 and 1."""
    numbers = {cells[title] for _, cells in table.rows if cells[title][:1].isdecimal()}
    return numbers <= {"0", "1", "0.0", "1.0", "0,0", "1,0"}


def _candidates(
    role: str, table: Table, free: list[str], remembered: Columns, known_fields: Sequence[str]
) -> list[str]:
    """Return the titles that may have a role, the likeliest first.

    In a later spreadsheet, a guess never takes a role from one column or gives it to a field.
    """
    is_first = not known_fields
    known = set(map(folded, known_fields))
    new = [title for title in free if folded(title) not in known]
    if role == "id":
        return named(role, new) + named(role, free)
    if role == "file":  # whatever its title, a column of image names is the file column
        by_cells = [title for title in new if _holds_images(table, title)]
        by_title = named(role, new)
        return [title for title in by_title if title in by_cells] + by_cells + by_title
    if role == "view":  # in a sheet of measurements, `side` is the side that was measured
        return [title for title in named(role, new) if is_first or folded(title) == "view"]
    if getattr(remembered, role) is not None:
        return []
    # The mark of an approximate date. In a sheet of measurements, `Ca` is calcium.
    has_date = is_first or any(map(date_title, free)) or find(remembered.date or "", free)
    return [title for title in named(role, free) if has_date and _holds_flags(table, title)]


def _dates(table: Table, free: list[str], stated: Columns, remembered: Columns) -> Choice:
    """Return the columns of the date: as stated, or as before, or as marked, or else guessed."""
    guesses = DateColumns(free, [cells for _, cells in table.rows])
    if stated.date is not None:
        choice = Choice(guesses.with_years(stated.date) if stated.date else NONE)
    elif remembered.date is not None:
        choice = Choice(
            Columns(**{r: find(getattr(remembered, r) or "", free) for r in DATE_ROLES})
        )
    elif table.roles:
        choice = Choice(Columns(**{role: table.roles.get(role) for role in DATE_ROLES}))
    else:
        choice = guesses.best()
    found = choice.columns
    first = found.first_year if stated.first_year is None else stated.first_year
    last = found.last_year if stated.last_year is None else stated.last_year
    date = stated.date if stated.date and not first else found.words or first
    columns = Columns(date=date or "", first_year=first or None, last_year=last or None)
    return Choice(columns, () if date else choice.rivals)


def _columns(
    table: Table, stated: Columns, remembered: Columns, known_fields: Sequence[str]
) -> tuple[Columns, tuple[str, ...]]:
    """Return the role of each column, and those that could each be the date."""
    chosen = {role: table.column(title) if title else title for role, title in vars(stated).items()}
    for role in ("id", "file", "view", "approximate"):
        if chosen[role] is not None:
            continue
        free = [title for title in table.header if title not in chosen.values()]
        is_settled = role == "approximate" and remembered.approximate is not None
        if table.roles and not is_settled:
            chosen[role] = table.roles.get(role, "")
            continue
        as_before = find(getattr(remembered, role) or "", free)
        guesses = [as_before] if as_before else []
        guesses += _candidates(role, table, free, remembered, known_fields)
        chosen[role] = next(iter(guesses), "")
    if stated.id is None and chosen["file"] and _is_field(chosen["id"], remembered, known_fields):
        chosen["id"] = ""
    taken = [title for role, title in chosen.items() if role not in DATE_ROLES]
    free = [title for title in table.header if title not in taken]
    dates = _dates(table, free, Columns(**chosen), remembered)
    chosen |= {role: getattr(dates.columns, role) for role in DATE_ROLES}
    return Columns(**chosen), dates.rivals


def _is_field(title: str, remembered: Columns, known_fields: Sequence[str]) -> bool:
    return bool(find(title, known_fields)) and folded(title) != folded(remembered.id or "")


def _key_test(stated: Columns, remembered: Columns) -> Callable[[str], bool]:
    """Return a test of whether a cell is the title of an id or a file column."""
    known = {folded(title) for title in (*astuple(stated), remembered.id) if title}

    def is_key(cell: str) -> bool:
        return bool(
            cell and (folded(cell) in known or named("id", [cell]) or named("file", [cell]))
        )

    return is_key


def sheets_in(name: str, read: Callable[[], bytes], remembered: Columns) -> list[str]:
    """Return a workbook's sheets, the one most like a catalogue first. A text file has none."""
    try:
        return sheet_names(read(), _key_test(Columns(), remembered))
    except TableError as error:
        raise error.about(name) from error


def read_catalogue(
    name: str,
    read: Callable[[], bytes],
    stated: Columns,
    remembered: Columns,
    sheet: str | None = None,
    known_fields: Sequence[str] = (),
    encoding: str | None = None,
) -> Catalogue:
    """Read a catalogue. A role that is not stated stays with its column, or else is guessed."""
    try:
        table = read_table(read(), _key_test(stated, remembered), sheet, encoding)
        columns, rivals = _columns(table, stated, remembered, known_fields)
    except TableError as error:
        raise error.about(name) from error
    table = table.as_shown([columns.id, columns.file])
    if columns.id and not columns.file:
        ids = [path_in(cells[columns.id]) for _, cells in table.rows]
        if ids and all(map(has_image_suffix, ids)):
            columns = replace(columns, file=columns.id)
    return Catalogue(name, table, columns, known_fields, rivals=rivals)
