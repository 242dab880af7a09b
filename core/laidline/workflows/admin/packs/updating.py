"""Write an edition into its collection in one step, and say what changed."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from laidline.domain.collection import Collection
from laidline.domain.geometry import Frame
from laidline.domain.listing import Listing
from laidline.domain.records import Record, Sample
from laidline.domain.text import counted, first_few
from laidline.errors import ConflictError, LaidlineError
from laidline.store import bin, collections, contents, editions, history, renaming
from laidline.store.workspace import Connection
from laidline.workflows.admin.packs import default_model, merging, settings
from laidline.workflows.admin.packs.description import Description
from laidline.workflows.admin.packs.merging import Merger
from laidline.workflows.collections import reframe
from laidline.workflows.collections.adding.outcome import Outcome
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods


@dataclass(frozen=True, kw_only=True)
class Arrival:
    """A verified edition, whose images are in the workspace already."""

    description: Description
    originals: set[str]
    """The hashes of the image files that it brought."""
    model: default_model.PackedModel | None


def _fit_to_frame(ctx: Context, merger: Merger, frame: Frame) -> None:
    """Give every sample the window of one frame, which needs the original where that is new."""
    try:
        for file, sample in merger.samples.items():
            merger.samples[file] = reframe.recut(ctx, sample, frame)
    except LaidlineError as error:
        raise LaidlineError(
            "This edition's window or scale is not the one that is set here, and not every image "
            "can be cut to fit. Nothing was changed. To open it beside this collection, choose a "
            "new name."
        ) from error


def _places(db: Connection, listing: Listing, merger: Merger) -> dict[str, int]:
    """Return new positions, or none if the records keep their order and new ones follow."""
    ids = list(merger.records)
    kept = [id for id in listing.records if id in merger.records]
    if ids[: len(kept)] == kept:
        return {}
    first = min(contents.positions(db, listing.collection.key, listing.records).values())
    return {id: first + number for number, id in enumerate(ids)}


def _bin_what_leaves(db: Connection, who: str, listing: Listing, merger: Merger) -> None:
    key = listing.collection.key
    ids = [record.id for record in merger.withdrawn_records]
    if ids or merger.withdrawn_samples:
        things = bin.Things(
            records=merger.withdrawn_records,
            samples=merger.withdrawn_samples,
            positions=contents.positions(db, key, ids),
        )
        label = f'What a later edition of "{listing.collection.name}" left out'
        bin.put(db, key, label, who, things)
    if merger.superseded:
        label = f"The earlier version of {first_few([each.file for each in merger.superseded], 3)}"
        bin.put(db, key, label, who, bin.Things(samples=merger.superseded))
    sample_keys = [sample.key for sample in merger.withdrawn_samples]
    contents.remove(db, key, [*ids, *merger.new_ids], sample_keys)


def _outcome(listing: Listing, merger: Merger, records: Sequence[Record]) -> Outcome:
    packed = {image.file for record in merger.accepted for image in record.images}
    outcome = Outcome(records=len(records), refused=merger.refused)
    for file in packed & merger.samples.keys():
        before = listing.by_file.get(file)
        if before and before.sha256 == merger.samples[file].sha256:
            outcome.unchanged += 1
        else:
            outcome.added += 1
    if merger.overruled:
        outcome.notes.append(
            "What was changed here stays, though this edition says otherwise, in "
            f"{first_few(merger.overruled)}."
        )
    if merger.withdrawn_records or merger.withdrawn_samples:
        outcome.notes.append(
            f"This edition leaves out {counted(len(merger.withdrawn_records), 'record')} and "
            f"{counted(len(merger.withdrawn_samples), 'image')}, which are now in the bin."
        )
    if merger.superseded:
        count = counted(len(merger.superseded), "image")
        outcome.notes.append(f"This edition replaces {count}. The earlier ones are in the bin.")
    return outcome


def _changed_samples(listing: Listing, merger: Merger) -> list[Sample]:
    return [each for file, each in merger.samples.items() if each != listing.by_file.get(file)]


def _with_local_model_names(
    ctx: Context, collection: Collection, earlier: Description | None, arrival: Arrival
) -> tuple[Description | None, Description]:
    """Return both editions with their models under the names that those have here."""
    later = arrival.description
    if arrival.model:
        name = default_model.keep(ctx, collection, later, arrival.model)
        later = later.model_copy(update={"method": name})
    if earlier:
        name = methods.present_name(ctx, earlier.method) or collection.default_method
        earlier = earlier.model_copy(update={"method": name})
    return earlier, later


def _changes(here: Collection, wanted: Collection) -> dict[str, object]:
    names = [each.name for each in fields(Collection)]
    return {n: getattr(wanted, n) for n in names if getattr(wanted, n) != getattr(here, n)}


def update(
    ctx: Context, collection: Collection, earlier: Description | None, arrival: Arrival
) -> Outcome:
    """Merge an edition into a collection. The caller holds the lock on images."""
    listing = ctx.listing(collection.name)
    here = listing.collection
    later = arrival.description
    earlier_records = earlier.records if earlier else []
    merger = merging.merge(listing, earlier_records, later.records, arrival.originals)
    frame = settings.frame_after(here, earlier, later) if earlier else None
    if frame and here.frame != later.frame:
        _fit_to_frame(ctx, merger, frame)
    earlier, later = _with_local_model_names(ctx, here, earlier, arrival)
    changes = _changes(here, settings.after(here, earlier, later, merger.records.values()))
    records = [each for id, each in merger.records.items() if each != listing.records.get(id)]
    samples = _changed_samples(listing, merger)
    outcome = _outcome(listing, merger, records)
    accepted = later.model_copy(update={"records": merger.accepted}).model_dump_json()

    key = here.key
    with ctx.workspace.writing() as db:
        if collections.get(db, key).revision != here.revision:
            raise ConflictError(f'Someone changed "{here.name}" meanwhile. Add the pack again.')
        places = _places(db, listing, merger)
        withdraws = merger.withdrawn_records or merger.withdrawn_samples
        if changes or records or samples or places or withdraws:
            renaming.follow(db, key, merger.new_ids)
            _bin_what_leaves(db, ctx.actor.name, listing, merger)
            contents.put_records(
                db, key, list(merger.records.values()) if places else records, places
            )
            contents.put_samples(db, key, samples)
            collections.update(db, key, **changes)
            what = f'Added the edition of {later.made:%d %B %Y} of "{later.title}"'
            history.note(db, ctx.actor.name, key, what)
        editions.note_received(db, key, later.series, accepted)
    return outcome
