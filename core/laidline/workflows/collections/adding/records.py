"""Plan the records: what the catalogue changes, and which record each image joins."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from laidline.domain.filenames import view_of, without_suffix
from laidline.domain.listing import Listing
from laidline.domain.records import Claim, Record
from laidline.domain.text import find, folded, unused
from laidline.tables.catalogue import Catalogue
from laidline.tables.joining import Wanted, join, listed
from laidline.tables.merging import (
    Change,
    Row,
    duplicate_message,
    merged,
    shared_cells,
)
from laidline.workflows.collections.adding.images import Planned


@dataclass
class RecordPlan:
    records: dict[str, Record] = field(default_factory=dict)
    """Every record that the catalogue speaks of, as it would become."""
    homes: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The record and view of each new image, and of each old one that the catalogue reached."""
    without_row: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class RecordPlanner:
    def __init__(self, listing: Listing, images: Sequence[Planned]) -> None:
        self.listing, self.images, self.plan = listing, images, RecordPlan()
        self._stored = listing.by_file
        self._ids = set(listing.records)

    def _new_id(self, file: str) -> str:
        """The path without its suffix, unless that is another record's id."""
        bare = without_suffix(file)
        self._ids.add(id := unused(file, self._ids) if bare in self._ids else bare)
        return id

    def _files_of(self, wanted: Sequence[Wanted], folder: str) -> dict[int, list[tuple[str, str]]]:
        """By row number. Images that come with the catalogue have the first claim on its rows."""
        repeats = Counter(image.incoming.name for image in self.images)
        coming = {
            f"{file.folder}/{file.name}" if repeats[file.name] > 1 else file.name: stored
            for file, stored in ((image.incoming, image.file) for image in self.images)
        }
        here = {image.file for image in self.images}
        older = {
            sample.file: sample.file
            for sample in self.listing.samples
            if sample.file not in here
            and (not folder or Path(sample.source).is_relative_to(folder))
        }
        names = older | coming
        joins = join(wanted, names)
        self.plan.problems += joins.problems
        files: dict[int, list[tuple[str, str]]] = defaultdict(list)
        for name, row in joins.rows.items():
            files[row.claim.row].append((names[name], joins.view(name)))
        return files

    def _ids_by_file(
        self, wanted: Sequence[Wanted], files: dict[int, list[tuple[str, str]]]
    ) -> dict[int, str]:
        """For a catalogue with no id column: the record that each row's image has or would get."""
        waiting = {
            folded(claim.file): record.id
            for record in self.listing.records.values()
            if record.id not in self.listing.samples_of
            for claim in record.claims
        }
        ids = {}
        for row in wanted:
            found = [file for file, _ in files.get(row.claim.row, ())]
            if known := [self._stored[file].record for file in found if file in self._stored]:
                ids[row.claim.row] = known[0]
            else:
                name = found[0] if len(found) == 1 else row.cell.replace("\\", "/")
                if folded(row.cell) not in waiting:
                    waiting[folded(row.cell)] = self._new_id(name)
                ids[row.claim.row] = waiting[folded(row.cell)]
        return ids

    def _wanted(self, catalogue: Catalogue) -> list[Wanted]:
        columns, wanted = catalogue.columns, []
        for number, cells in catalogue.table.rows:
            id, file, view = (
                cells.get(c or "", "") for c in (columns.id, columns.file, columns.view)
            )
            if id or (file and not columns.id):
                wanted.append(Wanted(id, Claim(file, view, number)))
            else:
                self.plan.problems.append(
                    f'row {number} has no "{columns.id or columns.file}", so it was left out.'
                )
        return wanted

    def _old_record(self, id: str, files: Sequence[str]) -> Record:
        """The record of this id, with what was known of its images before they had an id."""
        record = self.listing.records.get(id, Record(id))
        if not record.claims and not any(
            s.file in files for s in self.listing.samples_of.get(id, ())
        ):
            record = Record(
                id, revision=record.revision
            )  # a namesake, whose edits go with its image
        for sample in (self._stored[file] for file in files if file in self._stored):
            former = self.listing.records[sample.record]
            if former.id != id and self.listing.is_named_by_file(former):
                fields, edited = (
                    {**former.fields, **record.fields},
                    {**former.edited, **record.edited},
                )
                record = replace(record, fields=fields, edited=edited)
        return record

    def read(self, catalogue: Catalogue, folder: str, *, overwrite_edits: bool) -> None:
        wanted, plan = self._wanted(catalogue), self.plan
        plan.problems += catalogue.table.problems
        files = self._files_of(wanted, folder)
        if catalogue.columns.id:
            ids = {row.claim.row: row.id for row in wanted}
        else:
            ids = self._ids_by_file(wanted, files)
        names = {
            t: find(n, self.listing.collection.fields) or n for t, n in catalogue.fields.items()
        }
        cells_of, rows_of = dict(catalogue.table.rows), defaultdict(list)
        for claim in (row.claim for row in wanted):
            cells = {names[name]: cells_of[claim.row][name] for name in names}
            rows_of[ids[claim.row]].append(Row(claim, cells))
        for id, rows in rows_of.items():
            if (shared := shared_cells(rows)) is None:
                plan.problems.append(duplicate_message(id, rows))
                continue
            if len({(row.claim.view, view_of(row.claim.file)) for row in rows}) < len(rows):
                numbers = listed(row.claim.row for row in rows)
                plan.notes.append(f'{numbers} have the same id, "{id}", and agree: one record.')
            homes = {
                file: (id, view) for row in rows for file, view in files.get(row.claim.row, ())
            }
            old = self._old_record(id, list(homes))
            record, changes = merged(old, shared, overwrite_edits=overwrite_edits)
            plan.records[id] = replace(record, claims=tuple(row.claim for row in rows))
            plan.homes |= homes
            plan.changes += changes
        self._ids |= set(plan.records)
        self._release_disowned()

    def _release_disowned(self) -> None:
        """An image leaves a record whose row now names another file for that view."""
        for sample in self.listing.samples:
            record = self.plan.records.get(sample.record)
            if record is None or sample.file in self.plan.homes:
                continue
            former = self.listing.records[sample.record]
            views = {folded(c.view) or view_of(c.file) for c in record.claims if c.file}
            if sample.view in views or not former.claims:
                id = self._new_id(sample.file)
                self.plan.homes[sample.file] = (id, sample.view)
                self.plan.without_row.append(sample.file)
                if not former.claims:
                    self.plan.records[id] = replace(former, id=id, revision=0)

    def finish(self) -> RecordPlan:
        """Join the remaining new images to rows from earlier catalogues, or give them records."""
        plan = self.plan
        new = [i.file for i in self.images if i.previous is None and i.file not in plan.homes]
        earlier = [r for r in self.listing.records.values() if r.id not in plan.records]
        joins = join(
            [Wanted(r.id, claim) for r in earlier for claim in r.claims] if new else [], new
        )
        plan.problems += joins.problems
        for file in new:
            row = joins.rows.get(file)
            held = self.listing.samples_of.get(row.id, []) if row else []
            if row and sum(s.view == joins.view(file) for s in held) < self._places(row):
                plan.homes[file] = (row.id, joins.view(file))
                continue
            if row:
                plan.notes.append(f'{file} was kept apart: "{row.id}" already has {held[0].file}.')
            plan.homes[file] = (self._new_id(file), view_of(file))
            plan.without_row.append(file)
        return plan

    def _places(self, row: Wanted) -> int:
        """How many images of one view the record's rows ask for."""
        return sum(
            claim.view == row.claim.view and view_of(claim.file) == view_of(row.claim.file)
            for claim in self.listing.records[row.id].claims
        )
