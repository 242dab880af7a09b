"""Write a collection to one file, with nothing in it that is private to this workspace."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import BinaryIO

from laidline.domain.actors import Role
from laidline.domain.edition import Edition
from laidline.domain.listing import Listing
from laidline.domain.text import counted, find
from laidline.errors import LaidlineError, NotAllowedError, Remedy
from laidline.progress import Progress, silent
from laidline.store import collections, editions, history
from laidline.store.files import Files, has_no_original
from laidline.workflows.admin.packs import container, default_model, measured
from laidline.workflows.admin.packs.catalogue import catalogue_of
from laidline.workflows.admin.packs.description import (
    MAX_IMAGES,
    Description,
    area_name,
    window_name,
)
from laidline.workflows.context import Context
from laidline.workflows.measuring import upgrading
from laidline.workflows.measuring.vectors import frame_of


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


def _put_windows(
    writer: container.Writer, files: Files, listing: Listing, progress: Progress
) -> dict[str, str]:
    """Write every window, and return each one's key in the pack by its key here."""
    keys = {}
    for done, sample in enumerate(listing.samples, 1):
        try:
            stored = files.window(sample.window).read_bytes()
            container.decoded_window(stored, frame_of(listing).window_px)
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
    upgrading.catch_up(ctx, progress)
    listing = ctx.listing(collection)
    if not listing.records:
        raise LaidlineError(f'"{listing.collection.name}" is empty.', Remedy.ADD_PAPERS)
    if len(listing.samples) > MAX_IMAGES:
        raise LaidlineError(f"A pack holds at most {MAX_IMAGES:,} images.")
    edition = _edition(listing, contents)
    names = _chosen_fields(listing, contents.fields)
    method, weights = default_model.to_pack(ctx, listing, progress)
    files = ctx.workspace.files
    series = editions.own_series(ctx.workspace, listing.collection.key)
    # An original brings its area with it. Of any other frame, only what was measured goes.
    framed = [
        s for s in listing.samples if s.area and (has_no_original(s) or not contents.originals)
    ]
    with container.writing(file) as writer:
        windows = _put_windows(writer, files, listing, progress)
        fingerprints: list[str] = []
        if framed:
            fingerprints, vectors = measured.to_pack(ctx, listing, framed, progress)
            writer.put(container.MEASURED, vectors)
        areas = {each.key: area_name(windows[each.window], series, fingerprints) for each in framed}
        catalogue = catalogue_of(listing, names, windows, areas)
        originals = _put_originals(writer, files, listing, progress) if contents.originals else 0
        if weights:
            writer.put(container.MODEL, weights)
        description = Description(
            series=series,
            made=datetime.now(UTC),
            title=edition.title,
            credit=edition.credit,
            licence=edition.licence,
            simulated=listing.collection.simulated,
            frame=listing.collection.frame,
            columns=catalogue.columns,
            level=catalogue.level,
            twins_by=catalogue.twins_by,
            measured=tuple(fingerprints),
            method=method,
            fields=catalogue.fields,
            records=catalogue.records,
        )
        writer.put(container.DESCRIPTION, description.model_dump_json().encode())
    notes = []
    if catalogue.level != listing.collection.level:
        notes.append("The known groups are packed as numbers, without the values of their field.")
    if catalogue.twins_by and catalogue.twins_by != listing.collection.twins_by:
        notes.append("The twins are packed as numbers, without the fields that name them.")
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
