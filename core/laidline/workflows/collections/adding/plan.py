"""What adding a batch would change. Nothing is written here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from laidline.domain.actors import Role
from laidline.domain.collection import Collection, Columns
from laidline.domain.geometry import Frame
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.domain.text import find
from laidline.errors import LaidlineError, Remedy, TableError
from laidline.progress import Progress, silent
from laidline.tables.catalogue import Catalogue, read_catalogue
from laidline.tables.grid import read_grids
from laidline.workflows.collections.adding.images import Planned, plan_images
from laidline.workflows.collections.adding.records import RecordPlan, RecordPlanner
from laidline.workflows.collections.adding.request import Batch, Options, Refusal
from laidline.workflows.context import Context


@dataclass(frozen=True)
class Plan:
    listing: Listing
    frame: Frame | None
    images: Sequence[Planned]
    catalogue: Catalogue | None
    records: RecordPlan
    refused: list[Refusal]
    link: bool
    free_bytes: int
    unknown_scale: int
    """How many images were refused only because their scale is not known."""

    @property
    def to_write(self) -> list[Planned]:
        return [image for image in self.images if not image.unchanged]

    @property
    def changed_records(self) -> list[Record]:
        old = self.listing.records
        return [r for r in self.records.records.values() if r != old.get(r.id)]

    @property
    def rows_without_image(self) -> list[Record]:
        found = {id for id, _ in self.records.homes.values()} | set(self.listing.samples_of)
        return [r for r in self.records.records.values() if r.claims and r.id not in found]

    @property
    def notes(self) -> list[str]:
        kept = [
            (
                f'Kept the edit to "{c.field}" of "{c.id}": "{c.now}". The catalogue says '
                f'"{c.catalogue}".'
            )
            for c in self.records.changes
            if c.kept
        ]
        renamed = [
            f"{image.incoming.name} is stored as {image.file}: another image has its name."
            for image in self.images
            if image.previous is None and image.file != image.incoming.name
        ]
        renamed += [
            f"{image.file} has changed. Its earlier version goes to the bin."
            for image in self.images
            if image.previous and not image.same_content
        ]
        return (
            (self.catalogue.notes if self.catalogue else []) + self.records.notes + kept + renamed
        )

    @property
    def bytes_needed(self) -> int:
        """At most: a window takes two bytes a pixel before it is compressed."""
        kept = 2 * self.frame.window_px**2 + 50_000 if self.frame else 0
        return sum(kept + (0 if self.link else image.incoming.size) for image in self.to_write)

    @property
    def fields(self) -> tuple[str, ...]:
        old = self.listing.collection.fields
        new = dict.fromkeys(self.catalogue.fields.values()) if self.catalogue else []
        return (*old, *(name for name in new if find(name, old) is None))

    @property
    def computed(self) -> list[str]:
        titles = self.catalogue.fields if self.catalogue else {}
        return [find(name, self.fields) or name for title, name in titles.items() if title != name]

    @property
    def columns(self) -> Columns:
        """A catalogue that has no date column leaves the collection's as it is."""
        old = self.listing.collection.columns
        if self.catalogue is None:
            return old
        parts = {part: name for part, name in vars(self.catalogue.columns).items() if name}
        return replace(
            old, **{part: find(name, self.fields) or name for part, name in parts.items()}
        )


def _listing(ctx: Context, name: str) -> Listing:
    return ctx.listing(name) if ctx.find(name) else Listing(Collection(0, name), [], [])


def sheets_of(batch: Batch) -> list[str]:
    """The sheets to choose from, where the catalogue is a workbook."""
    file = batch.catalogue
    return (
        list(read_grids(file.read_table())) if file and file.name.lower().endswith(".xlsx") else []
    )


def catalogue_of(ctx: Context, name: str, batch: Batch, options: Options) -> Catalogue | None:
    """The batch's catalogue with its columns guessed, so that a page can offer corrections."""
    if batch.catalogue is None:
        return None
    remembered, file = _listing(ctx, name).collection.columns, batch.catalogue
    return read_catalogue(file.name, file.read_table, options.columns, remembered, options.sheet)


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
    ctx.require(Role.EDITOR, "add to a collection")
    listing = _listing(ctx, name)
    if listing.collection.simulated != simulated:
        raise LaidlineError(
            "The demo holds simulated papers only. Add yours to another collection."
        )
    catalogue = catalogue_of(ctx, name, batch, options)
    if catalogue and not (catalogue.columns.id or catalogue.columns.file):
        raise TableError(
            f"{catalogue.name}: no column is named like an id or a file. "
            f"It has: {', '.join(catalogue.table.header)}.",
            Remedy.CHOOSE_ID_COLUMN,
        )
    images = plan_images(listing, batch.images, options, progress, quick=quick)
    planner = RecordPlanner(listing, images.images)
    if catalogue:
        planner.read(catalogue, batch.catalogue_folder, overwrite_edits=options.overwrite_edits)
    records = planner.finish()
    table = catalogue.name if catalogue else "the catalogue"
    refused = [*batch.refused, *images.refused, *(Refusal(table, why) for why in records.problems)]
    return Plan(
        listing,
        images.frame,
        images.images,
        catalogue,
        records,
        refused,
        options.link,
        ctx.workspace.files.free_bytes(),
        images.unknown_scale,
    )
