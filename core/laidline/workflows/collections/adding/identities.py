"""Decide what a later spreadsheet's ids mean: the collection's records, or its own numbering."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace

from laidline.domain.collection import Collection
from laidline.domain.column_names import maker_field, named
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.domain.text import find, folded
from laidline.tables.catalogue import Catalogue, Row
from laidline.tables.cell_merge import contradicted
from laidline.workflows.collections.adding.draft import Draft
from laidline.workflows.collections.adding.named_images import Match


def _is_same_number(first: str, second: str) -> bool:
    """Return whether a spreadsheet program could have made one of the other, as 7 of 007."""
    if not all(text.replace(".", "", 1).isdecimal() for text in (first, second)):
        return False
    return float(first) == float(second) and len(first) < len(second)


def _is_running(ids: Sequence[str]) -> bool:
    """Return whether the ids only count the rows."""
    if not ids or not all(id.isdecimal() and len(id) < 10 and id == str(int(id)) for id in ids):
        return False
    numbers = sorted(set(map(int, ids)))
    is_unbroken = numbers[-1] - numbers[0] == len(numbers) - 1
    return is_unbroken and (numbers[0] <= 1 or len(numbers) > 2)


def holders(draft: Draft, match: Match) -> list[Record]:
    """Return the records that hold the images of a row, each once."""
    found = filter(None, map(draft.holder, match.files))
    return list({record.id: record for record in found}.values())


def respell(draft: Draft, matches: Sequence[Match]) -> None:
    """Give each row the collection's spelling of its id, so that `17a` speaks of `17A`."""
    in_the_sheet = {match.row.id for match in matches}
    spellings = defaultdict(list)
    for record in draft.records.values():
        if record.claims and record.id not in in_the_sheet:
            spellings[folded(record.id)].append(record.id)
    for match in matches:
        id = match.row.id
        if id in draft.records and draft.records[id].claims:
            continue
        alike = spellings.get(folded(id)) or [
            record.id
            for record in holders(draft, match)
            if record.has_own_id and _is_same_number(id, record.id)
        ]
        if len(alike) == 1:
            match.row = replace(match.row, id=alike[0])


def is_new_edition(catalogue: Catalogue, collection: Collection) -> bool:
    """Return whether it is the catalogue again, as opposed to a sheet of measurements.

    It then has the same column of ids, and either the catalogue's chief fields or no field at all.
    """
    is_export = bool(catalogue.table.roles) or catalogue.table.header[:3] == ["id", "file", "view"]
    if not is_export and folded(catalogue.columns.id or "") != folded(collection.columns.id or ""):
        return False
    names = set(catalogue.fields.values())
    chief = {*collection.fields[:1], maker_field(collection.fields), collection.columns.date}
    has_most = len(names.intersection(collection.fields)) > len(collection.fields) / 2
    return not names or bool(names & chief) or has_most


def _agreement(record: Record, row: Row) -> int:
    """Return how many more of a row's cells agree with a record than contradict it."""
    shared = [name for name, value in row.cells.items() if value and name in record.fields]
    return len(shared) - 2 * len(contradicted(record, row.cells))


def has_own_numbering(
    catalogue: Catalogue,
    collection: Collection,
    draft: Draft,
    matches: Sequence[Match],
    numbered_before: Container[tuple[str, str]],
) -> bool:
    """Return whether a spreadsheet's ids are its own, so that only its files say what it means.

    `numbered_before` holds each record's id with the numbers that such sheets have given it.
    """
    is_running = _is_running([match.row.id for match in matches])
    agreeing = 0
    differing: list[tuple[Row, Record]] = []
    for match in matches:
        known = holders(draft, match)
        if match.waiting and (is_running or not match.files):
            known = [draft.records[match.waiting]]
        for record in known:
            if record.id == match.row.id:
                agreeing += 1
            elif record.has_own_id or (record.claims and is_running):
                differing.append((match.row, record))
    if not differing:
        return False
    if catalogue.columns.id == catalogue.columns.file:
        return True
    if any((record.id, row.id) in numbered_before for row, record in differing):
        return True
    for row, by_file in differing:
        by_id = draft.records.get(row.id)
        if by_id and _agreement(by_id, row) > max(_agreement(by_file, row), 0):
            return False  # its cells are those of the record that its id names
    brings_columns = not set(catalogue.fields.values()) <= set(collection.fields)
    only_corrects = is_new_edition(catalogue, collection) and not brings_columns
    if is_running:
        return not (only_corrects and agreeing)
    return not (only_corrects or agreeing)


def _holds_the_ids(catalogue: Catalogue, title: str, known_ids: set[str]) -> bool:
    """Return whether each cell of a column is an id. Numbers may be so by chance."""
    cells = [cells[title] for _, cells in catalogue.table.rows]
    if not cells or not known_ids.issuperset(map(folded, cells)):
        return False
    is_named_so = named("id", [title, f"{title} id"])
    are_names = len(set(cells)) == len(cells) and not any(map(str.isdecimal, cells))
    return bool(is_named_so) or (are_names and not catalogue.columns.id)


def with_the_records_ids(catalogue: Catalogue, listing: Listing) -> Catalogue:
    """Return a catalogue keyed by the column that holds the records' ids, whatever its title.

    This is for a sheet that has no id or file column, or whose `ID` only counts its rows.
    """
    if catalogue.columns.file or not listing.records:
        return catalogue
    counting = [str(number) for number in range(1, len(catalogue.rows) + 1)]
    if catalogue.columns.id and [row.id for row in catalogue.rows] != counting:
        return catalogue
    known_ids = set(map(folded, listing.records))
    fields = set(listing.collection.fields)
    new = [title for title, name in catalogue.fields.items() if name not in fields]
    found = [title for title in new if _holds_the_ids(catalogue, title, known_ids)]
    if len(found) != 1:
        return catalogue
    table = catalogue.table.as_shown(found)
    return replace(catalogue, table=table, columns=replace(catalogue.columns, id=found[0]))


def key_field(catalogue: Catalogue, collection: Collection) -> str | None:
    """Return the field by which a spreadsheet names its records, if that is not the id."""
    title = catalogue.columns.id
    if not title or catalogue.columns.file or folded(title) == folded(collection.columns.id or ""):
        return None
    return find(title, collection.fields)


def rows_by_field(draft: Draft, rows: Sequence[Row], name: str) -> tuple[list[Row], list[str]]:
    """Return a row for each record that holds its key in this field, and the rows' problems."""
    ids_by_value = defaultdict(list)
    for record in draft.records.values():
        ids_by_value[folded(record.fields.get(name, ""))].append(record.id)
    found = []
    problems = []
    for row in rows:
        ids = ids_by_value.get(folded(row.id), [])
        found += [replace(row, id=id) for id in ids]
        if not ids:
            problems.append(
                f'row {row.claim.row}: no record has "{row.id}" as its "{name}", so it was left '
                "out."
            )
    return found, problems
