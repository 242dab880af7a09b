"""What adding a batch would change. Nothing is written here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from laidline.domain.actors import Role
from laidline.domain.collection import DATE_ROLES, Collection, Columns
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.errors import LaidlineError, Remedy, TableError
from laidline.progress import Progress, silent
from laidline.store import statements
from laidline.store.files import sha256_of
from laidline.tables.catalogue import Catalogue, read_catalogue, sheets_in
from laidline.workflows.collections.adding import binned_papers, identities, lab_dates
from laidline.workflows.collections.adding.editions.edition_plan import EditionPlan, plan_edition
from laidline.workflows.collections.adding.images import ImagePlan, PlannedImage, plan_images
from laidline.workflows.collections.adding.outcome import Refusal
from laidline.workflows.collections.adding.record_plan import RecordPlan
from laidline.workflows.collections.adding.records import RecordPlanner, Source
from laidline.workflows.collections.adding.request import Batch, Options
from laidline.workflows.collections.binned import Binned
from laidline.workflows.context import Context

THUMBNAIL_BYTES = 50_000
"""More than a thumbnail and a row of the database take."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A collection as it is, a batch, and what adding the one to the other would do."""

    listing: Listing
    batch: Batch
    options: Options
    catalogue: Catalogue | None
    images: ImagePlan
    records: RecordPlan
    free_bytes: int
    edition: EditionPlan | None = None

    @property
    def is_empty(self) -> bool:
        """Whether everything in the batch was refused."""
        return not (self.images.images or self.records.spoken_of or self.edition)

    @property
    def refused(self) -> list[Refusal]:
        """The files and rows that are left out."""
        table = self.catalogue.name if self.catalogue else "the catalogue"
        rows = [Refusal.of(table, problem) for problem in self.records.problems]
        return [*self.batch.refused, *self.images.refused, *rows]

    @property
    def to_write(self) -> list[PlannedImage]:
        """The images that are new, or whose content or scale is."""
        return [image for image in self.images.images if not image.unchanged]

    @property
    def image_counts(self) -> tuple[int, int]:
        """How many images it adds or replaces, and how many are in already."""
        if self.edition:
            return self.edition.added, self.edition.unchanged
        return len(self.to_write), len(self.images.images) - len(self.to_write)

    @cached_property
    def changed_records(self) -> list[Record]:
        """The records to be written, each with the revision that is stored.

        The blank record of a new image is not among them. It is made when its image is stored.
        """
        draft = self.records.draft
        return [
            record
            for record in draft.changed
            if record.revision
            or record.claims
            or record.received
            or any(file in self.listing.by_file for file in draft.files_of(record.id))
        ]

    @cached_property
    def record_counts(self) -> tuple[int, int]:
        """How many records are new, and how many others change in a way that shows."""
        stored = self.records.draft.stored
        known = [(stored[r.key], r) for r in self.changed_records if r.revision]
        shown = [not self.edition or (old.id, old.fields) != (r.id, r.fields) for old, r in known]
        return len(self.changed_records) - len(known), sum(shown)

    @property
    def source_name(self) -> str:
        """What its spreadsheet or edition is called. Empty for images alone."""
        if self.edition:
            return self.edition.arrival.label
        return self.catalogue.name if self.catalogue else ""

    @property
    def rows_without_image(self) -> list[Record]:
        """The records that the catalogue speaks of, and that will have no image."""
        draft = self.records.draft
        return [draft.records[id] for id in self.records.spoken_of if not draft.files_of(id)]

    @property
    def bytes_needed(self) -> int:
        """The most disk space that it can take. A window is two bytes a pixel, uncompressed."""
        frame = self.images.frame
        needed = len(self.to_write) * (2 * frame.window_px**2 + THUMBNAIL_BYTES) if frame else 0
        if not self.options.link:
            for image in self.images.images:
                if not image.same_content or (image.previous and image.previous.linked):
                    needed += image.incoming.size
        return needed

    @cached_property
    def fields(self) -> tuple[str, ...]:
        """The collection's fields afterwards."""
        names = self.edition.settings.fields if self.edition else self.listing.collection.fields
        if self.catalogue and self.records.spoken_of:
            names += tuple(self.catalogue.fields.values())
        new = (record for record in self.records.draft.records.values() if not record.revision)
        return tuple(dict.fromkeys((*names, *(name for record in new for name in record.fields))))

    @cached_property
    def columns(self) -> Columns:
        """The columns' roles afterwards. One changes only if the user has named another column."""
        if self.edition:
            return self.edition.settings.columns
        old = self.listing.collection.columns
        return self.reading_columns if self.records.spoken_of else old

    @cached_property
    def reading_columns(self) -> Columns:
        """The roles that the catalogue's rows are read by, even if all of them are left out."""
        old = self.listing.collection.columns
        if self.catalogue is None:
            return old
        found = self.catalogue.columns
        stated = self.options.columns
        roles = dict(vars(old))
        if found.approximate in self.catalogue.fields:
            roles["approximate"] = self.catalogue.fields[found.approximate]
        elif stated.approximate == "" and old.approximate is None:
            roles["approximate"] = ""
        if self.changed_records:
            if self.records.gives_ids and (stated.id or not old.id):
                roles["id"] = found.id
            roles["file"] = old.file or found.file or None
            roles["view"] = old.view or found.view or None
        return _dated(Columns(**roles), self.catalogue, stated)


