"""Plan the records: which one each row of a catalogue describes, and which one each image joins."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace

from laidline.domain.column_names import maker_field
from laidline.domain.filenames import view_of
from laidline.domain.listing import Listing
from laidline.domain.records import Statement
from laidline.domain.text import folded
from laidline.errors import LaidlineError, NotFoundError, Remedy
from laidline.tables.catalogue import Catalogue, Row
from laidline.tables.cell_merge import contradicted, shared_cells
from laidline.tables.image_rows import listed
from laidline.workflows.collections.adding import identities, strays
from laidline.workflows.collections.adding.draft import Draft, free_id
from laidline.workflows.collections.adding.images import PlannedImage
from laidline.workflows.collections.adding.named_images import Match, Matcher
from laidline.workflows.collections.adding.record_plan import RecordPlan
from laidline.workflows.collections.adding.record_rows import Entry, describe
from laidline.workflows.collections.adding.request import Options
from laidline.workflows.collections.adding.stray_images import Rehouser


@dataclass(frozen=True, kw_only=True)
class Source:
    """A catalogue, with where it lies and what was said before it."""

    catalogue: Catalogue
    origin: str
    folder: str
    """Set when the catalogue was found in a folder, and so speaks first of that folder."""
    said_before: Mapping[str, Sequence[Statement]]
    """By record's key: what spreadsheets of this name have said."""
    numbered_before: Container[tuple[str, str]]
    """Each record's id with the numbers that spreadsheets have had for it."""


