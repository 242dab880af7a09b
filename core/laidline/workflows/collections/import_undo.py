"""Undo a whole import. What it added goes to the bin, and what was typed since is kept."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto

from laidline.domain.actors import Role
from laidline.domain.records import Record, Sample
from laidline.domain.text import counted, first_few, unused
from laidline.errors import ConflictError, NotFoundError
from laidline.store import bin, collections, contents, editions, history, imports, statements
from laidline.store.workspace import Connection
from laidline.tables.cell_merge import own_part
from laidline.workflows.collections import recovery, reframe
from laidline.workflows.collections.adding import write
from laidline.workflows.collections.earlier_state import Rewind, differing, taken_back
from laidline.workflows.context import Context
from laidline.workflows.measuring import old_cuts


class _Part(Enum):
    """What an import may change of a record, besides its fields."""

    ALL = auto()
    ID_AND_IMAGES = auto()


def undoable(ctx: Context, name: str) -> list[imports.Import]:
    """Return a collection's imports that have not been undone, newest first."""
    return imports.every(ctx.workspace, ctx.collection(name).key)


def _touched(steps: Sequence[imports.Step]) -> dict[str, set[str | _Part]]:
    """Return the fields and parts of each record that an import changed, by key."""
    parts: dict[str, set[str | _Part]] = defaultdict(set)
    for step in steps:
        before = {record.key: record for record in step.records_before}
        after = {record.key: record for record in step.records_after}
        for key in before.keys() ^ after.keys():
            parts[key].add(_Part.ALL)
        for key in before.keys() & after.keys():
            old, new = before[key], after[key]
            parts[key].update(differing(old.fields, new.fields))
            if (old.id, old.claims, old.keys) != (new.id, new.claims, new.keys):
                parts[key].add(_Part.ID_AND_IMAGES)
        for sample in (*step.samples_before, *step.samples_after):
            parts[sample.record_key].add(_Part.ID_AND_IMAGES)
    return parts


def _check_nothing_builds_on(
    ctx: Context, name: str, entry: imports.Import, steps: Sequence[imports.Step]
) -> None:
    """Refuse if a later import changed the same values, or is a later edition of the same pack."""
    ours = _touched(steps)
    packs = {each.import_key for each in editions.received(ctx.workspace, ctx.collection(name).key)}
    for other in undoable(ctx, name):
        if other.key <= entry.key:
            continue
        theirs = _touched(imports.steps(ctx.workspace, other.key))
        shared = ((ours[key], theirs[key]) for key in ours.keys() & theirs.keys())
        if {entry.key, other.key} <= packs or any(a & b or _Part.ALL in a | b for a, b in shared):
            raise ConflictError(
                f"A later import ({other.label}) changed the same records. Undo that one first."
            )


def _check_units_hold(rewind: Rewind) -> None:
    """Refuse to give a field its earlier unit, if values have been entered in the present one."""
    for name, setting in rewind.collection.field_settings.items():
        unit = rewind.listing.setting(name).unit
        if setting.unit == unit:
            continue
        ids = [f'"{r.id}"' for r in rewind.records.values() if name in own_part(r).fields]
        if ids:
            raise ConflictError(
                f'It changed the unit of "{name}", and {first_few(ids)} got a value in '
                f"{unit or 'no unit'} since. Clear that first."
            )


def _with_free_ids(rewind: Rewind) -> dict[str, Record]:
    """Return the records by key. One whose earlier id has been taken gets a number after it."""
    present = {record.key: record.id for record in rewind.listing.records.values()}
    records = {key: each for key, each in rewind.records.items() if present.get(key) == each.id}
    taken = {record.id for record in records.values()}
    for key, record in rewind.records.items():
        if key not in records:
            records[key] = replace(record, id=unused(record.id, taken))
            taken.add(records[key].id)
    return records


