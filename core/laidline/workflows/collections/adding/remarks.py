"""What the user should know about an import, before it and after it."""

from collections import defaultdict
from collections.abc import Iterator

from laidline.domain.listing import Listing
from laidline.domain.text import counted, first_few
from laidline.errors import Remedy
from laidline.tables.cell_merge import Change, Effect
from laidline.workflows.collections.adding import date_notes, odd_cells
from laidline.workflows.collections.adding.outcome import Note
from laidline.workflows.collections.adding.plan import Plan
from laidline.workflows.context import Context

FILES_NAMED = 20


def _changes(plan: Plan, effect: Effect) -> list[Change]:
    return [change for change in plan.records.changes if change.effect is effect]


def _about_cells(plan: Plan) -> Iterator[Note]:
    catalogue = plan.catalogue
    if catalogue is None:
        return
    if doubt := catalogue.table.doubt:
        yield Note(doubt.sentence, None if plan.options.encoding else Remedy.NAME_ENCODING)
    yield from map(Note, catalogue.table.notes)
    yield from date_notes.about_rows(plan)
    yield from map(Note, odd_cells.notes(catalogue, plan.listing))


def _about_values(plan: Plan) -> Iterator[Note]:
    source = "edition" if plan.edition else "catalogue"
    for change in _changes(plan, Effect.OWN_STAYS):
        yield Note(
            f'Kept the value that "{change.field}" of "{change.id}" was given here: '
            f'"{change.now}". The edition says "{change.catalogue}".'
        )
    for change in _changes(plan, Effect.EDIT_STAYS):
        yield Note(
            f'Kept the edit to "{change.field}" of "{change.id}": "{change.now}". '
            f'The {source} says "{change.catalogue}".'
        )
    for change in _changes(plan, Effect.CORRECTION_STAYS):
        yield Note(
            f'Kept the later correction to "{change.field}" of "{change.id}": "{change.now}". '
            f'This spreadsheet still says "{change.catalogue}".'
        )
    corrections = [
        f'"{change.field}" of "{change.id}" from "{change.now}" to "{change.catalogue}"'
        for change in _changes(plan, Effect.CORRECTS)
    ]
    if corrections:
        yield Note(f"It corrects {counted(len(corrections), 'value')}: {first_few(corrections)}.")


def _about_records(plan: Plan) -> Iterator[Note]:
    yield from map(Note, plan.records.notes)
    for move in plan.records.moves:
        yield Note(f'{move.file} leaves "{move.old_record}" for "{move.new_record}".')
    draft = plan.records.draft
    pictured = {sample.record_key for sample in plan.listing.samples}
    joining = [
        f'{file} joins "{home.record}"'
        for file, home in draft.homes.items()
        if file not in plan.listing.by_file and draft.records[home.record].key in pictured
    ]
    if joining:
        yield Note(f"Records that have images get more: {first_few(joining)}.")
    unknown = [f'"{r.id}"' for r in plan.rows_without_image if not r.revision]
    if unknown and plan.listing.samples:
        yield Note(f"No record or image was known for {first_few(unknown)}: new, without an image.")


def _about_files(plan: Plan) -> Iterator[Note]:
    for image in plan.images.images:
        if image.previous is None and image.file != image.incoming.name:
            yield Note(
                f"{image.incoming.name} is stored as {image.file}: another image has its name."
            )
        elif image.previous and not image.same_content:
            yield Note(f"{image.file} has changed. Its earlier version goes to the bin.")
    yield from map(Note, plan.images.notes)
    if tables := [table.name for table in plan.batch.unread_tables]:
        verbs = "were not read. One" if tables[1:] else "was not read. It"
        text = f"{first_few(tables, FILES_NAMED)} {verbs} may be a catalogue of these images."
        yield Note(text, Remedy.CHOOSE_CATALOGUE)
    if documents := [document.name for document in plan.batch.documents]:
        yield Note(
            f"Left out, as neither an image nor a spreadsheet: {first_few(documents, FILES_NAMED)}."
            " To add what one of these holds, export it as TIFF or CSV."
        )
    for pack in plan.batch.unread_packs:
        yield Note(f"{pack.name} holds a whole collection, and was not read. Add it by itself.")


def on_plan(plan: Plan) -> list[Note]:
    """Return all that can be said before anything is written."""
    return [
        *_about_cells(plan),
        *_about_values(plan),
        *_about_records(plan),
        *date_notes.about_columns(plan),
        *_about_files(plan),
    ]


def on_images(ctx: Context, listing: Listing, added: set[str]) -> list[Note]:
    """Return notes on identical files, and on captures that differ from the rest."""
    from laidline.workflows.measuring import captures  # SciPy, which a spreadsheet does without

    new = [sample for sample in listing.samples if sample.file in added]
    if not new:
        return []
    files_by_hash = defaultdict(list)
    for sample in listing.samples:
        files_by_hash[sample.sha256].append(sample.file)
    notes = [
        Note(f"Identical files: {', '.join(files)}.")
        for files in files_by_hash.values()
        if len(files) > 1 and added.intersection(files)
    ]
    files_by_fault = defaultdict(list)
    for sample, faults in zip(new, captures.faults_of_stored(ctx, listing, new), strict=True):
        for fault in faults:
            files_by_fault[fault.text].append(sample.file)
    notes += [Note(f"{', '.join(files)}: {text}") for text, files in files_by_fault.items()]
    return notes
