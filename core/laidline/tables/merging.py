"""Bring a catalogue's rows into records without losing what was edited by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from laidline.domain.filenames import view_of
from laidline.domain.records import Claim, Record
from laidline.domain.text import folded
from laidline.tables.joining import listed


@dataclass(frozen=True)
class Row:
    claim: Claim
    cells: Mapping[str, str]


@dataclass(frozen=True)
class Change:
    """A field whose value in the catalogue is not the one in the record."""

    id: str
    field: str
    now: str
    catalogue: str
    kept: bool
    """The record's value was edited by hand, and stays."""


def shared_cells(rows: Sequence[Row]) -> dict[str, str] | None:
    """The fields of the rows that share an id, or None if they cannot be one record.

    Rows for different views may leave blank what another gives. Other rows must agree in full.
    """
    if len(rows) == 1:
        return dict(rows[0].cells)
    views = {folded(row.claim.view) or view_of(row.claim.file) for row in rows}
    cells = {}
    for name in rows[0].cells:
        values = [row.cells[name] for row in rows if row.cells[name] or len(views) < len(rows)]
        if len(set(map(folded, values))) > 1:
            return None
        cells[name] = next(iter(values), "")
    return cells


def duplicate_message(id: str, rows: Sequence[Row]) -> str:
    return (
        f'{listed(row.claim.row for row in rows)} have the same id, "{id}", but differ, so they '
        "were left out. Give each its own id, or make them agree."
    )


def merged(
    record: Record, cells: Mapping[str, str], *, overwrite_edits: bool
) -> tuple[Record, list[Change]]:
    """The record after the catalogue has spoken. Fields it has no column for stay as they are."""
    fields, edited, changes = dict(record.fields), dict(record.edited), []
    for name, value in cells.items():
        now = fields.get(name, "")
        kept = name in edited and value != now and not overwrite_edits
        if value != now and (record.revision or kept):
            changes.append(Change(record.id, name, now, value, kept))
        if kept:
            edited[name] = value
        else:
            fields[name] = value
            edited.pop(name, None)
    return replace(record, fields={k: v for k, v in fields.items() if v}, edited=edited), changes


def edited_by_hand(record: Record, cells: Mapping[str, str]) -> Record:
    fields, edited = dict(record.fields), dict(record.edited)
    for name, value in cells.items():
        if edited.setdefault(name, fields.get(name, "")) == value:
            del edited[name]
        fields[name] = value
    return replace(record, fields={k: v for k, v in fields.items() if v}, edited=edited)
