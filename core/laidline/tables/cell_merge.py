"""Bring a source's cells into a record, so that they only add to it or correct it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeVar

from laidline.domain.column import TAGS, tags_in
from laidline.domain.filenames import view_of
from laidline.domain.records import Record
from laidline.domain.text import folded
from laidline.tables.catalogue import Row

T = TypeVar("T")


class Effect(Enum):
    """What becomes of a cell that differs from its record."""

    FILLS = auto()
    CORRECTS = auto()
    EDIT_STAYS = auto()
    """The record's value was typed by hand."""
    CORRECTION_STAYS = auto()
    """The spreadsheet repeats what it said before another one corrected it."""
    OWN_STAYS = auto()
    """Another lab's edition has news of a value that a spreadsheet gave here."""


@dataclass(frozen=True, kw_only=True)
class Change:
    """A field whose value in the catalogue is not the one in the record."""

    id: str
    field: str
    now: str
    catalogue: str
    effect: Effect

    @property
    def is_held_back(self) -> bool:
        """Whether the record keeps its value."""
        return self.effect not in (Effect.FILLS, Effect.CORRECTS)


def shared_cells(rows: Sequence[Row]) -> dict[str, str] | None:
    """Return the cells of the rows of one record, or None if they disagree.

    Rows for different views may leave blank what another gives. Other rows must agree in full.
    """
    if len(rows) == 1:
        return dict(rows[0].cells)
    views = {folded(row.claim.view) or view_of(row.claim.file) for row in rows}
    cells = {}
    for name in rows[0].cells:
        values = [row.cells[name] for row in rows]
        if len(views) == len(rows):
            values = [value for value in values if value]
        if len(set(map(folded, values))) > 1:
            return None
        cells[name] = next(iter(values), "")
    return cells


def contradicted(record: Record, cells: Mapping[str, str]) -> list[str]:
    """Return the fields for which the record and the cells both have a value, but not the same."""
    return [
        name
        for name, value in cells.items()
        if value
        and name in record.fields
        and folded(value) not in (folded(record.fields[name]), folded(record.edited.get(name, "")))
    ]


def _filled(fields: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value}


def followed(here: T, earlier: T, later: T) -> T:
    """Return the later value, unless the earlier one has been changed here."""
    return later if here == earlier else here


def merged(
    record: Record,
    cells: Mapping[str, str],
    *,
    said_before: Mapping[str, str],
    may_erase: bool,
    overwrite_edits: bool,
    is_from_another_lab: bool = False,
) -> tuple[Record, list[Change]]:
    """Return the record after a source has spoken, and each cell that differed from it.

    `said_before` holds what the same source said last time. A blank cell says nothing, unless
    `may_erase` is set and the record's value is the one that this cell used to hold. Another lab
    corrects only what it said itself.
    """
    fields = dict(record.fields)
    edited = dict(record.edited)
    changes = []
    for name, value in cells.items():
        now = fields.get(name, "")
        if value == now:
            continue
        is_withdrawn = may_erase and name not in edited and said_before.get(name) == now
        if not value and not is_withdrawn and not (overwrite_edits and name in edited):
            continue
        if name in edited and not overwrite_edits:
            effect = Effect.EDIT_STAYS
            edited[name] = value
        elif now and said_before.get(name) == value and not overwrite_edits:
            effect = Effect.CORRECTION_STAYS
        elif now and is_from_another_lab and said_before.get(name) != now and not overwrite_edits:
            effect = Effect.OWN_STAYS
        else:
            effect = Effect.CORRECTS if now else Effect.FILLS
            fields[name] = value
            edited.pop(name, None)
        changes.append(Change(id=record.id, field=name, now=now, catalogue=value, effect=effect))
    return replace(record, fields=_filled(fields), edited=edited), changes


def edited_by_hand(record: Record, cells: Mapping[str, str]) -> Record:
    """Return the record with these values, marked so that no catalogue overwrites them."""
    fields = dict(record.fields)
    edited = dict(record.edited)
    for name, value in cells.items():
        from_catalogue = edited.setdefault(name, fields.get(name, ""))
        if value == from_catalogue:
            del edited[name]
        fields[name] = value
    return replace(record, fields=_filled(fields), edited=edited)


def typed_in(record: Record) -> dict[str, str]:
    """Return the values that were typed by hand. One that was cleared is empty."""
    return {name: record.fields.get(name, "") for name in record.edited}


def as_catalogued(record: Record) -> dict[str, str]:
    """Return what catalogues have said of a record, whatever was typed over that."""
    return _filled({**record.fields, **record.edited})


def may_be_one(present: Record, earlier: Record) -> bool:
    """Return whether two records that had the same image can be one paper.

    They cannot if their catalogues gave them other ids and other values: the image was misplaced.
    """
    if present.id == earlier.id or not (present.has_own_id and earlier.has_own_id):
        return True
    return not contradicted(present, as_catalogued(earlier))


def own_part(record: Record) -> Record:
    """Return a record without the values that are only another lab's. The rest count as typed."""
    if record.received is None:
        return record
    said = record.received.cells
    own = {n: v for n, v in record.fields.items() if v != said.get(n) or n in record.edited}
    return replace(record, fields=own, edited={n: said.get(n, "") for n in (*own, *record.edited)})


def clashes(first: Record, second: Record) -> list[str]:
    """Return the fields in which `united` would have to drop one of two equal voices."""
    return [
        name
        for name in contradicted(first, second.fields)
        if folded(name) != TAGS and (name in first.edited) == (name in second.edited)
    ]


def united(first: Record, second: Record) -> Record:
    """Return the first record with all that the second adds. What was typed by hand wins."""
    fields = {**second.fields, **first.fields}
    edited = dict(first.edited)
    for name, from_catalogue in second.edited.items():
        if name not in first.edited:
            fields[name] = second.fields.get(name, "")
            edited[name] = first.fields.get(name, from_catalogue)
    for name in fields:
        if folded(name) == TAGS and name in first.fields and name in second.fields:
            tags = tags_in(first.fields[name]) + tags_in(second.fields[name])
            fields[name] = "; ".join(dict.fromkeys(tags))
    return replace(
        first,
        fields=_filled(fields),
        edited=edited,
        claims=tuple(dict.fromkeys((*first.claims, *second.claims))),
        id_from_file=bool(first.claims or second.claims)
        and not (first.has_own_id or second.has_own_id),
        merged_keys=tuple(dict.fromkeys((*first.keys, *second.keys)))[1:],
        received=first.received or second.received,
    )
