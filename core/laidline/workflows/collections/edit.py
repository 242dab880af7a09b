"""Change records by hand."""

from collections.abc import Iterable, Mapping, Sequence

from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.domain.column import TAGS, tags_in
from laidline.domain.names import checked_name
from laidline.domain.records import Record
from laidline.domain.text import find, folded, tidy
from laidline.errors import LaidlineError
from laidline.store import collections, contents, history
from laidline.tables.cell_merge import edited_by_hand
from laidline.workflows.context import Context

MAX_CELL = 32_000
"""Under what a spreadsheet's cell holds, so that every export is whole."""
_NOT_FIELDS = ("id", "file", "view")


def _field_names(collection: Collection, typed: Iterable[str]) -> dict[str, str]:
    """Return the field that each typed name means, which is a new one if need be."""
    names: dict[str, str] = {}
    for text in typed:
        known = find(text, collection.fields)
        if known is None and folded(text) in _NOT_FIELDS:
            raise LaidlineError(f'"{text}" is not a field. Choose another name.')
        names[text] = known or find(text, names.values()) or checked_name(text, "field")
    return names


def write_fields(
    ctx: Context,
    collection: str,
    edits: Sequence[tuple[Record, Mapping[str, str]]],
    what: str,
) -> None:
    """Set some fields of some records, and note `what` in their history.

    Each record must be as it was read, or `ConflictError` is raised and nothing is saved.
    """
    ctx.require(Role.EDITOR, "edit a record")
    key = ctx.collection(collection).key
    if any(len(value) > MAX_CELL for _, cells in edits for value in cells.values()):
        raise LaidlineError(f"A field holds at most {MAX_CELL:,} characters.")
    typed = dict.fromkeys(name for _, cells in edits for name in cells)
    with ctx.workspace.writing() as db:
        current = collections.get(db, key)
        names = _field_names(current, typed)
        records = []
        for record, cells in edits:
            values = {names[name]: tidy(value) for name, value in cells.items()}
            records.append(edited_by_hand(record, values))
        contents.put_records(db, key, records)
        collections.update(db, key, fields=tuple(dict.fromkeys((*current.fields, *names.values()))))
        history.note(db, ctx.actor.name, key, what, [record.id for record in records])


def edit(ctx: Context, collection: str, record: Record, cells: Mapping[str, str]) -> bool:
    """Set some fields of one record, and return whether that changed any of them."""
    changed = {}
    lines = []
    for name, value in cells.items():
        before = record.fields.get(name, "")
        if tidy(value) != before:
            changed[name] = value
            lines.append(f'{name}: "{before}" to "{tidy(value)}"')
    if changed:
        write_fields(ctx, collection, [(record, changed)], f"Changed {'; '.join(lines)}")
    return bool(changed)


def tag(
    ctx: Context, collection: str, ids: Sequence[str], label: str, *, remove: bool = False
) -> None:
    """Add a tag to some records, or take it off them."""
    ctx.require(Role.EDITOR, "tag a record")
    label = checked_name(label, "tag")
    if ";" in label:
        raise LaidlineError("A semicolon separates tags, so a tag cannot hold one.")
    listing = ctx.listing(collection)
    name = find(TAGS, listing.collection.fields) or TAGS
    records = [listing.records[id] for id in dict.fromkeys(ids) if id in listing.records]
    edits = []
    for record in records:
        tags = tags_in(record.fields.get(name, ""))
        others = [each for each in tags if folded(each) != folded(label)]
        if not remove:
            edits.append((record, {name: "; ".join([*others, label])}))
        elif others != tags:
            edits.append((record, {name: "; ".join(others)}))
    if remove and not edits:
        raise LaidlineError(f'None of these has the tag "{label}".')
    verb = "Removed" if remove else "Added"
    write_fields(ctx, collection, edits, f'{verb} the tag "{label}"')
