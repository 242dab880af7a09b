"""Write what is claimed for a print, or was measured on it, to its record. Keep a search as one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from laidline.domain import measurable
from laidline.domain.actors import Role
from laidline.domain.collection import Columns
from laidline.domain.geometry import Scale
from laidline.domain.listing import Listing
from laidline.domain.measurements import number_text
from laidline.domain.names import checked_name
from laidline.domain.question import Question
from laidline.domain.records import Claim, Record
from laidline.domain.text import find, unused
from laidline.errors import LaidlineError
from laidline.store.files import sha256_of
from laidline.workflows.collections import date_change, edit, manage, uploads
from laidline.workflows.context import Context
from laidline.workflows.identify import claims, particulars
from laidline.workflows.measuring import properties, query_values

_NEW_DATE = "claimed date"
_NEW_MAKER = "paper maker"


@dataclass(frozen=True)
class Upload:
    """An image that was searched for, with what the user said of its scale."""

    name: str
    content: bytes
    scale: Scale


def references_for(ctx: Context, prints: Listing) -> list[Listing]:
    """Return the references that these prints could be set against. Real go with real."""
    kind = prints.collection.simulated
    suitable = [each for each in ctx.collections() if not each.of_prints and each.simulated == kind]
    return [ctx.listing(each.name) for each in suitable]


def _date_field(prints: Listing) -> str:
    return prints.collection.columns.date or unused(_NEW_DATE, prints.collection.fields)


def _claim_cells(
    ctx: Context, prints: Listing, date: str | None, maker: str | None
) -> dict[str, str]:
    cells: dict[str, str] = {}
    if date is not None:
        if date.strip():
            claims.claimed_years(date)
        columns = prints.collection.columns
        if not (columns.words and date.strip()):  # the catalogue's years would still count
            cells |= dict.fromkeys(columns.of_the_date, "")
        cells[_date_field(prints)] = date
        if columns.approximate:  # the date as typed says whether it is "circa"
            cells[columns.approximate] = ""
    if maker is not None:
        cells[particulars.maker_field_of(prints, references_for(ctx, prints)) or _NEW_MAKER] = maker
    return cells


def _measured_cells(
    prints: Listing, references: Listing, typed: Mapping[str, str]
) -> dict[str, str]:
    """A length is converted where the print's field states another unit."""
    cells = {}
    for each in query_values.read_query(references, typed):
        field = query_values.field_for(references, each.field, prints) or each.field
        cells[field] = each.text
        unit = properties.property_of(references, each.field).unit_of_length
        if unit and field in prints.collection.fields:
            wanted = (
                properties.property_of(prints, field).unit or measurable.name_and_unit(field)[1]
            )
            value = measurable.converted(float(each.text), unit, wanted)
            cells[field] = number_text(value) if math.isfinite(value) else f"{each.text} {unit}"
    return cells


def _write(ctx: Context, prints: Listing, record: Record, cells: Mapping[str, str]) -> None:
    name = prints.collection.name
    edit.edit(ctx, name, record, cells)
    date = _date_field(prints)
    if cells.get(date) and not prints.collection.columns.date:
        date_change.set_columns(ctx, name, Columns(date=date))


def set_claims(
    ctx: Context, prints: Listing, record: Record, date: str | None, maker: str | None
) -> None:
    """Change the claimed date and the paper's maker. None leaves one as it is."""
    _write(ctx, prints, record, _claim_cells(ctx, prints, date, maker))


def set_measurement(
    ctx: Context, prints: Listing, record: Record, references: Listing, field: str, text: str
) -> None:
    """Record one of the things that the references record, after reading it as a search would."""
    cells = _measured_cells(prints, references, {field: text})
    if not cells:
        raise LaidlineError("Give a value. To remove one, use Edit fields.")
    _write(ctx, prints, record, cells)


def require_prints(ctx: Context, collection: str) -> None:
    """Make a collection of prints if there is none of that name, and refuse one of references."""
    ctx.require(Role.EDITOR, "keep a print")
    found = ctx.find(collection)
    if found is None:
        manage.set_kind(ctx, manage.create(ctx, collection).name, of_prints=True)
    elif not found.of_prints:
        raise LaidlineError(f'"{found.name}" holds references. Choose a collection of prints.')


def _found_or_made(ctx: Context, collection: str, id: str, images: Sequence[Upload]) -> str:
    """Return the id as the collection spells it. An image is never kept under two prints."""
    prints = ctx.listing(collection)
    id = find(id, prints.records) or id
    holders = {sample.sha256: sample.record for sample in prints.samples}
    for upload in images:
        if (holder := holders.get(sha256_of(upload.content), id)) != id:
            raise LaidlineError(f"{upload.name} is kept already, with the print {holder}.")
    if id not in prints.records:
        record = Record(id, claims=(Claim(file="", view="", row=0),))  # as a row with its own id
        edit.write_fields(ctx, collection, [(record, {})], "Kept it as a print")
    return id


def keep_search(
    ctx: Context,
    collection: str,
    id: str,
    images: Sequence[Upload],
    references: Listing,
    question: Question,
) -> tuple[Record, list[str]]:
    """Keep one sheet's uploads and what was typed about it, as a new print or in an existing one.

    What the record says already is never overwritten. Returns it, and the fields where it differs.
    """
    id = checked_name(id, "print")
    require_prints(ctx, collection)
    id = _found_or_made(ctx, collection, id, images)
    for each in images:
        uploads.keep_upload(ctx, collection, each.name, each.content, references, each.scale, id)
    prints = ctx.listing(collection)
    record = prints.records[id]
    date = question.claimed_date.strip()
    known_date = prints.date_of(record)
    typed = _measured_cells(prints, references, question.measured)
    typed |= _claim_cells(
        ctx, prints, None if known_date else date or None, question.claimed_maker.strip() or None
    )
    differing = [name for name, text in typed.items() if record.fields.get(name, text) != text]
    _write(ctx, prints, record, {name: typed[name] for name in typed if name not in differing})
    if date and known_date not in ("", date):
        differing.append("date")
    return record, differing
