"""Write a collection to one file, with nothing in it that is private to this workspace."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import BinaryIO

from laidline.domain.actors import Role
from laidline.domain.collection import Columns
from laidline.domain.edition import Edition
from laidline.domain.fields import FieldSetting
from laidline.domain.listing import Listing
from laidline.domain.records import Record, Sample
from laidline.domain.text import counted, find, unused
from laidline.domain.years import years
from laidline.errors import LaidlineError, NotAllowedError, Remedy
from laidline.progress import Progress, silent
from laidline.store import collections, editions, history
from laidline.store.files import Files, has_no_original
from laidline.workflows.admin.packs import container, default_model
from laidline.workflows.admin.packs.description import (
    MAX_IMAGES,
    Description,
    PackedField,
    PackedImage,
    PackedRecord,
    window_name,
)
from laidline.workflows.context import Context
from laidline.workflows.measuring import rereading
from laidline.workflows.measuring.vectors import frame_of

NUMBERED_GROUPS = "Known group"
"""The field that stands in for the known groups, where their own field is left out."""


@dataclass(frozen=True, kw_only=True)
class Contents:
    """What the user wants in a pack. None means as last time, or for `fields`, all that show."""

    title: str | None = None
    credit: str | None = None
    licence: str | None = None
    fields: Sequence[str] | None = None
    originals: bool = False


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """What went into a pack."""

    edition: Edition
    records: int
    images: int
    originals: int
    fields: list[str]
    notes: list[str]

    @property
    def summary(self) -> str:
        """The counts in one sentence."""
        originals = counted(self.originals, "original") if self.originals else "no originals"
        return (
            f"Packed {counted(self.records, 'record')} and {counted(self.images, 'window')}, "
            f"with {originals}."
        )


def packable_fields(listing: Listing) -> list[str]:
    """Return the catalogue's fields that are not hidden."""
    return [name for name in listing.collection.fields if not listing.setting(name).hidden]


def usual_edition(listing: Listing) -> Edition:
    """Return the title, credit and licence that a pack gets unless others are given."""
    return listing.collection.edition or Edition(title=listing.collection.name)


def _edition(listing: Listing, contents: Contents) -> Edition:
    usual = usual_edition(listing)
    return Edition.checked(
        title=usual.title if contents.title is None else contents.title,
        credit=usual.credit if contents.credit is None else contents.credit,
        licence=usual.licence if contents.licence is None else contents.licence,
    )


def _chosen_fields(listing: Listing, wanted: Sequence[str] | None) -> list[str]:
    packable = packable_fields(listing)
    if wanted is None:
        return packable
    for name in wanted:
        if find(name, packable) is None:
            raise LaidlineError(
                f'"{name}" is hidden, or is not a field. These can be packed: '
                f"{', '.join(packable) or 'none'}."
            )
    return [name for name in packable if find(name, wanted)]


def _columns(listing: Listing, names: Sequence[str]) -> Columns:
    """Keep the roles of the columns that are packed. Those of ids and files are only titles."""
    columns = listing.collection.columns
    date = columns.date if columns.date in names else ""
    approximate = columns.approximate if columns.approximate in names else ""
    return replace(columns, date=date, approximate=approximate)


def _group_numbers(listing: Listing, level: str) -> dict[str, str]:
    """Return a number for each record's known group, by id, that says nothing else about it."""
    codes = listing.column(level).codes.tolist()
    numbers: dict[int, int] = {}
    by_id = {}
    for item, code in zip(listing.items, codes, strict=True):
        if code:
            by_id[item.record.id] = str(numbers.setdefault(code, len(numbers) + 1))
    return by_id


def _cells(listing: Listing, record: Record, names: Iterable[str], date: str) -> dict[str, str]:
    """A date stays approximate even where the column that says so is left out."""
    cells = {name: record.fields[name] for name in names if name in record.fields}
    approximate = cells.get(listing.collection.columns.approximate or "", "")
    if date in cells and years(cells[date], approximate) != listing.years_of(record):
        cells[date] = f"c. {cells[date]}"
    return cells


def _image(sample: Sample, window: str) -> PackedImage:
    return PackedImage(
        file=sample.file,
        view=sample.view,
        rig=sample.rig,
        sha256=sample.sha256,
        width=sample.width,
        height=sample.height,
        um_per_px=sample.um_per_px,
        box=sample.box,
        window=window,
    )


@dataclass(frozen=True, kw_only=True)
class _Catalogue:
    fields: list[PackedField]
    records: list[PackedRecord]
    columns: Columns
    level: str | None


