"""Commands that write a report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from laidline.cli import identify, output, remedies
from laidline.cli import options as o
from laidline.domain.geometry import Scale, StatedScaleChoice
from laidline.errors import LaidlineError

if TYPE_CHECKING:
    from laidline.domain.examination import Examination, Particulars
    from laidline.store.destination import Destination
    from laidline.workflows.context import Context

app = typer.Typer()

SUFFIXES = (".pdf", ".docx")


def _text_option(help: str, *names: str) -> Any:
    return typer.Option(*names, metavar="TEXT", help=help, rich_help_panel="For the report")


Out = Annotated[Path, typer.Option(metavar="FILE", help="A .pdf, or a .docx to edit in Word.")]
Notes = Annotated[str, _text_option("The examiner's own notes.")]
Institution = Annotated[str | None, _text_option("Else the one that was last given.")]
Examiner = Annotated[str | None, _text_option("Else the one that was last given.")]
Accession = Annotated[str, _text_option("The object's accession number.")]
Artist = Annotated[str, _text_option("The object's artist.")]
Title = Annotated[str, _text_option("The object's title.")]
OwnQuestion = Annotated[str, _text_option("The question in your own words.", "--question")]


def _particulars(
    ctx: "Context", institution: str | None, examiner: str | None, **of_the_object: str
) -> "Particulars":
    """Return the particulars that were given, with the remembered ones where none was."""
    from laidline.domain.examination import Particulars
    from laidline.workflows.identify import particulars

    known = particulars.remembered(ctx)
    given = Particulars(
        institution=known.institution if institution is None else institution,
        examiner=known.examiner if examiner is None else examiner,
        **of_the_object,
    )
    return given.checked()


def _write(ctx: "Context", made: "Examination", to: "Destination", *, as_json: bool) -> None:
    from laidline.reports.files import report_file
    from laidline.workflows.identify import particulars

    output.write(to, report_file(made, to.suffix))
    particulars.remember(ctx, made.particulars)
    if as_json:
        answers = [
            {
                "query": finding.title,
                "collection": finding.searched.collection,
                "verdict": finding.verdict,
                "sentence": finding.sentence,
            }
            for finding in made.findings
        ]
        output.emit({"file": str(to.path), "findings": answers, "skipped": made.skipped})


@app.command()
def report(
    out: Out,
    images: identify.Images = None,
    measured: identify.Measured = None,
    notes: Notes = "",
    institution: Institution = None,
    examiner: Examiner = None,
    accession: Accession = "",
    artist: Artist = "",
    title: Title = "",
    own_question: OwnQuestion = "",
    claimed_date: identify.ClaimedDate = "",
    claimed_maker: identify.ClaimedMaker = "",
    count: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many to list.")] = 10,
    method: o.MethodName = None,
    um_per_px: o.UmPerPx = None,
    same_scale: o.SameScale = False,
    stated_scale: o.StatedScale = StatedScaleChoice.ASK,
    no_turn: identify.NoTurn = False,
    one_sheet: identify.OneSheet = False,
    rig: identify.Rig = None,
    references: identify.References = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Search, and write a report for the object's file."""
    to = output.destination(out, suffixes=SUFFIXES, workspace=workspace, inputs=images or ())
    from laidline.domain.question import Question
    from laidline.workflows.identify import examinations
    from laidline.workflows.identify.illustrating import illustrated

    question = Question(
        count=count,
        turns=not no_turn,
        claimed_date=claimed_date,
        claimed_maker=claimed_maker,
        measured=identify.measured_from(measured),
    )
    query = identify.Query(
        images=images or [],
        scale=o.scale(um_per_px, same_scale, stated_scale),
        rig=rig,
        one_sheet=one_sheet,
        method=method,
        question=question,
    )
    ctx, first = o.opened(workspace, references[0] if references else None, of_prints=False)
    particulars = _particulars(
        ctx,
        institution,
        examiner,
        accession_number=accession,
        artist=artist,
        title=title,
        question=own_question,
    )
    names = list(dict.fromkeys(ctx.collection(name).name for name in references or [first]))
    answers = identify.answers_to(ctx, names, query)
    if not answers.findings:
        raise LaidlineError("No image could be used, so no report was written.")
    findings = illustrated(ctx, answers.findings, answers.sheets)
    made = examinations.examination(ctx, findings, notes=notes, particulars=particulars)
    _write(ctx, made, to, as_json=as_json)
    if answers.some_were_refused:
        raise typer.Exit(1)


@app.command()
def study(
    prints: Annotated[str, typer.Argument(help="The collection of prints.")],
    references: Annotated[
        list[str],
        typer.Option("--collection", "-c", metavar="NAME", help="References. May be repeated."),
    ],
    out: Out,
    notes: Notes = "",
    institution: Institution = None,
    examiner: Examiner = None,
    accession: Accession = "",
    artist: Artist = "",
    title: Title = "",
    own_question: OwnQuestion = "",
    method: o.MethodName = None,
    same_scale: o.SameScale = False,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Group the prints of one collection, search each in others, and write a report."""
    to = output.destination(out, suffixes=SUFFIXES, workspace=workspace)
    from laidline.workflows.explore import study as studying

    ctx, prints = o.opened(workspace, prints)
    particulars = _particulars(
        ctx,
        institution,
        examiner,
        accession_number=accession,
        artist=artist,
        title=title,
        question=own_question,
    )
    request = studying.StudyRequest(
        prints=prints,
        references=references,
        method=method,
        scale=Scale(same=same_scale),
        notes=notes,
        particulars=particulars,
    )
    with output.progress_bars() as progress:
        made = studying.study(ctx, request, progress)
    for refusal in made.refusals:
        output.warn(remedies.message(refusal))
    for remark in made.examination.remarks:
        output.warn(remark)
    _write(ctx, made.examination, to, as_json=as_json)
    if made.refusals:
        raise typer.Exit(1)
