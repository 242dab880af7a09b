"""Study a collection of prints: group them, and search each in one or more other collections."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace

from laidline.domain.examination import Examination, Particulars, Unsearched
from laidline.domain.finding import Finding
from laidline.domain.geometry import Scale
from laidline.domain.grouping import Grouping, GroupQuestion
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.domain.records import Record
from laidline.errors import CancelledError, LaidlineError
from laidline.progress import Progress, silent
from laidline.reports.changes import group_differences
from laidline.workflows.context import Context
from laidline.workflows.explore.groups.saved import as_left
from laidline.workflows.identify import examinations, search
from laidline.workflows.identify.examinations import Asked
from laidline.workflows.identify.illustrations import illustrated
from laidline.workflows.measuring import captures, measurements, methods, spaces

QUESTION = Question(count=3, same_place=False)
"""What is asked of every print. Its own date and maker are claims, and never evidence."""
_MOST_NAMED = 20


@dataclass(frozen=True, kw_only=True)
class StudyRequest:
    """Which prints to search in which references, and what the report is to say of it."""

    prints: str
    references: Sequence[str]
    method: str | None = None
    """None for each collection's default."""
    scale: Scale = field(default_factory=Scale)
    notes: str = ""
    opinion: str = ""
    particulars: Particulars = field(default_factory=Particulars)


@dataclass(frozen=True, kw_only=True)
class Study:
    """What a study found, and what saving it needs."""

    examination: Examination
    asked: Asked
    refusals: Sequence[LaidlineError]
    """Why each sheet that was skipped could not be searched."""


def _reference_names(ctx: Context, prints: Listing, asked_for: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(ctx.collection(name).name for name in asked_for))
    if not names or prints.collection.name in names:
        raise LaidlineError(
            "Choose one or more reference collections, other than the prints themselves."
        )
    return names


def _can_be_searched(prints: Listing, record: Record, references: Listing) -> bool:
    """Tell whether a print and the references have images, or a measurement, in common."""
    if record.id in prints.samples_of and references.samples:
        return True
    return bool(measurements.stored_values(references, prints, record))


def _search_each(
    ctx: Context, prints: Listing, name: str, request: StudyRequest, progress: Progress
) -> dict[str, Finding | LaidlineError]:
    """Return, by id, the finding on each print that can be searched, or why it was refused."""
    references = ctx.listing(name)
    by_texture = prints.samples and references.samples
    space = spaces.space(ctx, name, request.method, progress) if by_texture else None
    records = [
        each for each in prints.records.values() if _can_be_searched(prints, each, references)
    ]
    outcomes: dict[str, Finding | LaidlineError] = {}
    for done, record in enumerate(records, 1):
        try:
            if space and record.id in prints.samples_of:
                sheet = captures.sheet_of(ctx, references, prints, record.id, request.scale)
                finding = search.finding_for(ctx, space, sheet, QUESTION)
            else:
                finding = search.finding_by_measurements(references, QUESTION, (prints, record))
            outcomes[record.id] = finding
        except LaidlineError as error:
            outcomes[record.id] = error.about(f"{record.id} could not be searched in {name}")
        progress(f"Searching {name}", done, len(records))
    return outcomes


def _left_out(prints: Listing, references: str, searched: Container[str]) -> list[str]:
    ids = [id for id in prints.records if id not in searched]
    if not ids:
        return []
    named = ", ".join(ids[:_MOST_NAMED])
    if len(ids) > _MOST_NAMED:
        named += f" and {len(ids) - _MOST_NAMED:,} more"
    return [f"With no image or measurement to compare in {references}: {named}."]


def _unsearched(
    prints: Listing, outcomes: Mapping[str, Mapping[str, Finding | LaidlineError]]
) -> list[Unsearched]:
    nothing = LaidlineError("It has no image or measurement to compare.")
    return [
        Unsearched(id=id, references=name, cause=outcome.cause)
        for id in prints.records
        for name, own in outcomes.items()
        if isinstance(outcome := own.get(id, nothing), LaidlineError)
    ]


def _grouping(
    ctx: Context, prints: str, findings: Sequence[Finding], scale: Scale, progress: Progress
) -> Grouping | None:
    """Group the prints as the Groups page does, against the first references that have images."""
    pictured = [finding for finding in findings if finding.captures]
    if len({finding.title for finding in pictured}) < 2:
        return None
    searched = pictured[0].searched
    question = GroupQuestion(
        prints=prints,
        references=examinations.collection_name(ctx, searched.collection_key),
        method=methods.name_of_used(ctx, searched.method, searched.fingerprint),
        scale=scale,
    )
    return as_left(ctx, question, progress)


def study(ctx: Context, request: StudyRequest, progress: Progress = silent) -> Study:
    """Group the prints, and search each in each collection of references. Nothing is stored."""
    prints = ctx.listing(request.prints)
    names = _reference_names(ctx, prints, request.references)
    subject = prints.collection.name
    if prints.collection.simulated:
        subject += " (simulated)"
    empty = examinations.examination(
        ctx,
        [],
        title=f"{subject} against {', '.join(names)}",
        notes=request.notes,
        opinion=request.opinion,
        particulars=request.particulars,
    )

    by_collection = {name: _search_each(ctx, prints, name, request, progress) for name in names}
    outcomes = [own[id] for id in prints.records for own in by_collection.values() if id in own]
    findings = illustrated(ctx, [each for each in outcomes if isinstance(each, Finding)])
    refusals = [each for each in outcomes if isinstance(each, LaidlineError)]
    if not outcomes:
        raise LaidlineError("The prints share neither images nor measurements with the references.")
    if not findings:
        raise refusals[0]
    remarks = [line for name in names for line in _left_out(prints, name, by_collection[name])]

    grouping = None
    try:
        grouping = _grouping(ctx, request.prints, findings, request.scale, progress)
    except CancelledError:
        raise
    except LaidlineError as error:
        remarks.append(f"The prints were not grouped. {error.cause}")
    examination = replace(
        empty,
        findings=findings,
        skipped=[refusal.cause for refusal in refusals],
        remarks=remarks,
        grouping=grouping,
        id_title=prints.collection.columns.id or "id",
        unsearched=_unsearched(prints, by_collection),
    )
    asked = Asked(question=QUESTION, scale=request.scale, prints_key=prints.collection.key)
    return Study(examination=examination, asked=asked, refusals=refusals)


def changes_of_groups(ctx: Context, key: int, progress: Progress = silent) -> list[str]:
    """Return a line for each way in which today's groups differ from those of a saved study."""
    saved = examinations.load(ctx, key)
    asked = examinations.inputs(ctx, key).asked
    if saved.grouping is None or asked.prints_key is None:
        return []
    try:
        prints = examinations.collection_name(ctx, asked.prints_key)
        today = _grouping(ctx, prints, saved.findings, asked.scale, progress)
    except CancelledError:
        raise
    except LaidlineError as error:
        return [f"The prints cannot be grouped again: {error.cause}"]
    assert today is not None
    return group_differences(saved.grouping, today)
