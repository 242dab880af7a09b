"""Write a collection to one file, with nothing in it that is private to this workspace."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import BinaryIO

from laidline.domain.actors import Role
from laidline.domain.edition import Choice, Edition
from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.errors import LaidlineError, NotAllowedError, Remedy
from laidline.progress import Progress, silent
from laidline.store import collections, editions, history
from laidline.store.files import Files, has_no_original
from laidline.workflows.admin.packs import container, default_model, measured, pack_choices
from laidline.workflows.admin.packs.catalogue import catalogue_of
from laidline.workflows.admin.packs.pack_choices import Contents
from laidline.workflows.collections.adding.editions.description import (
    MAX_IMAGES,
    Description,
    area_name,
    window_name,
)
from laidline.workflows.context import Context
from laidline.workflows.measuring import old_cuts
from laidline.workflows.measuring.vectors import frame_of


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """What went into a pack."""

    edition: Edition
    choice: Choice
    is_all_its_own: bool
    """False if the collection came in a pack, whose credit its pages go on showing."""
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
    old_cuts.catch_up(ctx, progress)
    listing = ctx.listing(collection)
    if not listing.records:
        raise LaidlineError(f'"{listing.collection.name}" is empty.', Remedy.ADD_PAPERS)
    if len(listing.samples) > MAX_IMAGES:
        raise LaidlineError(f"A pack holds at most {MAX_IMAGES:,} images.")
    usual = pack_choices.usual(ctx, listing)
    choice = pack_choices.choice(listing, usual, contents)
    edition = (choice.edition or usual.own).after(usual.inherited)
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
        catalogue = catalogue_of(listing, choice.sent, windows, areas)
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
            of_prints=listing.collection.of_prints,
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
    notes = pack_choices.notes(usual, choice.sent)
    if catalogue.level != listing.collection.level:
        notes.append("The known groups are packed as numbers, without the values of their field.")
    if catalogue.twins_by and catalogue.twins_by != listing.collection.twins_by:
        notes.append("The twins are packed as numbers, without the fields that name them.")
    if contents.originals and originals < len(listing.samples):
        lacking = counted(len(listing.samples) - originals, "image")
        notes.append(f"{lacking} came here without the original, which cannot be passed on.")
    return Receipt(
        edition=edition,
        choice=choice,
        is_all_its_own=not usual.inherited.title,
        records=len(listing.records),
        images=len(listing.samples),
        originals=originals,
        fields=[field.name for field in catalogue.fields],
        notes=notes,
    )


def remember(ctx: Context, collection: str, receipt: Receipt) -> None:
    """Keep what was chosen for the next edition, and note in the history that a pack was made."""
    here = ctx.collection(collection)
    with ctx.workspace.writing() as db:  # a read-only workspace keeps the choice in its cache
        editions.note_choice(db, here.key, receipt.choice)
        if ctx.workspace.read_only:
            return
        if receipt.is_all_its_own and receipt.edition != (here.edition or Edition(title=here.name)):
            collections.update(db, here.key, edition=receipt.edition)
        history.note(db, ctx.actor.name, here.key, receipt.summary.removesuffix("."))
