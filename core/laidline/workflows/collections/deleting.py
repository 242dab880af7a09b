"""Delete to the bin, bring back from it, and empty it."""

from collections.abc import Sequence
from dataclasses import replace

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.domain.text import counted, unused
from laidline.errors import ConflictError, NotFoundError
from laidline.store import bin, collections, contents, examinations, history, judgements
from laidline.store.workspace import explained
from laidline.workflows.collections.reframe import recut
from laidline.workflows.context import Context

WAIT_S = 3


def delete_collection(ctx: Context, name: str) -> None:
    ctx.require(Role.EDITOR, "delete a collection")
    collection = ctx.collection(name)
    with ctx.workspace.writing() as db:
        collections.update(db, collection.key)
        collections.set_binned(db, collection.key, True)
        label = f'The collection "{collection.name}"'
        bin.mark(db, collection.key, label, ctx.actor.name, "collection", collection.key)
        history.note(db, ctx.actor.name, collection.key, "Deleted the collection")


def delete(
    ctx: Context, name: str, sample_keys: Sequence[int] = (), ids: Sequence[str] = ()
) -> None:
    """Delete images, or whole records. A record with an id of its own outlives its last image."""
    ctx.require(Role.EDITOR, "delete from a collection")
    with explained(ctx.workspace.root), ctx.workspace.lock("images", WAIT_S):
        listing, keys, whole = ctx.listing(name), set(sample_keys), set(ids)
        samples = [s for s in listing.samples if s.key in keys or s.record in whole]
        left = {s.record for s in listing.samples if s.key not in keys}
        whole |= {
            s.record
            for s in samples
            if s.record not in left and listing.is_named_by_file(listing.records[s.record])
        }
        records = [record for record in listing.records.values() if record.id in whole]
        touched = list(dict.fromkeys([s.record for s in samples] + [r.id for r in records]))
        if not touched:
            raise NotFoundError("That has already been deleted.")
        what = counted(len(samples), "image") if samples else counted(len(records), "record")
        some = ", ".join(touched[:3]) + "…" * (len(touched) > 3)
        label = f'{what} of "{listing.collection.name}": {some}'
        key = listing.collection.key
        with ctx.workspace.writing() as db:
            contents.put_records(db, key, records)  # fails if one was edited meanwhile
            contents.remove(db, key, [r.id for r in records], [s.key for s in samples])
            bin.put(db, key, label, ctx.actor.name, (records, samples))
            collections.update(db, key)
            history.note(db, ctx.actor.name, key, "Deleted", touched)


def binned(ctx: Context) -> list[bin.Entry]:
    ctx.require(Role.EDITOR, "see the bin")
    return [entry for entry in bin.entries(ctx.workspace) if ctx.sees(entry.collection)]


def _restore_collection(ctx: Context, entry: bin.Entry) -> None:
    with ctx.workspace.writing() as db:
        bin.remove(db, entry.key)
        collections.set_binned(db, entry.collection, False)
        name = collections.get(db, entry.collection).name
        taken = [other.casefold() for other in collections.names(db, but=entry.collection)]
        suffix = unused(name.casefold(), taken).removeprefix(name.casefold())
        collections.update(db, entry.collection, name=name + suffix)
        history.note(db, ctx.actor.name, entry.collection, "Restored the collection")


def _restore_assessment(ctx: Context, entry: bin.Entry, assessment: int) -> None:
    with ctx.workspace.writing() as db:
        before = judgements.names(db, entry.collection)
        bin.remove(db, entry.key)
        judgements.set_binned(db, assessment, False)
        if len(judgements.names(db, entry.collection)) == len(before):
            raise ConflictError("Other judgements have that name now. Delete those first.")
        history.note(db, ctx.actor.name, entry.collection, f"Restored: {entry.label}")


def _restore_contents(ctx: Context, entry: bin.Entry, listing: Listing) -> None:
    records, samples = bin.things(ctx.workspace, entry.key)
    keys = {sample.key for sample in samples}
    files = {sample.file for sample in listing.samples if sample.key not in keys}
    clashes = [r.id for r in records if r.id in listing.records] + [
        s.file for s in samples if s.file in files
    ]
    if clashes:
        raise ConflictError(f'"{clashes[0]}" has been added again since. Delete that one first.')
    replaced = [sample for sample in listing.samples if sample.key in keys]
    homes = {sample.key: sample.record for sample in replaced}
    samples = [replace(sample, record=homes.get(sample.key, sample.record)) for sample in samples]
    ids = {record.id for record in records} | set(listing.records)
    records += [Record(id) for id in dict.fromkeys(s.record for s in samples) if id not in ids]
    if frame := listing.collection.frame:  # the window or the scale may have changed since
        samples = [recut(ctx, sample, frame) for sample in samples]
    key, who = entry.collection, ctx.actor.name
    with ctx.workspace.writing() as db:
        bin.remove(db, entry.key)
        for sample in replaced:
            bin.put(db, key, f"The later version of {sample.file}", who, ([], [sample]))
        contents.put_records(db, key, [replace(record, revision=0) for record in records])
        contents.put_samples(db, key, samples)
        collections.update(db, key)
        history.note(db, who, key, f"Restored: {entry.label}")


def restore(ctx: Context, entry_key: int) -> None:
    entry = next((entry for entry in binned(ctx) if entry.key == entry_key), None)
    if entry is None:
        raise NotFoundError("That is no longer in the bin.")
    if entry.kind == "collection":
        return _restore_collection(ctx, entry)
    if entry.kind == "examination" and entry.target is not None:
        with ctx.workspace.writing() as db:
            bin.remove(db, entry.key)
            return examinations.set_binned(db, entry.target, False)
    names = {collection.key: collection.name for collection in ctx.collections()}
    if entry.collection not in names:
        raise NotFoundError("Its collection is in the bin too. Restore that first.")
    if entry.target is not None:
        return _restore_assessment(ctx, entry, entry.target)
    with explained(ctx.workspace.root), ctx.workspace.lock("images", WAIT_S):
        _restore_contents(ctx, entry, ctx.listing(names[entry.collection]))


def empty_bin(ctx: Context) -> None:
    """For good. Files that were added with a link are never touched."""
    ctx.require(Role.OWNER, "empty the bin")
    with (
        explained(ctx.workspace.root),
        ctx.workspace.lock("images", WAIT_S),
        ctx.workspace.lock("backup", WAIT_S),
    ):
        with ctx.workspace.writing() as db:
            in_use = bin.empty(db)
        for name, path in list(ctx.workspace.files.stored()):
            if name not in in_use:
                path.unlink(missing_ok=True)
