"""Change records by hand."""

from collections.abc import Mapping, Sequence

from laidline.domain.actors import Role
from laidline.domain.column import TAGS, tags_in
from laidline.domain.names import checked_name
from laidline.domain.records import Record
from laidline.domain.text import find, folded, tidy
from laidline.errors import LaidlineError
from laidline.store import collections, contents, history
from laidline.tables.merging import edited_by_hand
from laidline.workflows.context import Context

MAX_CELL = 32_000
"""Under what a spreadsheet's cell holds, so that every export is whole."""


def write_fields(
    ctx: Context,
    collection: str,
    edits: Sequence[tuple[Record, Mapping[str, str]]],
    what: str,
    *,
    computed: bool = False,
) -> None:
    """Each record must be as it was read, or `ConflictError` is raised and nothing is saved."""
    ctx.require(Role.EDITOR, "edit a record")
    key = ctx.collection(collection).key
    if any(len(value) > MAX_CELL for _, cells in edits for value in cells.values()):
        raise LaidlineError(f"A field holds at most {MAX_CELL:,} characters.")
    with ctx.workspace.writing() as db:
        current = collections.get(db, key)
        fields, names = list(current.fields), {}
        for typed in dict.fromkeys(name for _, cells in edits for name in cells):
            names[typed] = find(typed, fields) or checked_name(typed, "field")
            if names[typed] not in fields:
                if folded(typed) in ("id", "file", "view"):
                    raise LaidlineError(f'"{typed}" is not a field. Choose another name.')
                fields.append(names[typed])
            elif computed and names[typed] not in current.computed:
                raise LaidlineError(
                    f'"{names[typed]}" holds what people entered. Choose a new name.'
                )
        records = [edited_by_hand(r, {names[n]: tidy(v) for n, v in c.items()}) for r, c in edits]
        contents.put_records(db, key, records)
        marked = dict.fromkeys((*current.computed, *(names.values() if computed else ())))
        collections.update(db, key, fields=tuple(fields), computed=tuple(marked))
        history.note(db, ctx.actor.name, key, what, [record.id for record in records])


def edit(ctx: Context, collection: str, record: Record, cells: Mapping[str, str]) -> None:
    changed = {name: v for name, v in cells.items() if tidy(v) != record.fields.get(name, "")}
    what = "; ".join(
        f'{n}: "{record.fields.get(n, "")}" to "{tidy(v)}"' for n, v in changed.items()
    )
    if changed:
        write_fields(ctx, collection, [(record, changed)], f"Changed {what}")


def tag(
    ctx: Context, collection: str, ids: Sequence[str], label: str, *, remove: bool = False
) -> None:
    label, listing = checked_name(label, "tag"), ctx.listing(collection)
    if ";" in label:
        raise LaidlineError("A semicolon separates tags, so a tag cannot hold one.")
    name, edits = find(TAGS, listing.collection.fields) or TAGS, []
    for record in (listing.records[id] for id in dict.fromkeys(ids) if id in listing.records):
        others = [t for t in tags_in(record.fields.get(name, "")) if folded(t) != folded(label)]
        edits.append((record, {name: "; ".join(others if remove else [*others, label])}))
    write_fields(ctx, collection, edits, f'{"Removed" if remove else "Added"} the tag "{label}"')
