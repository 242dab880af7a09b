"""Bring records and images back from the bin, into a collection that may have changed since."""

from dataclasses import replace

from laidline.domain.listing import Listing
from laidline.domain.records import Record, Sample
from laidline.domain.text import unused
from laidline.errors import ConflictError
from laidline.store import bin, collections, contents, history
from laidline.tables.merging import clashes, united
from laidline.workflows.collections import reframe
from laidline.workflows.context import Context


def _homecoming(listing: Listing, record: Record, taken: set[str]) -> Record:
    """Return a binned record as it comes back, joined to the row that has come back before it."""
    present = listing.records.get(record.id)
    if present is None:
        return replace(record, revision=0)
    is_same_paper = present.has_own_id and record.has_own_id
    if record.id in listing.samples_of and not is_same_paper:
        return replace(record, id=unused(record.id, taken), revision=0)
    for name in clashes(present, record):
        if name in record.edited:
            raise ConflictError(
                f'"{name}" of "{record.id}" was "{record.fields[name]}", and has been typed as '
                f'"{present.fields[name]}" since. Make them agree first.'
            )
    return united(present, record)


def _check_names_are_free(listing: Listing, samples: list[Sample]) -> None:
    for sample in samples:
        namesake = listing.by_file.get(sample.file)
        if namesake and namesake.key != sample.key:
            raise ConflictError(
                f'"{sample.file}" has been added again since. Delete that one first.'
            )


def restore_contents(ctx: Context, entry: bin.Entry, collection: str) -> None:
    """Put an entry's records and images back in their places, and bin any later versions."""
    with reframe.changing(ctx, collection) as listing:
        things = bin.things(ctx.workspace, entry.key)
        _check_names_are_free(listing, list(things.samples))
        taken = {*listing.records, *(record.id for record in things.records)}
        records = {record.id: _homecoming(listing, record, taken) for record in things.records}
        frame = listing.collection.frame
        samples = []
        replaced = []
        for sample in things.samples:
            if listing.has(sample.key):
                replaced.append(listing.samples[listing.position(sample.key)])
                home = replaced[-1].record
            elif sample.record in listing.records and sample.record not in records:
                home = sample.record
            else:
                home = records.setdefault(sample.record, Record(sample.record)).id
            # The collection's window or scale may have changed since.
            fitted = reframe.recut(ctx, sample, frame) if frame else sample
            samples.append(replace(fitted, record=home))
        places = {records[id].id: position for id, position in things.positions.items()}
        names = [name for record in records.values() for name in record.fields]

        key = entry.collection
        who = ctx.actor.name
        with ctx.workspace.writing() as db:
            bin.remove(db, entry.key)
            for sample in replaced:
                label = f"The later version of {sample.file}"
                bin.put(db, key, label, who, bin.Things(samples=[sample]))
            contents.put_records(db, key, list(records.values()), places)
            contents.put_samples(db, key, samples)
            fields = dict.fromkeys((*collections.get(db, key).fields, *names))
            collections.update(db, key, fields=tuple(fields))
            history.note(db, who, key, f"Restored: {entry.label}")