class RecordPlanner:
    """Works out a `RecordPlan`: call `read` if there is a catalogue, and then `finish`."""

    def __init__(self, listing: Listing, images: Sequence[PlannedImage], options: Options) -> None:
        self._listing = listing
        self._images = images
        self._options = options
        self._draft = Draft(listing)
        self._plan = RecordPlan(draft=self._draft)
        for image in images:
            id = image.incoming.record
            if id and id not in listing.records:
                raise NotFoundError(f'There is no record "{id}" for {image.incoming.name} to join.')
            if id and image.previous is None:
                self._draft.place(image.file, id)

    def _refuse(self, causes: Sequence[str]) -> None:
        self._plan.problems += map(LaidlineError, causes)

    def read(self, source: Source) -> None:
        """Bring a catalogue's rows into the records."""
        catalogue = source.catalogue
        self._refuse(catalogue.table.problems)
        rows = self._keyed_rows(catalogue)
        key_field = identities.key_field(catalogue, self._listing.collection)
        if key_field:
            rows, problems = identities.rows_by_field(self._draft, rows, key_field)
            self._refuse(problems)
            self._describe_all(source, _by_id([Match(row=row) for row in rows]))
            return
        matches = [Match(row=row) for row in rows]
        matcher = Matcher(self._listing, self._draft, self._images, source.folder)
        matcher.by_file(matches)
        self._plan.gives_ids = self._gives_ids(source, matches)
        if self._plan.gives_ids:
            identities.respell(self._draft, matches)
            named_here = {file for match in matches for file in match.files}
            others = [image.file for image in self._images if image.file not in named_here]
            strays.join_waiting_rows(self._plan, others)
            matcher.by_id(matches)
            self._describe_all(source, _by_id(matches))
        else:
            self._describe_all(source, self._by_holder(matches))
        self._refuse(matcher.problems)

    def _keyed_rows(self, catalogue: Catalogue) -> list[Row]:
        title = catalogue.columns.id or catalogue.columns.file
        rows = []
        for row in catalogue.rows:
            if row.id if catalogue.columns.id else row.claim.file:
                rows.append(row)
            else:
                self._refuse([f'row {row.claim.row} has no "{title}", so it was left out.'])
        return rows

    def _gives_ids(self, source: Source, matches: Sequence[Match]) -> bool:
        catalogue = source.catalogue
        if not catalogue.columns.id:
            return False
        if self._options.columns.id or self._options.move_images:
            return True
        respelt = [replace(match) for match in matches]
        identities.respell(self._draft, respelt)
        if not identities.has_own_numbering(
            catalogue, self._listing.collection, self._draft, respelt, source.numbered_before
        ):
            return True
        if catalogue.columns.id != catalogue.columns.file:
            self._plan.has_own_numbering = True
            self._plan.notes.append(
                f'"{catalogue.columns.id}" in {catalogue.name} is not the id of the records, so '
                "the rows go by their files and the records keep their ids. To replace those, name "
                "it as the id column."
            )
        return False

    def _by_holder(self, matches: Sequence[Match]) -> dict[str, list[Match]]:
        """Return the rows by the record that has their file, waits for it, or is made for it."""
        by_id = defaultdict(list)
        made: dict[str, str] = {}
        taken = set(self._draft.records)
        for match in matches:
            cell = match.row.claim.file
            found = identities.holders(self._draft, match)
            described = [record.id for record in found if record.claims]
            if not cell:
                self._refuse([f"row {match.row.claim.row} names no file, so it was left out."])
            elif len(described) > 1:
                for id in described:
                    files = [file for file in match.files if file in self._draft.files_of(id)]
                    by_id[id].append(replace(match, files=files))
            elif described or match.waiting or len(found) == len(match.files) == 1:
                id = next(iter(described), match.waiting) or found[0].id
                by_id[id].append(match)
            else:
                if folded(cell) not in made:
                    name = match.files[0] if len(match.files) == 1 else cell.replace("\\", "/")
                    made[folded(cell)] = free_id(name, taken)
                    taken.add(made[folded(cell)])
                by_id[made[folded(cell)]].append(match)
        return by_id

    def _describe_all(self, source: Source, matches_by_id: Mapping[str, Sequence[Match]]) -> None:
        collection = self._listing.collection
        is_asked = bool(self._options.columns.id)
        rehouser = Rehouser(
            self._plan,
            matches_by_id,
            may_rename=is_asked or identities.is_new_edition(source.catalogue, collection),
            may_move=self._options.move_images,
        )
        if self._plan.gives_ids:
            rehouser.set_namesakes_aside()
        for id, matches in matches_by_id.items():
            try:
                self._describe(source, rehouser, id, matches)
            except LaidlineError as problem:
                self._plan.problems.append(problem)
        rehouser.put_namesakes_back()

    def _describe(
        self, source: Source, rehouser: Rehouser, id: str, matches: Sequence[Match]
    ) -> None:
        cells = self._cells(id, [match.row for match in matches])
        self._check_is_the_same_paper(id, matches, cells)
        held_before = self._draft.files_of(id)
        existed = id in self._draft.records
        if self._plan.gives_ids:
            id = rehouser.settle(id, cells)
        else:
            rehouser.gather(id, matches, cells)
        is_renamed = self._draft.files_of(id) != held_before or not existed
        keys = self._draft.records[id].keys if id in self._draft.records else ()
        entry = Entry(
            id=id,
            matches=matches,
            cells=cells,
            said_before=[each for key in keys for each in source.said_before.get(key, ())],
            is_renamed=is_renamed,
        )
        describe(self._plan, entry, source.origin, self._options)

    def _cells(self, id: str, rows: Sequence[Row]) -> dict[str, str]:
        cells = shared_cells(rows)
        numbers = listed(row.claim.row for row in rows)
        if cells is None and self._plan.gives_ids:
            raise LaidlineError(
                f'{numbers} have the same id, "{id}", but differ, so they were left out. '
                "Give each its own id, or make them agree."
            )
        if cells is None:
            raise LaidlineError(
                f'{numbers} are of the same record, "{id}", but differ, so they were left out. '
                "Make them agree, or give each value a column of its own."
            )
        views = {(row.claim.view, view_of(row.claim.file)) for row in rows}
        if len(views) < len(rows) and id not in self._draft.records:
            self._plan.notes.append(f'{numbers} have the same id, "{id}", and agree: one record.')
        return cells

    def _check_is_the_same_paper(
        self, id: str, matches: Sequence[Match], cells: Mapping[str, str]
    ) -> None:
        """Refuse a second box that numbers its papers as the first box did."""
        own_files = self._draft.files_of(id)
        files = [file for match in matches for file in match.files]
        if not own_files or not files or set(files) & set(own_files) or self._options.move_images:
            return
        collection = self._listing.collection
        differences = contradicted(self._draft.records[id], cells)
        if maker_field(differences) and collection.columns.date in differences:
            raise LaidlineError(
                f'{listed(match.row.claim.row for match in matches)} gives "{id}" another image, '
                "another maker and another date, so it seems to be another paper and was left "
                "out. Give it an id of its own.",
                Remedy.MOVE_IMAGES,
            )

    def finish(self) -> RecordPlan:
        """Find a record for each image that still has none, and return the plan."""
        strays.house(self._plan, [image.file for image in self._images])
        strays.let_go(self._plan, may_move=self._options.move_images)
        self._draft.drop_emptied()
        return self._plan


def _by_id(matches: Sequence[Match]) -> dict[str, list[Match]]:
    by_id = defaultdict(list)
    for match in matches:
        by_id[match.row.id].append(match)
    return by_id
