"""Commands for what people have said about a collection."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output
from laidline.records import Task

app = typer.Typer()
judgements_app = typer.Typer(
    help="Import and export what people have judged.", no_args_is_help=True
)
app.add_typer(judgements_app, name="judgements")


class Kind(StrEnum):
    similarity = "similarity"
    distance = "distance"
    groups = "groups"
    pairs = "pairs"
    ratings = "ratings"


class Scores(StrEnum):
    similarity = "similarity"
    distance = "distance"


@judgements_app.command("import")
def import_judgements(
    file: Path,
    name: Annotated[str, typer.Option(help="What to call them.")],
    kind: Annotated[Kind, typer.Option(help="similarity and distance are square matrices.")],
    scores: Annotated[Scores | None, typer.Option(help="What the scores of pairs are.")] = None,
    catalogue_order: Annotated[
        bool, typer.Option("--catalogue-order", help="An unlabelled matrix is in this order.")
    ] = False,
    sheet: o.Sheet = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Import a matrix, pairs, piles or ratings."""
    from laidline.workflows import judgements

    ctx, chosen = o.opened(workspace, collection)
    stated = Task(scores) if scores else None
    reading = judgements.read(
        ctx.listing(chosen), file.name, output.read_file(file), kind, name, stated, sheet
    )
    judgements.keep(ctx, chosen, name, reading, order_confirmed=catalogue_order)
    for problem in reading.problems:
        output.warn(problem)
    counts = {
        "judgements": len(reading.judgements),
        "samples": len(reading.labels),
        "matched": reading.matched,
    }
    if as_json:
        output.emit({"name": name, **counts, "shape": reading.shape, "unmatched": reading.problems})
    else:
        size = " ({}×{})".format(*reading.shape) if reading.shape else ""
        output.say(
            f"{name}: {len(reading.judgements):,} judgements of {reading.matched:,} samples{size}."
        )


@judgements_app.command("export")
def export_judgements(
    name: str,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv file.")],
    task: Annotated[
        Task | None, typer.Option(help="These answers. Else the pooled matrix.")
    ] = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Write judgements in a form that imports again."""
    from laidline.tables.judgements import rows_of
    from laidline.tables.write import csv_bytes
    from laidline.workflows import judgements

    ctx, chosen = o.opened(workspace, collection)
    said, simulated = (
        judgements.load(ctx, chosen, name),
        judgements.assessment(ctx, chosen, name).simulated,
    )
    task = task or (None if judgements.about_pairs(said) or not said else Task(said[0].task))
    output.write_file(
        out,
        csv_bytes(
            rows_of(said, task) if task else judgements.matrix_rows(said, simulated=simulated)
        ),
    )
    if as_json:
        output.emit({"file": str(out)})
