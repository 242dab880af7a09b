"""Undo a whole import. What it added goes to the bin, and what was typed since is kept."""

from collections.abc import Sequence
from dataclasses import replace

from laidline.domain.actors import Role
from laidline.domain.records import Sample
from laidline.domain.text import counted
from laidline.errors import ConflictError, NotFoundError
from laidline.store import bin, collections, contents, history, imports, renaming, statements
from laidline.store.workspace import Connection
from laidline.workflows.collections import reframe
from laidline.workflows.collections.rewinding import Rewind
from laidline.workflows.context import Context


def undoable(ctx: Context, name: str) -> list[imports.Import]:
    """Return a collection's imports that have not been undone, newest first."""
    return imports.every(ctx.workspace, ctx.collection(name).key)


def _check_nothing_builds_on(
    ctx: Context, steps: Sequence[imports.Step], later: Sequence[imports.Import]
) -> None:
    touched = {id for step in steps for id in step.touched}
    for other in later:
        if any(touched & step.touched for step in imports.steps(ctx.workspace, other.key)):
            raise ConflictError(
                f"A later import ({other.label}) changed the same records. Undo that one first."
            )


def _changed_samples(ctx: Context, rewind: Rewind) -> list[Sample]:
    """Return the samples that go back, each with a window that fits the collection as it is."""
    stored = {sample.key: sample for sample in rewind.listing.samples}
    changed = []
    for sample in rewind.samples.values():
        if sample.record not in rewind.records:
            raise ConflictError(
                f'{sample.file} has joined "{sample.record}" since. Delete that image first.'
            )
        if sample == stored[sample.key]:
            continue
        if sample.window != stored[sample.key].window and rewind.collection.frame:
            if not ctx.workspace.files.window(sample.window).exists():
                raise ConflictError(
                    f"The earlier version of {sample.file} was deleted when the bin was emptied."
                )
            sample = reframe.recut(ctx, sample, rewind.collection.frame)
        changed.append(sample)
    return changed


def _entries_of_restored_versions(
    ctx: Context, steps: Sequence[imports.Step], rewind: Rewind
) -> list[int]:
    """Return the keys of the bin's entries for the earlier versions that now come back."""
    made = {key for step in steps for key in step.bin_keys}
    restored = {sample.key for sample in rewind.later_versions}
    return [
        entry.key
        for entry in bin.entries(ctx.workspace)
        if entry.key in made and bin.things(ctx.workspace, entry.key).samples[0].key in restored
    ]


def _put_back(db: Connection, rewind: Rewind, samples: Sequence[Sample]) -> None:
    key = rewind.collection.key
    stored = rewind.listing.records
    gone = [record for id, record in stored.items() if id not in rewind.records]
    records = [
        replace(record, revision=stored[id].revision if id in stored else 0)
        for id, record in rewind.records.items()
        if record is not stored.get(id)
    ]
    contents.check_unchanged(db, key, gone)
    added_keys = [sample.key for sample in rewind.added_samples]
    contents.remove(db, key, [record.id for record in gone], added_keys)
    contents.put_records(db, key, records, rewind.positions)
    contents.put_samples(db, key, samples)
    settled = rewind.collection
    collections.update(
        db,
        key,
        fields=settled.fields,
        computed=settled.computed,
        level=settled.level,
        columns=settled.columns,
        frame=settled.frame,
        scale_source=settled.scale_source,
    )


def _bin_what_was_added(db: Connection, rewind: Rewind, label: str, who: str) -> None:
    key = rewind.collection.key
    positions = contents.positions(db, key, [record.id for record in rewind.added_records])
    if rewind.added_samples or rewind.added_records:
        things = bin.Things(
            records=rewind.added_records, samples=rewind.added_samples, positions=positions
        )
        bin.put(
            db, key, f'Added to "{rewind.collection.name}" by the import of {label}', who, things
        )
    for sample in rewind.later_versions:
        bin.put(db, key, f"The later version of {sample.file}", who, bin.Things(samples=[sample]))


def undo(ctx: Context, name: str, import_key: int) -> str:
    """Take back all that one import did, and return a sentence that says what that was."""
    ctx.require(Role.EDITOR, "undo an import")
    with reframe.changing(ctx, name) as listing:
        every = undoable(ctx, name)
        entry = next((each for each in every if each.key == import_key), None)
        if entry is None:
            raise NotFoundError("That import has already been undone.")
        steps = imports.steps(ctx.workspace, import_key)
        _check_nothing_builds_on(ctx, steps, every[: every.index(entry)])
        rewind = Rewind(listing)
        for step in reversed(steps):
            rewind.take_back(step)
        samples = _changed_samples(ctx, rewind)
        key = listing.collection.key
        spent = _entries_of_restored_versions(ctx, steps, rewind)
        with ctx.workspace.writing() as db:
            _bin_what_was_added(db, rewind, entry.label, ctx.actor.name)
            _put_back(db, rewind, samples)
            for bin_key in spent:
                bin.remove(db, bin_key)
            statements.forget(db, import_key)
            renaming.follow(db, key, rewind.old_ids)
            imports.mark_undone(db, import_key)
            history.note(db, ctx.actor.name, key, f"Undid the import of {entry.label}")
    sentence = f"Undid the import of {entry.label}."
    if rewind.added_samples:
        sentence += f" The bin now holds its {counted(len(rewind.added_samples), 'image')}."
    return sentence
