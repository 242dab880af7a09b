"""What has been done: on one print, and lately in the whole workspace."""

from dataclasses import dataclass

from laidline.domain.claims import NOT_SUPPORTED
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.store import final_reports
from laidline.store.examinations import Entry
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations, signature
from laidline.workflows.identify.summaries import Sheet
from laidline.workflows.measuring.query_values import stored_values
from laidline.workflows.prints import entries, print_records


@dataclass(frozen=True, kw_only=True)
class SavedFinding:
    """One finding on a print, in a saved examination."""

    examination: Entry
    number: int
    """Its place among the examination's findings."""
    sheet: Sheet
    is_in_a_study: bool
    reports: list[final_reports.Entry]


@dataclass(frozen=True, kw_only=True)
class Step:
    """One piece of recent work. It is on an examination, or else on a print."""

    time: str
    who: str
    words: str
    examination: int | None = None
    collection: str = ""
    record_key: str = ""


def findings_on(ctx: Context, prints: Listing, record: Record) -> list[SavedFinding]:
    """Return every finding on a print, the newest first, with those made before it was kept."""
    images = {sample.sha256 for sample in prints.samples_of.get(record.id, ())}
    summaries = examinations.summaries(ctx)
    reports = signature.every(ctx)
    found = []
    for entry in examinations.every(ctx):
        summary = summaries[entry.key]
        for number, sheet in enumerate(summary.sheets):
            is_own = sheet.record_key in record.keys and prints.collection.key in entry.collections
            if is_own or (not sheet.record_key and images.intersection(sheet.images)):
                saved = SavedFinding(
                    examination=entry,
                    number=number,
                    sheet=sheet,
                    is_in_a_study=summary.study_of is not None,
                    reports=[each for each in reports if each.examination == entry.key],
                )
                found.append(saved)
    return found


def references_to_try(ctx: Context, prints: Listing, record: Record) -> list[Listing]:
    """Return the references for a print: first any that doubt it, then by what they can compare."""
    doubting = {
        each.sheet.references
        for each in findings_on(ctx, prints, record)
        if any(outcome.endswith(NOT_SUPPORTED) for outcome in each.sheet.outcomes)
    }

    def promise(references: Listing) -> tuple[bool, bool, int]:
        has_images = bool(references.samples) and record.id in prints.samples_of
        values = stored_values(references, prints, record)
        return references.collection.name in doubting, has_images, len(values)

    return sorted(print_records.references_for(ctx, prints), key=promise, reverse=True)


def recent(ctx: Context, count: int) -> list[Step]:
    """Return the latest work that this person may see, the newest first."""
    saved = {entry.key: entry for entry in examinations.every(ctx)}
    steps = {
        key: Step(time=each.time, who=each.who, words=f"Examined {each.title}", examination=key)
        for key, each in saved.items()
    }
    for report in signature.every(ctx):
        words = f"Final report {report.number} on {saved[report.examination].title}"
        steps[report.key] = Step(
            time=report.time, who=report.who, words=words, examination=report.examination
        )
    for entry in entries.every(ctx)[-count:]:
        name = examinations.collection_name(ctx, entry.collection)
        if record := ctx.listing(name).by_key.get(entry.record):
            what = "Comment on" if entry.size is None else f"Attached {entry.words} to"
            steps[entry.key] = Step(
                time=entry.time,
                who=entry.who,
                words=f"{what} {record.id}",
                collection=name,
                record_key=record.key,
            )
    return [steps[key] for key in sorted(steps, reverse=True)[:count]]
