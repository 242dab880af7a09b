"""What the user should know about the dates of an import: their columns, and the odd rows."""

from collections.abc import Iterator

from laidline.domain import date_titles, record_dates
from laidline.domain.collection import Columns
from laidline.domain.date_columns import DateColumns
from laidline.domain.record_dates import Cells
from laidline.domain.text import counted, first_few, in_a_list
from laidline.domain.years import dates_a_printing, unread_notes, years
from laidline.errors import Remedy
from laidline.tables.catalogue import Catalogue
from laidline.workflows.collections import date_change
from laidline.workflows.collections.adding.outcome import Note
from laidline.workflows.collections.adding.plan import Plan

ROWS_NAMED = 20


def _quoted(titles: list[str]) -> list[str]:
    return [f'"{title}"' for title in titles]


def dated_rows(plan: Plan) -> list[tuple[int, Cells]]:
    """Return the number and cells of each row, if the catalogue has a part of the date.

    A part that it lacks is taken from the record.
    """
    catalogue = plan.catalogue
    parts = set(plan.reading_columns.of_the_date)
    if catalogue is None or parts.isdisjoint(catalogue.fields.values()):
        return []
    records = plan.records.draft.records
    lacking = parts.difference(catalogue.fields.values())
    rows: list[tuple[int, Cells]] = []
    for row in catalogue.rows:
        stored = records[row.id].fields if lacking and row.id in records else None
        rows.append((row.claim.row, {**stored, **row.cells} if stored else row.cells))
    return rows


def about_rows(plan: Plan) -> Iterator[Note]:
    """Name the rows that stay undated, and those whose date is not quite what they say."""
    columns = plan.reading_columns
    unread, stood_in, halves = [], [], []
    for number, cells in dated_rows(plan):
        words = cells.get(columns.words, "")
        if years(words):
            continue
        found = record_dates.years_in(cells, columns)
        ends = map(record_dates.year_in, record_dates.ends_in(cells, columns))
        if found is None:
            unread.append((number, record_dates.unread_in(cells, columns)))
        elif words:
            stood_in.append(f'"{words}" as {found.words} (row {number})')
        elif columns.last_year and not all(ends):
            halves.append(f"{found.words} (row {number})")
    yield from map(Note, unread_notes(unread))
    if stood_in:
        yield Note(
            f'In {counted(len(stood_in), "row")}, "{columns.words}" was not understood, and the '
            f"date is taken from {columns.years_in_words}: {first_few(stood_in, ROWS_NAMED)}."
        )
    if halves:
        yield Note(
            f"In {counted(len(halves), 'row')}, only one of {columns.years_in_words} gives a "
            f"year. The date is taken as {first_few(halves, ROWS_NAMED)}."
        )


def proposal(plan: Plan) -> date_change.Proposal | None:
    """Return better columns for the collection's dates, if it has them after this import."""
    if plan.catalogue is None or plan.columns.date != plan.listing.collection.columns.date:
        return None
    records = {id: record.fields for id, record in plan.records.draft.records.items()}
    return date_change.proposal_for(plan.fields, records, plan.columns)


def changes(plan: Plan) -> list[tuple[str, str, str]]:
    """Return the stored records whose date is read differently, since its columns change."""
    now = plan.listing.collection.columns
    if not now.date or now.dated_by(plan.columns) == now:
        return []
    records = plan.records.draft.records
    stored: dict[str, Cells] = {id: each.fields for id, each in records.items() if each.revision}
    return date_change.changes(stored, now, plan.columns)


def _on_a_change(plan: Plan, old: Columns) -> Note:
    text = (
        f"The papers' date is now read from {plan.columns.date_in_words}, "
        f"and no longer from {old.date_in_words}."
    )
    changed = [f'"{id}" from {now} to {then}' for id, now, then in changes(plan)]
    if changed:
        text += f" That changes {counted(len(changed), 'date')}: {first_few(changed)}."
    return Note(text)


def _on_the_first_choice(plan: Plan, catalogue: Catalogue) -> Iterator[Note]:
    """Name the columns, unless the one that was taken is the only date and is plainly called so."""
    columns = plan.columns
    text = f"The papers' date is read from {columns.date_in_words}."
    title = date_titles.date_title(columns.date or "")
    is_plain = title is not None and title.subject is date_titles.Subject.UNSAID
    is_alone = len(list(filter(date_titles.speaks_of_a_date, catalogue.fields))) == 1
    rows = [row.cells for row in catalogue.rows]
    if plan.options.columns.date is None and DateColumns(plan.fields, rows).has_recent_days(
        columns.date or ""
    ):
        yield Note(
            f"{text} It holds recent days. If those are of measuring, it is not the date.",
            Remedy.WHICH_DATE_COLUMN,
        )
    elif plan.listing.collection.fields or columns.first_year or not (is_plain and is_alone):
        yield Note(text)
    for name in filter(date_titles.may_be_the_papers, catalogue.fields.values()):
        printings = filter(dates_a_printing, (row[name] for row in rows))
        if name not in columns.of_the_date and (printing := next(printings, "")):
            text = f'"{name}" says "{printing}", but is only kept as a field.'
            yield Note(text, Remedy.CHOOSE_DATE_COLUMN)


def _on_no_choice(catalogue: Catalogue, added: list[str]) -> Iterator[Note]:
    possible = _quoted(list(filter(date_titles.may_be_the_papers, added)))
    others = _quoted(list(filter(date_titles.speaks_of_a_date, added)))
    if catalogue.rivals:
        titles = in_a_list(_quoted(list(catalogue.rivals)))
        text = f"{titles} could each be the papers' date, and they differ, so none is taken yet."
        yield Note(text, Remedy.WHICH_DATE_COLUMN)
    elif possible:
        text = f"The papers are undated, since {first_few(possible)} may be the date of another "
        yield Note(f"{text}thing, such as the artist's life.", Remedy.WHICH_DATE_COLUMN)
    elif others:
        yield Note(
            f"The papers are undated. The dates of people, of acquisition and of a museum's or "
            f"lab's own work never date a paper: {first_few(others)}."
        )


def about_columns(plan: Plan) -> Iterator[Note]:
    """Say which columns give the date, and which were passed over."""
    catalogue = plan.catalogue
    old = plan.listing.collection.columns
    added = list(plan.fields[len(plan.listing.collection.fields) :])
    if catalogue and catalogue.lab_date:
        yield Note(
            f'"{catalogue.lab_date}" holds recent days, as of measuring, so it is kept as the '
            f'field "{catalogue.fields[catalogue.lab_date]}" and is not the papers\' date.',
            Remedy.CHOOSE_DATE_COLUMN,
        )
    elif old.date and plan.columns.date_in_words != old.date_in_words:
        yield _on_a_change(plan, old)
    elif catalogue is None or not plan.records.spoken_of:
        return
    elif plan.columns.date and not old.date:
        yield from _on_the_first_choice(plan, catalogue)
    elif plan.columns.date is None:
        yield from _on_no_choice(catalogue, added)
    elif better := proposal(plan):
        yield Note(better.sentence, Remedy.REVIEW_DATES)
    else:
        for name in filter(date_titles.may_be_the_papers, added):
            if name not in plan.columns.of_the_date:
                text = f'"{name}" is kept as a field, and is not the papers\' date.'
                yield Note(text, Remedy.CHOOSE_DATE_COLUMN)
