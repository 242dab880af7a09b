"""Commands that write a report."""

import secrets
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
TABLES = (".csv", ".xlsx")


def _text_option(help: str, *names: str) -> Any:
    return typer.Option(*names, metavar="TEXT", help=help, rich_help_panel="For the report")


Out = Annotated[Path, typer.Option(metavar="FILE", help="A .pdf, or a .docx to edit in Word.")]
Notes = Annotated[str, _text_option("The examiner's own notes.")]
Opinion = Annotated[str, _text_option("The examiner's opinion, for page one.")]
Final = Annotated[
    bool,
    typer.Option(
        "--final", help="Number it, and keep it unchanged.", rich_help_panel="For the report"
    ),
]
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


def _final_file(ctx: "Context", key: int, made: "Examination", suffix: str) -> tuple[str, bytes]:
    from laidline.workflows.identify import signature

    final = signature.make_final(ctx, key, made.opinion, made.particulars.examiner, needed=suffix)
    replaced = f" It replaces {final.replaces}." if final.replaces else ""
    output.warn(f"Report {final.number} is final, and is kept under Reports.{replaced}")
    return final.number, signature.file_of(ctx, final.key, suffix)


def _draft_file(made: "Examination", suffix: str) -> bytes:
    from laidline.reports.files import report_file
    from laidline.reports.study_rows import study_rows
    from laidline.tables.write import csv_bytes, xlsx_bytes

    if suffix in TABLES:
        return (csv_bytes if suffix == ".csv" else xlsx_bytes)(study_rows(made))
    return report_file(made, suffix)


def _write(
    ctx: "Context", made: "Examination", to: "Destination", saved: int | None, *, as_json: bool
) -> None:
    """Write the report. That of a `saved` examination is final."""
    from laidline.workflows.identify import particulars

    number = None
    if saved is None:
        content = _draft_file(made, to.suffix)
    else:
        number, content = _final_file(ctx, saved, made, to.suffix)
    output.write(to, content)
    particulars.remember(ctx, made.particulars)
    if as_json:
        answers = [
            {
                "query": finding.title,
                "collection": finding.searched.collection,
                "verdict": finding.verdict,
                "sentence": finding.sentence,
                **identify.claims_json(finding),
            }
            for finding in made.findings
        ]
        facts = {"file": str(to.path), "number": number}
        output.emit({**facts, "findings": answers, "skipped": made.skipped})


@app.command()
def report(
    out: Out,
    images: identify.Images = None,
    measured: identify.Measured = None,
    notes: Notes = "",
    opinion: Opinion = "",
    final: Final = False,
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
    from laidline.workflows.identify import examinations, signature
    from laidline.workflows.identify.illustrations import illustrated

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
    if final:
        signature.check_may_sign(ctx, opinion)
    names = list(dict.fromkeys(ctx.collection(name).name for name in references or [first]))
    answers = identify.answers_to(ctx, names, query)
    if not answers.findings:
        raise LaidlineError("No image could be used, so no report was written.")
    findings = illustrated(ctx, answers.findings, answers.sheets)
    made = examinations.examination(
        ctx, findings, notes=notes, opinion=opinion, particulars=particulars
    )
    saved = None
    if final:
        captures = [capture for sheet in answers.sheets for capture in sheet]
        asked = examinations.Asked(question=question, scale=query.scale)
        saved = examinations.save(ctx, made, asked, captures=captures, sender=secrets.token_hex(8))
    _write(ctx, made, to, saved, as_json=as_json)
    if answers.some_were_refused:
        raise typer.Exit(1)


@app.command()
def study(
    prints: Annotated[str, typer.Argument(help="The collection of prints.")],
    references: Annotated[
        list[str],
        typer.Option("--collection", "-c", metavar="NAME", help="References. May be repeated."),
    ],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="A .pdf or .docx, or a .csv or .xlsx of findings.")
    ],
    notes: Notes = "",
    opinion: Opinion = "",
    final: Final = False,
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
    """Test each print's date and maker against references, group the prints, and write a report."""
    suffixes = SUFFIXES if final else (*SUFFIXES, *TABLES)
    to = output.destination(out, suffixes=suffixes, workspace=workspace)
    from laidline.reports.sections import doubts
    from laidline.workflows.explore import study as studying
    from laidline.workflows.identify import examinations, signature

    ctx, prints = o.opened(workspace, prints)
    if final:
        signature.check_may_sign(ctx, opinion)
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
        opinion=opinion,
        particulars=particulars,
    )
    with output.progress_bars() as progress:
        made = studying.study(ctx, request, progress)
    for refusal in made.refusals:
        output.warn(remedies.message(refusal))
    for remark in (*made.examination.remarks, *doubts.summary(made.examination)):
        output.warn(remark)
    saved = None
    if final:
        saved = examinations.save(ctx, made.examination, made.asked, sender=secrets.token_hex(8))
    _write(ctx, made.examination, to, saved, as_json=as_json)
    if made.refusals:
        raise typer.Exit(1)
