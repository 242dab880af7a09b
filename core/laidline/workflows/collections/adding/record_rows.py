"""Write one record's rows into it, in the light of what their spreadsheet said before."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from laidline.domain.filenames import FileIndex, view_of
from laidline.domain.records import Claim, Record, Statement
from laidline.domain.text import folded
from laidline.tables.cell_merge import merged
from laidline.workflows.collections.adding.named_images import Match
from laidline.workflows.collections.adding.record_plan import RecordPlan
from laidline.workflows.collections.adding.request import Options


@dataclass(frozen=True, kw_only=True)
class Entry:
    """All that a catalogue says of one record."""

    id: str
    matches: Sequence[Match]
    cells: Mapping[str, str]
    said_before: Sequence[Statement]
    """By spreadsheets of the same name, the earliest first."""
    is_renamed: bool
    """Whether the record has just been given this id."""

    @property
    def files(self) -> list[str]:
        """The images that its rows have found."""
        return [file for match in self.matches for file in match.files]

    @property
    def file_cells(self) -> tuple[str, ...]:
        """The files that its rows name, found or not."""
        return tuple(match.row.claim.file for match in self.matches if match.row.claim.file)


def describe(plan: RecordPlan, entry: Entry, origin: str, options: Options) -> None:
    """Give a record its rows' images, cells and claims. `origin` is where their sheet lies."""
    draft = plan.draft
    held = set(draft.files_of(entry.id))
    is_new = entry.id not in draft.records
    brings_images = not held.issuperset(entry.files)
    for match in entry.matches:
        for file in match.files:
            draft.place(file, entry.id, folded(match.row.claim.view))
    old = draft.records.get(entry.id, Record(entry.id))

    statement = Statement(
        origin=origin,
        cells=entry.cells,
        files=entry.file_cells,
        own_number="" if plan.gives_ids else entry.matches[0].row.id,
    )
    from_there = [each for each in entry.said_before if each.origin == origin]
    same_sheet = [each for each in from_there if each.cells.keys() == entry.cells.keys()]
    said_before: dict[str, str] = {}
    for each in (*entry.said_before, *same_sheet):
        said_before.update(each.cells)
    record, changes = merged(
        old,
        entry.cells,
        said_before=said_before,
        may_erase=bool(same_sheet) and not brings_images,
        overwrite_edits=options.overwrite_edits,
    )

    # A row that only repeats what is there, as those of an export do, changes nothing.
    if is_new or brings_images or record != old or entry.is_renamed:
        has_own_id = plan.gives_ids or record.has_own_id
        claims = record.claims or tuple(match.row.claim for match in entry.matches)
        record = replace(record, claims=claims, id_from_file=not has_own_id)
    draft.put(replace(record, claims=_claims(record, entry, held)))
    if options.move_images and entry.said_before:
        _let_go(plan, entry, entry.said_before[-1])
    elif same_sheet:
        _let_go(plan, entry, same_sheet[-1])

    plan.spoken_of.append(entry.id)
    plan.joined += entry.files
    if not is_new:
        plan.changes += changes
    if not same_sheet or same_sheet[-1] != statement:
        plan.said[entry.id] = statement


def _claims(record: Record, entry: Entry, held: set[str]) -> tuple[Claim, ...]:
    """Return the record's claims, and one more for each file that it neither had nor asked for."""
    claims = list(record.claims)
    for match in entry.matches:
        claim = match.row.claim
        if not claim.file:
            continue
        asked = [folded(each.file) for each in claims]
        if folded(claim.file) in asked:
            at = asked.index(folded(claim.file))
            is_waiting = not match.files
            if is_waiting and claim.view and folded(claim.view) != folded(claims[at].view):
                claims[at] = claim
        elif match.files:
            if not held.issuperset(match.files):
                claims.append(claim)
        elif match.waiting != record.id and not FileIndex(held).find(claim.file):
            claims.append(claim)
    return tuple(claims)


def _let_go(plan: RecordPlan, entry: Entry, before: Statement) -> None:
    """Deal with the files that a sheet named last time, and has now put others in place of."""
    draft = plan.draft
    named = set(map(folded, entry.file_cells))
    views = {view_of(cell) for cell in entry.file_cells}
    for cell in before.files:
        if folded(cell) in named or view_of(cell) not in views:
            continue
        found = FileIndex(draft.files_of(entry.id)).find(cell)
        files = [file for each in found for file in each.files]
        if not files:
            _withdraw(plan, entry.id, cell)
        for file in files:
            if file not in entry.files:
                plan.no_longer_named[file] = entry.id


def _withdraw(plan: RecordPlan, id: str, cell: str) -> None:
    record = plan.draft.records[id]
    claims = tuple(claim for claim in record.claims if claim.file != cell)
    if claims:
        plan.draft.put(replace(record, claims=claims))
