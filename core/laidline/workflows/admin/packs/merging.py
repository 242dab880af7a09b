"""Bring an edition into a collection, keeping what has been changed there since the last one.

Each value is compared with what the earlier edition said. One that is still as that edition had it
follows the new edition. Any other was changed here, and stays.
"""

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field, replace
from typing import TypeVar

from laidline.domain.listing import Listing
from laidline.domain.records import Claim, Record, Sample
from laidline.store.files import has_no_original
from laidline.workflows.admin.packs.description import PackedImage, PackedRecord
from laidline.workflows.collections.adding.outcome import Refusal

T = TypeVar("T")

_ID_IN_USE = "a paper that was added here has this id. Give that one another, and add this again."
_NAME_IN_USE = "another image of this name was added here. Delete that one, and add this again."


def followed(here: T, earlier: T, later: T) -> T:
    """Return the later edition's value, unless the earlier one's has been changed here."""
    return later if here == earlier else here


@dataclass
class Merger:
    """A collection as it will be after an edition, and what leaves it."""

    records: dict[str, Record] = field(default_factory=dict)
    """By id, in the edition's order, and then those that were added here."""
    samples: dict[str, Sample] = field(default_factory=dict)
    """By file. A new one has the key 0."""
    new_ids: dict[str, str] = field(default_factory=dict)
    """The id that the edition gives each record that it renames, by its present one."""
    withdrawn_records: list[Record] = field(default_factory=list)
    withdrawn_samples: list[Sample] = field(default_factory=list)
    superseded: list[Sample] = field(default_factory=list)
    """The earlier versions of images that the edition replaces."""
    overruled: list[str] = field(default_factory=list)
    """The ids of records in which a value that was changed here stays against the edition's."""
    refused: list[Refusal] = field(default_factory=list)
    accepted: list[PackedRecord] = field(default_factory=list)
    """The edition without what was refused, which the next one is compared with."""


def _predecessors(
    earlier: Sequence[PackedRecord], later: Sequence[PackedRecord]
) -> dict[str, PackedRecord]:
    """Return each later record's earlier self: by its id, or by an image if the id is new."""
    later_ids = {record.id for record in later}
    found = {record.id: record for record in earlier if record.id in later_ids}
    gone = {record.id: record for record in earlier if record.id not in later_ids}
    id_by_image = {image.sha256: id for id, record in gone.items() for image in record.images}
    for record in later:
        for image in record.images:
            old_id = id_by_image.get(image.sha256, "")
            if record.id not in found and old_id in gone:
                found[record.id] = gone.pop(old_id)
    return found


def _counterparts(listing: Listing, earlier: Sequence[PackedRecord]) -> dict[str, Record]:
    """Return the record here of each earlier one: by its id, or by an image if it was renamed."""
    taken = {record.id for record in earlier}
    found = {}
    for record in earlier:
        if record.id in listing.records:
            found[record.id] = listing.records[record.id]
        for image in record.images:
            sample = listing.by_file.get(image.file)
            if record.id not in found and sample and sample.record not in taken:
                found[record.id] = listing.records[sample.record]
                taken.add(sample.record)
    return found


def _claims(record: PackedRecord | None) -> tuple[Claim, ...]:
    if record is None or not record.catalogued:
        return ()
    claims = [Claim(image.file, image.view, 0) for image in record.images]
    return tuple(claims or [Claim("", "", 0)])


def _merged_record(here: Record, earlier: PackedRecord | None, later: PackedRecord) -> Record:
    before = earlier.fields if earlier else {}
    fields = dict(here.fields)
    edited = dict(here.edited)
    for name in dict.fromkeys([*later.fields, *before]):
        theirs = later.fields.get(name, "")
        fields[name] = followed(fields.get(name, ""), before.get(name, ""), theirs)
        if fields[name] == theirs:
            edited.pop(name, None)
        else:
            edited[name] = theirs
    own_claims = [claim for claim in here.claims if claim not in _claims(earlier)]
    return replace(
        here,
        fields={name: value for name, value in fields.items() if value},
        edited=edited,
        claims=tuple(dict.fromkeys([*_claims(later), *own_claims])),
        id_from_file=here.id_from_file and not later.catalogued,
    )


def _overrules(merged: Record, earlier: PackedRecord | None, later: PackedRecord) -> bool:
    before = earlier.fields if earlier else {}
    return any(
        value not in (before.get(name, ""), merged.fields.get(name, ""))
        for name, value in later.fields.items()
    )


def _is_another_paper(listing: Listing, later: PackedRecord) -> bool:
    """Return whether the id of a new record is in use for images that the edition lacks."""
    own = {sample.sha256 for sample in listing.samples_of.get(later.id, ())}
    return bool(own) and own.isdisjoint(image.sha256 for image in later.images)


def _as_sample(image: PackedImage, record: str, originals: AbstractSet[str]) -> Sample:
    return Sample(
        key=0,
        record=record,
        file=image.file,
        view=image.view,
        rig=image.rig,
        sha256=image.sha256,
        width=image.width,
        height=image.height,
        um_per_px=image.um_per_px,
        box=image.box,
        window=image.window,
        source="",
        stamp="",
        linked=image.sha256 not in originals,
        area=None if image.sha256 in originals else image.area,
    )


