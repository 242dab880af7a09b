"""What an edition would do to a collection. Nothing is written here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from laidline.domain.collection import Collection
from laidline.domain.geometry import Frame
from laidline.domain.listing import Listing
from laidline.domain.records import Record, Sample
from laidline.domain.text import first_few
from laidline.errors import ConflictError, LaidlineError
from laidline.store.files import has_no_original
from laidline.workflows.collections import reframe
from laidline.workflows.collections.adding.draft import Draft
from laidline.workflows.collections.adding.editions import keys, received, settings
from laidline.workflows.collections.adding.editions.description import Arrival, Description
from laidline.workflows.collections.adding.editions.records import RecordMerger
from laidline.workflows.collections.adding.record_plan import Move, RecordPlan
from laidline.workflows.collections.binned import Binned
from laidline.workflows.context import Context


@dataclass(frozen=True, kw_only=True)
class EditionPlan:
    """What an edition does besides what its `RecordPlan` says. Its windows come ready cut."""

    arrival: Arrival
    """With its records and fields under the keys and names that they have here."""
    is_new: bool
    """False if it is the edition in force, once more."""
    settings: Collection
    recut_to: Frame | None
    """The frame that every image is to be fitted to, where the two labs' frames differ."""
    samples: Sequence[Sample]
    """All that the collection has afterwards. A new one has the key 0."""
    added: int
    unchanged: int
    withdrawn_records: Sequence[Record]
    withdrawn_samples: Sequence[Sample]


def _editions_before(
    ctx: Context, listing: Listing, later: Description
) -> tuple[Description | None, Description | None]:
    """Return the edition in force and the one last seen, or refuse the collection as its place."""
    here = listing.collection
    source = received.source_of(ctx, listing)
    holds_others = source.series != later.series if source else bool(listing.records)
    if holds_others:
        raise ConflictError(
            f'"{here.name}" holds other papers, and a pack is a collection of its own. '
            "Choose a new name."
        )
    entries = (received.in_force(ctx, here), received.last_seen(ctx, here))
    loaded = {
        entry: received.load(ctx, here, entry).description
        for entry in set(entries)
        if entry and entry.series == later.series
    }
    earlier, seen = (loaded.get(entry) if entry else None for entry in entries)
    if earlier and later.made < earlier.made:
        raise ConflictError(
            f'"{here.name}" already holds a later edition, of {earlier.made:%d %B %Y}. '
            "Undo that one, or choose a new name to open this one beside it."
        )
    return earlier, seen


def _check_they_fit(ctx: Context, samples: Sequence[Sample], frame: Frame) -> None:
    """An image without its original cannot be cut again, so trying that writes nothing."""
    try:
        for sample in filter(has_no_original, samples):
            reframe.recut(ctx, sample, frame)
    except LaidlineError as error:
        raise LaidlineError(
            "This edition's window or scale is not the one that is set here, and not every image "
            "can be cut to fit. Nothing was changed. To open it beside this collection, choose a "
            "new name."
        ) from error


def _about_images(merger: RecordMerger, replaced: Sequence[str], new: set[str]) -> Iterator[str]:
    for told in merger.images.said.values():
        for said in told:
            if said.stored_as != said.file and said.stored_as in new:
                yield f"{said.file} is stored as {said.stored_as}: another image has its name."
    if replaced:
        yield f"It replaces {first_few(replaced)}. The earlier versions go to the bin."
    leaving = [f'"{record.id}"' for record in merger.withdrawn]
    leaving += [sample.file for sample in merger.images.withdrawn]
    if leaving:
        yield f"What it leaves out goes to the bin: {first_few(leaving)}."


def plan_edition(
    ctx: Context, listing: Listing, binned: Binned, arrival: Arrival, *, overwrite_edits: bool
) -> tuple[RecordPlan, EditionPlan]:
    """Work out what an edition would do to a collection, or raise why it cannot go there."""
    here = listing.collection
    earlier, seen = _editions_before(ctx, listing, arrival.description)
    later = keys.with_known_keys(arrival.description, seen)
    told = earlier or (seen if listing.records else None)
    every_record = [*listing.records.values(), *binned.records.values()]
    names = settings.field_names(here, every_record, told, later)
    arrival = replace(arrival, description=settings.renamed(later, names))
    settled = settings.after(here, told, arrival.description)

    merger = RecordMerger(listing, earlier, arrival)
    merger.merge(overwrite_edits=overwrite_edits)
    samples = [
        replace(sample, record=merger.records[sample.record_key].id)
        for sample in merger.images.samples.values()
    ]
    recut_to = None if here.frame in (None, later.frame) else settled.frame
    if recut_to:
        _check_they_fit(ctx, samples, recut_to)
    stored = {sample.key: sample for sample in listing.samples}
    pairs = [(stored[sample.key], sample) for sample in samples if sample.key]
    new = {sample.file for sample in samples if not sample.key}
    replaced = [now.file for old, now in pairs if old.sha256 != now.sha256]

    draft = Draft(listing)
    draft.become(merger.records.values(), samples)
    records = RecordPlan(
        draft=draft,
        moves=[
            Move(now.file, old.record, now.record)
            for old, now in pairs
            if old.record_key not in merger.records[now.record_key].keys
        ],
        changes=merger.changes,
        notes=[
            *settings.notes(here, settled, earlier, names),
            *merger.notes,
            *_about_images(merger, replaced, new),
        ],
    )
    packed = {said.stored_as for each in merger.images.said.values() for said in each}
    return records, EditionPlan(
        arrival=arrival,
        is_new=earlier is None or earlier.made != later.made,
        settings=settled,
        recut_to=recut_to,
        samples=samples,
        added=len(new) + len(replaced),
        unchanged=sum(old.sha256 == now.sha256 and now.file in packed for old, now in pairs),
        withdrawn_records=merger.withdrawn,
        withdrawn_samples=[stored[sample.key] for sample in merger.images.withdrawn],
    )