def _dated(old: Columns, catalogue: Catalogue, stated: Columns) -> Columns:
    """Return a collection's roles with the catalogue's date, if that is its first or is stated."""
    found = Columns(**{r: catalogue.fields.get(getattr(catalogue.columns, r)) for r in DATE_ROLES})
    if all(getattr(stated, role) is None for role in DATE_ROLES):
        is_first = old.date is None and found.date
        return replace(old, **{r: getattr(found, r) for r in DATE_ROLES}) if is_first else old
    if not found.date:
        return old if old.date else old.dated_by(found)
    # The parts of the present date that this spreadsheet lacks are not for it to take away.
    lacking = set(old.of_the_date) - set(catalogue.fields.values())
    if stated.date is None and old.words in lacking:
        found = replace(found, date=old.words)
    for role in DATE_ROLES[1:]:
        if found.date == old.date and not getattr(found, role) and getattr(old, role) in lacking:
            found = replace(found, **{role: getattr(old, role)})
    return old.dated_by(found)


def _listing(ctx: Context, name: str) -> Listing:
    """Return a collection, or an empty one with the key 0 if it has yet to be made."""
    return ctx.listing(name) if ctx.find(name) else Listing(Collection(0, name), [], [])


def sheets_of(ctx: Context, name: str, batch: Batch) -> list[str]:
    """Return the sheets of a catalogue that is a workbook, the one that fits best first."""
    if batch.catalogue is None:
        return []
    remembered = _listing(ctx, name).collection.columns
    return sheets_in(batch.catalogue.name, batch.catalogue.read_table, remembered)


def catalogue_of(ctx: Context, name: str, batch: Batch, options: Options) -> Catalogue | None:
    """Return the batch's catalogue with its columns' roles, which a page lets the user correct."""
    if batch.catalogue is None:
        return None
    listing = _listing(ctx, name)
    collection = listing.collection
    catalogue = read_catalogue(
        batch.catalogue.name,
        batch.catalogue.read_table,
        options.columns,
        collection.columns,
        options.sheet,
        collection.fields,
        options.encoding,
    )
    if options.columns.id is None:
        catalogue = identities.with_the_records_ids(catalogue, listing)
    if not options.columns.date:
        catalogue = lab_dates.set_aside(catalogue, listing)
    return catalogue


def _source(ctx: Context, key: int, batch: Batch, catalogue: Catalogue) -> Source:
    assert batch.catalogue is not None
    if not (catalogue.columns.id or catalogue.columns.file):
        raise TableError(
            f"{catalogue.name}: no column is named like an id or a file. "
            f"It has: {', '.join(catalogue.table.header)}.",
            Remedy.CHOOSE_ID_COLUMN,
        )
    return Source(
        catalogue=catalogue,
        origin=batch.catalogue.source or f"uploaded:{batch.catalogue.folder}",
        folder=batch.catalogue_folder,
        said_before=statements.latest(ctx.workspace, key, catalogue.file_name) if key else {},
        numbered_before=statements.own_numbers(ctx.workspace, key) if key else set(),
    )


def _hashes_of_namesakes(images: ImagePlan, binned: Binned) -> dict[str, str]:
    """Return the hash of each new image that has the name of one in the bin."""
    names = {file for file, _ in binned.samples}
    new = (image for image in images.images if image.previous is None and image.file in names)
    return {image.file: sha256_of(image.incoming.content) for image in new}


def plan(
    ctx: Context,
    name: str,
    batch: Batch,
    options: Options,
    progress: Progress = silent,
    *,
    quick: bool = False,
    simulated: bool = False,
) -> Plan:
    """Work out what adding a batch to the collection of this name would do.

    With `quick`, a file that has its old size and time of change is taken as unchanged, unread.
    """
    ctx.require(Role.EDITOR, "add to a collection")
    listing = _listing(ctx, name)
    here = listing.collection
    binned = Binned(ctx.workspace, here.key)
    catalogue = edition = None
    if batch.edition:
        records, edition = plan_edition(
            ctx, listing, binned, batch.edition, overwrite_edits=options.overwrite_edits
        )
        images = ImagePlan(frame=edition.settings.frame, scale_source=here.scale_source)
        hashes = {sample.file: sample.sha256 for sample in edition.samples if not sample.key}
    elif here.simulated != simulated:
        raise LaidlineError(
            "The demo holds simulated papers only. Add yours to another collection."
        )
    else:
        catalogue = catalogue_of(ctx, name, batch, options)
        source = _source(ctx, here.key, batch, catalogue) if catalogue else None
        images = plan_images(listing, batch.images, options, progress, quick=quick)
        planner = RecordPlanner(listing, images.images, options)
        if source:
            planner.read(source)
        records = planner.finish()
        hashes = _hashes_of_namesakes(images, binned)
    if binned.entries:
        binned_papers.take_over(records, listing, binned, hashes)
    return Plan(
        listing=listing,
        batch=batch,
        options=options,
        catalogue=catalogue,
        images=images,
        records=records,
        free_bytes=ctx.workspace.files.free_bytes(),
        edition=edition,
    )


def plan_what_can_be_read(
    ctx: Context,
    name: str,
    batch: Batch,
    options: Options,
    progress: Progress = silent,
    *,
    simulated: bool = False,
) -> Plan:
    """Return `plan`, or if the catalogue cannot be read, the plan of the images alone.

    A mended catalogue joins them later.
    """
    try:
        return plan(ctx, name, batch, options, progress, simulated=simulated)
    except TableError as error:
        assert batch.catalogue is not None
        refused: Sequence[Refusal] = [*batch.refused, Refusal.of(batch.catalogue.name, error)]
        images_alone = replace(batch, catalogue=None, refused=refused)
        return plan(ctx, name, images_alone, options, progress, simulated=simulated)
