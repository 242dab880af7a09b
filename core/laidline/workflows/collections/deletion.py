"""Delete to the bin, bring back from it, and empty it."""

from collections.abc import Sequence

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.records import Record, Sample
from laidline.domain.text import counted, first_few, unused
from laidline.errors import NotFoundError
from laidline.store import (
    atlases,
    bin,
    collections,
    examinations,
    file_entries,
    history,
    judgements,
    models,
)
from laidline.store.files import remove
from laidline.store.workspace import Connection
from laidline.workflows.collections import recovery, reframe
from laidline.workflows.collections.adding import write
from laidline.workflows.context import Context
from laidline.workflows.measuring import old_cuts
from laidline.workflows.measuring.model_sources import names_a_hidden_model

WAIT_S = 3


def delete_collection(ctx: Context, name: str) -> None:
    """Move a collection, with all that it holds, to the bin."""
    ctx.require(Role.EDITOR, "delete a collection")
    collection = ctx.collection(name)
    label = f'The collection "{collection.name}"'
    with ctx.workspace.writing() as db:
        collections.update(db, collection.key)
        collections.set_binned(db, collection.key, True)
        bin.mark(db, collection.key, label, ctx.actor.name, "collection", collection.key)
        history.note(db, ctx.actor.name, collection.key, "Deleted the collection")


def _doomed(listing: Listing, keys: set[int], ids: set[str]) -> tuple[list[Record], list[Sample]]:
    """Return what goes with these images and records. A stand-in goes with its last image."""
    samples = [sample for sample in listing.samples if sample.key in keys or sample.record in ids]
    emptied = {sample.record for sample in samples}
    emptied -= {sample.record for sample in listing.samples if sample.key not in keys}
    records = [
        record
        for record in listing.records.values()
        if record.id in ids or (record.id in emptied and not record.has_own_id)
    ]
    return records, samples


def delete(
    ctx: Context, name: str, sample_keys: Sequence[int] = (), ids: Sequence[str] = ()
) -> None:
    """Delete images, or whole records. A record with an id of its own outlives its last image."""
    ctx.require(Role.EDITOR, "delete from a collection")
    with reframe.changing(ctx, name, WAIT_S) as listing:
        records, samples = _doomed(listing, set(sample_keys), set(ids))
        record_ids = [record.id for record in records]
        touched = list(dict.fromkeys([sample.record for sample in samples] + record_ids))
        if not touched:
            raise NotFoundError("That has already been deleted.")
        what = counted(len(samples), "image") if samples else counted(len(records), "record")
        label = f'{what} of "{listing.collection.name}": {first_few(touched, 3)}'
        key = listing.collection.key
        with ctx.workspace.writing() as db:
            history.note(db, ctx.actor.name, key, "Deleted", touched)
            bin.put(db, key, label, ctx.actor.name, records, samples)
            collections.update(db, key)


def binned(ctx: Context) -> list[bin.Entry]:
    """Return what this person may see of the bin, newest first."""
    ctx.require(Role.EDITOR, "see the bin")
    entries = bin.entries(ctx.workspace)
    if ctx.actor.collections is None:
        return entries
    examined = bin.examined_collections(ctx.workspace)
    visible = []
    for entry in entries:
        keys = [entry.collection, *examined.get(entry.target or 0, ())]
        if all(map(ctx.sees, keys)) and not names_a_hidden_model(ctx, entry.label):
            visible.append(entry)
    return visible


def _restore_collection(db: Connection, key: int) -> None:
    collections.set_binned(db, key, False)
    name = collections.get(db, key).name
    taken = [other.casefold() for other in collections.names(db, but=key)]
    suffix = unused(name.casefold(), taken).removeprefix(name.casefold())
    collections.update(db, key, name=name + suffix)


def _restore_row(ctx: Context, db: Connection, entry: bin.Entry, target: int) -> None:
    """Bring back a thing whose row stayed in its table."""
    if entry.kind == "examination":
        examinations.set_binned(db, target, False)
    elif entry.kind == file_entries.KIND:
        file_entries.set_binned(db, target, False)
    elif entry.kind == "model":
        models.restore(db, target)
    elif entry.kind == "collection":
        _restore_collection(db, target)
        history.note(db, ctx.actor.name, target, "Restored the collection")
    else:
        judgements.restore(db, target)
        collections.update(db, entry.collection)
        history.note(db, ctx.actor.name, entry.collection, f"Restored: {entry.label}")


def restore(ctx: Context, entry_key: int) -> None:
    """Bring an entry back from the bin."""
    entry = next((entry for entry in binned(ctx) if entry.key == entry_key), None)
    if entry is None:
        raise NotFoundError("That is no longer in the bin.")
    names = {collection.key: collection.name for collection in ctx.collections()}
    if entry.kind in (bin.CONTENTS, "assessment") and entry.collection not in names:
        raise NotFoundError("Its collection is in the bin too. Restore that first.")
    if entry.target is None:
        name = names[entry.collection]
        with reframe.changing(ctx, name):
            recovery.restore_contents(ctx, name, entry)
            write.hear_the_edition_again(ctx, name)
        old_cuts.catch_up(ctx)
        return
    with ctx.workspace.writing() as db:
        bin.remove(db, entry.key)
        _restore_row(ctx, db, entry, entry.target)


def empty_bin(ctx: Context) -> None:
    """Delete all that is in the bin, for good. Files that were added by link are never touched."""
    ctx.require(Role.OWNER, "empty the bin")
    ctx.workspace.require_writable()
    with (
        ctx.workspace.changing_images(wait_s=WAIT_S),
        ctx.workspace.lock("backup", WAIT_S),
        ctx.workspace.lock(old_cuts.LOCK, WAIT_S),
    ):
        with ctx.workspace.writing() as db:
            in_use = bin.empty(db)
        for name, path in list(ctx.workspace.files.stored()):
            if name not in in_use:
                remove(path)
        atlases.clear(ctx.workspace.files)
