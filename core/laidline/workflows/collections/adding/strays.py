"""Find records for the new images that no row of their own catalogue names."""

from collections.abc import Sequence

from laidline.domain.filenames import view_of
from laidline.domain.records import Record
from laidline.errors import LaidlineError
from laidline.tables.image_rows import Seeker, join
from laidline.workflows.collections.adding.draft import free_id
from laidline.workflows.collections.adding.record_plan import Move, RecordPlan


def join_waiting_rows(plan: RecordPlan, files: Sequence[str]) -> None:
    """Give new images to the rows of earlier catalogues that named them in a file cell."""
    draft = plan.draft
    new = [file for file in files if file not in draft.homes]
    if not new:
        return
    seekers = [Seeker(id, claim) for id in draft.records for claim in draft.waiting_claims(id)]
    joins = join(seekers, new)
    for file, row in joins.rows.items():
        draft.place(file, row.id, joins.view(file))
        plan.joined.append(file)


def _places(record: Record, row: Seeker) -> int:
    """Return how many images of one view a record's rows ask for."""
    wanted = (row.claim.view, view_of(row.claim.file))
    return sum((claim.view, view_of(claim.file)) == wanted for claim in record.claims)


def _join_rows_with_room(plan: RecordPlan, new: Sequence[str]) -> None:
    """Give new images to earlier rows whose id or file they are named after."""
    draft = plan.draft
    just_read = set(plan.spoken_of)
    seekers = [
        Seeker(record.id, claim)
        for record in draft.records.values()
        for claim in record.claims
        if record.revision or record.id not in just_read
    ]
    joins = join(seekers, new)
    plan.problems += map(LaidlineError, joins.problems)
    for file, row in joins.rows.items():
        view = joins.view(file)
        rivals = [other for other in draft.files_of(row.id) if draft.homes[other].view == view]
        if len(rivals) < _places(draft.records[row.id], row):
            draft.place(file, row.id, view)
            plan.joined.append(file)
        else:
            plan.notes.append(f'{file} was kept apart: "{row.id}" already has {rivals[0]}.')


def house(plan: RecordPlan, files: Sequence[str]) -> None:
    """Join the images that have no record to earlier rows, or give them records of their own."""
    draft = plan.draft
    join_waiting_rows(plan, files)
    new = [file for file in files if file not in draft.homes]
    if new:
        _join_rows_with_room(plan, new)
    for file in new:
        if file not in draft.homes:
            draft.place(file, free_id(file, draft.records))
            plan.without_row.append(file)


def let_go(plan: RecordPlan, *, may_move: bool) -> None:
    """Give each image that its row no longer names a record of its own, if the user has asked."""
    draft = plan.draft
    for file, id in plan.no_longer_named.items():
        if draft.homes[file].record != id:  # another row has taken it
            continue
        if may_move:
            own_id = free_id(file, draft.records)
            draft.place(file, own_id)
            plan.moves.append(Move(file, id, own_id))
        else:
            plan.notes.append(f'{file} stays with "{id}", though its row no longer names it.')