def _merged_sample(here: Sample, earlier: Sample, later: Sample) -> Sample:
    """Merge three states of one image. A window goes with its place and its scale."""
    merged = replace(
        later,
        key=here.key,
        record=followed(here.record, earlier.record, later.record),
        view=followed(here.view, earlier.view, later.view),
        rig=followed(here.rig, earlier.rig, later.rig),
        view_set_by_hand=here.view_set_by_hand,
    )
    if here.sha256 != later.sha256:
        return merged
    if later.linked:  # the edition brings no original, so the one that is here stays
        merged = replace(merged, source=here.source, stamp=here.stamp, linked=here.linked)
    if here.box != earlier.box or here.um_per_px != earlier.um_per_px:
        merged = replace(merged, box=here.box, um_per_px=here.um_per_px, window=here.window)
    if has_no_original(merged):
        return merged
    # With its original here, the area is cut from that, unless that has been done already.
    is_cut = merged.window == here.window and not has_no_original(here)
    return replace(merged, area=here.area if is_cut else None)


def _merge_records(
    merger: Merger, listing: Listing, earlier: Sequence[PackedRecord], later: Sequence[PackedRecord]
) -> dict[str, str]:
    """Fill in the edition's records. Return the id here of each one that is not left out."""
    predecessors = _predecessors(earlier, later)
    counterparts = _counterparts(listing, earlier)
    homes = {}
    for record in later:
        before = predecessors.get(record.id)
        if before is None and _is_another_paper(listing, record):
            merger.refused.append(Refusal(record.id, _ID_IN_USE))
            continue
        merger.accepted.append(record)
        if before is None:
            here = listing.records.get(record.id, Record(record.id))
        elif before.id in counterparts:
            here = counterparts[before.id]
        else:
            continue  # it was deleted here
        merged = _merged_record(here, before, record)
        if before and here.id == before.id and record.id not in listing.records:
            merger.new_ids[here.id] = record.id
            merged = replace(merged, id=record.id, revision=0)
        if _overrules(merged, before, record):
            merger.overruled.append(merged.id)
        merger.records[merged.id] = merged
        homes[record.id] = merged.id
    return homes


def _merge_image(merger: Merger, earlier: Sample | None, later: Sample) -> bool:
    """Fill in one of the edition's images. Return False if it is refused."""
    here = merger.samples.get(later.file)
    if here is None:
        was_deleted_here = earlier is not None and earlier.sha256 == later.sha256
        if not was_deleted_here:
            merger.samples[later.file] = later
    elif here.sha256 == later.sha256:
        merger.samples[later.file] = _merged_sample(here, earlier or later, later)
    elif earlier is None:
        merger.refused.append(Refusal(later.file, _NAME_IN_USE))
        return False
    elif here.sha256 == earlier.sha256:
        merger.superseded.append(here)
        merger.samples[later.file] = _merged_sample(here, earlier, later)
    return True


def _withdraw(
    merger: Merger, listing: Listing, earlier: Sequence[PackedRecord], dropped: Sequence[Sample]
) -> None:
    """Take out what the edition has dropped. A record with anything of its own stays."""
    for before in dropped:
        here = merger.samples.get(before.file)
        if here and here.sha256 == before.sha256 and here.record == before.record:
            merger.withdrawn_samples.append(merger.samples.pop(before.file))
    pictured = {sample.record for sample in merger.samples.values()}
    fields_before = {record.id: record.fields for record in earlier}
    for id, record in listing.records.items():
        if id in merger.records or id in merger.new_ids:
            continue
        if id not in pictured and record.fields == fields_before.get(id):
            merger.withdrawn_records.append(record)
        else:
            merger.records[id] = record


def merge(
    listing: Listing,
    earlier: Sequence[PackedRecord],
    later: Sequence[PackedRecord],
    originals: AbstractSet[str],
) -> Merger:
    """Return what a later edition makes of a collection. For a first edition, `earlier` is empty.

    `originals` holds the hashes of the image files that the later edition brings.
    """
    merger = Merger()
    homes = _merge_records(merger, listing, earlier, later)
    for sample in listing.samples:
        home = merger.new_ids.get(sample.record, sample.record)
        merger.samples[sample.file] = replace(sample, record=home)

    counterparts = _counterparts(listing, earlier)
    unmet = {}
    for record in earlier:
        id_here = counterparts[record.id].id if record.id in counterparts else record.id
        for image in record.images:
            unmet[image.file] = _as_sample(image, merger.new_ids.get(id_here, id_here), set())
    for number, record in enumerate(merger.accepted):
        if record.id not in homes:
            continue
        taken = []
        for image in record.images:
            sample = _as_sample(image, homes[record.id], originals)
            if _merge_image(merger, unmet.pop(image.file, None), sample):
                taken.append(image)
        merger.accepted[number] = record.model_copy(update={"images": taken})
    _withdraw(merger, listing, earlier, list(unmet.values()))
    return merger
