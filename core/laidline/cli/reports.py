"""Commands that write a report."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output
from laidline.domain.geometry import Scale
from laidline.errors import LaidlineError

if TYPE_CHECKING:
    from laidline.domain.examination import Examination
from laidline.cli.identify import Images, NoTurn, OneSheet, Rig, sheets_from

app = typer.Typer()


Out = Annotated[Path, typer.Option(metavar="FILE", help="A .pdf, or a .docx for a study report.")]


Notes = Annotated[str, typer.Option(metavar="TEXT", help="The examiner's own notes.")]


def _check_out(out: Path) -> None:
    if out.suffix.lower() not in (".pdf", ".docx"):
        raise typer.BadParameter("--out must end in .pdf or .docx.")


def _write(made: "Examination", out: Path, as_json: bool) -> None:
    from laidline.reports import pdf, word

    output.write_file(out, pdf.pdf(made) if out.suffix.lower() == ".pdf" else word.word(made))
    if as_json:
        answers = [
            {"query": f.title, "verdict": f.verdict, "sentence": f.sentence} for f in made.findings
        ]
        output.emit({"file": str(out), "findings": answers, "skipped": made.skipped})


@app.command()
def report(
    images: Images,
    out: Out,
    notes: Notes = "",
    claimed_date: Annotated[str, typer.Option(metavar="DATE")] = "",
    claimed_maker: Annotated[str, typer.Option(metavar="NAME")] = "",
    method: o.MethodName = None,
    um_per_px: o.UmPerPx = None,
    same_scale: o.SameScale = False,
    no_turn: NoTurn = False,
    one_sheet: OneSheet = False,
    rig: Rig = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Search, and write a report."""
    _check_out(out)
    scale = o.scale(um_per_px, same_scale)
    from laidline.domain.question import Question
    from laidline.workflows.identify import examinations, examine
    from laidline.workflows.measuring import spaces

    ctx, name = o.opened(workspace, collection)
    question = Question(turns=not no_turn, claimed_date=claimed_date, claimed_maker=claimed_maker)
    with output.progress_bars() as progress:
        space = spaces.space(ctx, name, method, progress)
        if not (queries := sheets_from(space.listing, images, scale, rig, one_sheet)):
            raise LaidlineError("No image could be used, so no report was written.")
        findings = [
            examinations.illustrated(ctx, examine.examine(ctx, space, q, question, progress)[0], q)
            for q in queries
        ]
    title = findings[0].title if len(findings) == 1 else f"{len(findings)} images against {name}"
    _write(examinations.examination(ctx, title, findings, notes), out, as_json)
    raise typer.Exit(1 if sum(map(len, queries)) < len(images) else 0)


@app.command()
def study(
    prints: Annotated[str, typer.Argument(help="The collection of prints.")],
    references: Annotated[
        list[str],
        typer.Option("--collection", "-c", metavar="NAME", help="References. May be repeated."),
    ],
    out: Out,
    notes: Notes = "",
    method: o.MethodName = None,
    same_scale: o.SameScale = False,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Search every sheet of one collection in others, and write a report."""
    _check_out(out)
    from laidline.workflows.identify import examinations

    with output.progress_bars() as progress:
        made = examinations.study(
            o.context(workspace), prints, references, method, Scale(same=same_scale), progress
        )
    for line in made.skipped:
        output.warn(line)
    _write(replace(made, notes=notes), out, as_json)
    raise typer.Exit(1 if made.skipped else 0)