def _changed_samples(ctx: Context, rewind: Rewind, records: Mapping[str, Record]) -> list[Sample]:
    """Return the samples that go back, each with a window that fits the collection afterwards."""
    stored = {sample.key: sample for sample in rewind.listing.samples}
    frame = rewind.collection.frame
    changed = []
    for rewound in rewind.samples.values():
        sample = replace(rewound, record=records[rewound.record_key].id)
        is_other_window = sample.window != stored[sample.key].window
        if is_other_window and not ctx.workspace.files.window(sample.window).exists():
            raise ConflictError(
                f"The earlier version of {sample.file} was deleted when the bin was emptied."
            )
        if frame and (is_other_window or frame != rewind.listing.collection.frame):
            sample = reframe.recut(ctx, sample, frame)
        if sample != stored[sample.key]:
            changed.append(sample)
    return changed


def _rewind_the_bin(
    db: Connection, held: Mapping[int, bin.Things], steps: Sequence[imports.Step], rewind: Rewind
) -> None:
    """Take the import out of deleted records too, and unlist the versions that have come back."""
    made = {key for step in steps for key in step.bin_keys}
    restored = {sample.key for sample in rewind.later_versions}
    changes = defaultdict(list)
    for step in reversed(steps):
        after = {record.key: record for record in step.records_after}
        for old in step.records_before:
            if old.key in after and old.merged_keys == after[old.key].merged_keys:
                changes[old.key].append((after[old.key], old))
    for key, things in held.items():
        records = []
        for record in things.records:
            rewound = record
            for change in changes[record.key]:
                rewound = taken_back(rewound, *change)
            records.append(rewound)
        if key in made and things.samples[0].key in restored:
            bin.remove(db, key)
        elif records != things.records:
            bin.amend(db, key, things._replace(records=records))


def _put_back(
    ctx: Context, entry: imports.Import, steps: Sequence[imports.Step], rewind: Rewind
) -> None:
    here = rewind.listing.collection
    who = ctx.actor.name
    stored = {record.key: record for record in rewind.listing.records.values()}
    records = _with_free_ids(rewind)
    samples = _changed_samples(ctx, rewind, records)
    changed = [
        replace(record, revision=stored[key].revision if key in stored else 0)
        for key, record in records.items()
        if record is not stored.get(key)
    ]
    held = bin.held(ctx.workspace, here.key)
    with ctx.workspace.writing() as db:
        _rewind_the_bin(db, held, steps, rewind)
        if rewind.added_samples or rewind.added_records:
            label = f'Added to "{here.name}" by the import of {entry.label}'
            bin.put(db, here.key, label, who, rewind.added_records, rewind.added_samples)
        for sample in rewind.later_versions:
            bin.put(db, here.key, f"The later version of {sample.file}", who, samples=[sample])
        contents.put_records(db, here.key, changed, rewind.positions)
        contents.put_samples(db, here.key, samples)
        collections.follow(db, here.key, here, rewind.collection)
        statements.forget(db, entry.key)
        imports.mark_undone(db, entry.key)
        history.note(db, who, here.key, f"Undid the import of {entry.label}")


def undo(ctx: Context, name: str, import_key: int) -> str:
    """Take back all that one import did, and return a sentence that says what that was."""
    ctx.require(Role.EDITOR, "undo an import")
    with reframe.changing(ctx, name) as listing:
        entry = next((each for each in undoable(ctx, name) if each.key == import_key), None)
        if entry is None:
            raise NotFoundError("That import has already been undone.")
        steps = imports.steps(ctx.workspace, import_key)
        _check_nothing_builds_on(ctx, name, entry, steps)
        rewind = Rewind(listing)
        for step in reversed(steps):
            rewind.take_back(step)
        _check_units_hold(rewind)
        _put_back(ctx, entry, steps, rewind)
        withdrawn = {step.withdrawn for step in steps}
        for binned in bin.entries(ctx.workspace):
            if binned.key in withdrawn:
                recovery.restore_contents(ctx, name, binned)
        write.hear_the_edition_again(ctx, name)
    old_cuts.catch_up(ctx)
    sentence = f"Undid the import of {entry.label}."
    if rewind.added_samples:
        sentence += f" The bin now holds its {counted(len(rewind.added_samples), 'image')}."
    return sentence