def _catalogue(listing: Listing, names: Sequence[str], windows: Mapping[str, str]) -> _Catalogue:
    collection = listing.collection
    columns = _columns(listing, names)
    fields = [
        PackedField(name=name, setting=listing.setting(name), computed=name in collection.computed)
        for name in names
    ]
    level = collection.level
    groups: dict[str, str] = {}
    if level is not None and level in collection.fields and level not in names:
        groups = _group_numbers(listing, level)
        level = unused(NUMBERED_GROUPS, names)
        fields.append(PackedField(name=level, setting=FieldSetting(measured=False), computed=False))
    records = []
    for record in listing.records.values():
        cells = _cells(listing, record, names, columns.date or "")
        if level and record.id in groups:
            cells[level] = groups[record.id]
        samples = listing.samples_of.get(record.id, [])
        images = [_image(sample, windows[sample.window]) for sample in samples]
        records.append(
            PackedRecord(id=record.id, catalogued=record.has_own_id, fields=cells, images=images)
        )
    return _Catalogue(fields=fields, records=records, columns=columns, level=level)


def _put_windows(
    writer: container.Writer, files: Files, listing: Listing, progress: Progress
) -> dict[str, str]:
    """Write every window, and return each one's key in the pack by its key here."""
    side_px = frame_of(listing).window_px
    keys = {}
    for done, sample in enumerate(listing.samples, 1):
        try:
            stored = files.window(sample.window).read_bytes()
            container.decoded_window(stored, side_px)
        except (OSError, ValueError) as error:
            cause = f"The window of {sample.file} is missing or damaged."
            raise LaidlineError(cause, Remedy.RUN_CHECK) from error
        keys[sample.window] = window_name(sample.window, stored)
        writer.put(container.window_entry(keys[sample.window]), stored)
        progress("Packing windows", done, len(listing.samples))
    return keys


def _put_originals(
    writer: container.Writer, files: Files, listing: Listing, progress: Progress
) -> int:
    samples = [sample for sample in listing.samples if not has_no_original(sample)]
    for done, sample in enumerate(samples, 1):
        name = container.original_entry(sample.sha256)
        writer.put(name, files.source_of(sample))
        if writer.hashes[name] != sample.sha256:
            raise LaidlineError(f"The original of {sample.file} is damaged.", Remedy.RUN_CHECK)
        progress("Packing originals", done, len(samples))
    return len(samples)


def write(
    ctx: Context, collection: str, file: BinaryIO, contents: Contents, progress: Progress = silent
) -> Receipt:
    """Write a pack to an open file. Call `remember` once that file is in its place."""
    if ctx.actor.role < Role.EDITOR:  # not `require`, since a read-only workspace may be packed
        raise NotAllowedError("Only an editor can pack a collection.")
    rereading.catch_up(ctx, progress)
    listing = ctx.listing(collection)
    frame = frame_of(listing)
    if len(listing.samples) > MAX_IMAGES:
        raise LaidlineError(f"A pack holds at most {MAX_IMAGES:,} images.")
    edition = _edition(listing, contents)
    names = _chosen_fields(listing, contents.fields)
    method, weights = default_model.to_pack(ctx, listing, progress)
    files = ctx.workspace.files
    with container.writing(file) as writer:
        catalogue = _catalogue(listing, names, _put_windows(writer, files, listing, progress))
        originals = _put_originals(writer, files, listing, progress) if contents.originals else 0
        if weights:
            writer.put(container.MODEL, weights)
        description = Description(
            series=editions.own_series(ctx.workspace, listing.collection.key),
            made=datetime.now(UTC),
            title=edition.title,
            credit=edition.credit,
            licence=edition.licence,
            simulated=listing.collection.simulated,
            frame=frame,
            columns=catalogue.columns,
            level=catalogue.level,
            method=method,
            fields=catalogue.fields,
            records=catalogue.records,
        )
        writer.put(container.DESCRIPTION, description.model_dump_json().encode())
    notes = []
    if catalogue.level != listing.collection.level:
        notes.append("The field of known groups is left out, so the groups are packed as numbers.")
    if contents.originals and originals < len(listing.samples):
        lacking = counted(len(listing.samples) - originals, "image")
        notes.append(f"{lacking} came here without the original, which cannot be passed on.")
    return Receipt(
        edition=edition,
        records=len(listing.records),
        images=len(listing.samples),
        originals=originals,
        fields=[field.name for field in catalogue.fields],
        notes=notes,
    )


def remember(ctx: Context, collection: str, receipt: Receipt) -> None:
    """Note in the history that a pack was made, and keep its credit for the next edition."""
    if ctx.workspace.read_only:
        return
    listing = ctx.listing(collection)
    key = listing.collection.key
    with ctx.workspace.writing() as db:
        if receipt.edition != usual_edition(listing):
            collections.update(db, key, edition=receipt.edition)
        history.note(db, ctx.actor.name, key, receipt.summary.removesuffix("."))
