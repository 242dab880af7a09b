"""Commands that answer the conservator's question."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output
from laidline.errors import ImageError, LaidlineError
from laidline.records import Scale

if TYPE_CHECKING:
    from laidline.reports.finding import Examination
    from laidline.tables.listing import Listing
    from laidline.workflows.captures import Capture

app = typer.Typer()

Images = Annotated[list[Path], typer.Argument(help="Raking-light images. None is kept.")]
NoTurn = Annotated[bool, typer.Option("--no-turn", help="Do not try the quarter turns.")]
OneSheet = Annotated[bool, typer.Option("--one-sheet", help="The images are views of one sheet.")]
Rig = Annotated[str | None, typer.Option(metavar="NAME", help="The rig that captured them.")]
Out = Annotated[Path, typer.Option(metavar="FILE", help="A .pdf, or a .docx for a study report.")]
Notes = Annotated[str, typer.Option(metavar="TEXT", help="The examiner's own notes.")]


def _queries(
    listing: "Listing", images: Sequence[Path], scale: Scale, rig: str | None, one_sheet: bool
) -> list[list["Capture"]]:
    from laidline.workflows import captures

    found = []
    for image in images:
        try:
            made = captures.capture(listing, image.name, image, scale)
        except ImageError as error:
            output.warn(f"Refused {image}: {error}")
        else:
            found.append(
                made if rig is None else replace(made, rig=captures.named_rig(listing, rig))
            )
    return [found] if one_sheet and found else [[each] for each in found]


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
def search(
    images: Images,
    method: o.MethodName = None,
    count: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many to list.")] = 10,
    um_per_px: o.UmPerPx = None,
    same_scale: o.SameScale = False,
    no_turn: NoTurn = False,
    one_sheet: OneSheet = False,
    rig: Rig = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """List the papers that are closest to each image, with a verdict."""
    scale = o.scale(um_per_px, same_scale)
    from laidline.reports.finding import distance_text, false_matches_expected
    from laidline.workflows import examine, spaces

    ctx, name = o.opened(workspace, collection)
    question, answers = examine.Question(count=1, turns=not no_turn), []
    with output.progress_bars() as progress:
        space = spaces.space(ctx, name, method, progress)
        queries = _queries(space.listing, images, scale, rig, one_sheet)
        results = [examine.examine(ctx, space, query, question, progress) for query in queries]
    for finding, ranked, _ in results:
        found, fields = (
            ranked.records(count) if one_sheet else ranked.samples(count),
            space.listing.headline,
        )
        matches = [
            {"id": m.record.id, "file": m.sample.file, "distance": m.distance} for m in found
        ]
        said = {"sentence": finding.sentence, "turn": finding.turn, "notes": finding.observations}
        answers.append(
            {"query": finding.title, "matches": matches, "verdict": finding.verdict, **said}
        )
        if not as_json:
            for line in (
                f"{finding.title}: {finding.headline}. {finding.sentence}",
                *finding.observations,
            ):
                output.say(line)
            rows = (
                [
                    distance_text(m.distance),
                    m.record.id,
                    *(m.record.fields.get(f, "") for f in fields),
                ]
                for m in found
            )
            output.table(["distance", "id", *fields], rows)
    output.warn(
        f"Method: {space.choice.name}. {space.choice.about}"
        + " The references are simulated." * space.listing.collection.simulated
    )
    if sum(each.finding.verdict is not None for each in results) > 1:
        output.warn(false_matches_expected([each.finding for each in results]))
    if as_json:
        output.emit(answers)
    raise typer.Exit(1 if sum(map(len, queries)) < len(images) else 0)


@app.command()
def calibrate(
    group_by: o.GroupBy,
    method: o.MethodName = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Set the thresholds for verdicts from a collection's known groups."""
    from laidline.workflows import calibration

    with output.progress_bars() as progress:
        made = calibration.calibrate(*o.opened(workspace, collection), group_by, method, progress)
    if as_json:
        facts = {
            name: value for name, value in asdict(made).items() if name not in ("present", "absent")
        }
        return output.emit({"level": group_by, "can_say_match": made.can_say_match, **facts})
    output.say(
        f"From {made.groups} groups: match under {made.match_below:.4g}, none over "
        f"{made.none_above:.4g}."
    )
    if not made.can_say_match:
        output.say(
            'These papers are too alike for confident verdicts: the most it will say is "possible".'
        )
    return output.table(["On held-out groups", "Rate (95% limits)"], made.rates())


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
    from laidline.workflows import examinations, examine, spaces

    ctx, name = o.opened(workspace, collection)
    question = examine.Question(
        turns=not no_turn, claimed_date=claimed_date, claimed_maker=claimed_maker
    )
    with output.progress_bars() as progress:
        space = spaces.space(ctx, name, method, progress)
        if not (queries := _queries(space.listing, images, scale, rig, one_sheet)):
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
    from laidline.workflows import examinations

    with output.progress_bars() as progress:
        made = examinations.study(
            o.context(workspace), prints, references, method, Scale(same=same_scale), progress
        )
    for line in made.skipped:
        output.warn(line)
    _write(replace(made, notes=notes), out, as_json)
    raise typer.Exit(1 if made.skipped else 0)
